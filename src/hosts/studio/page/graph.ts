// A skill as states, and the steps that lead from one to the next.
import type { Condition, Step } from "../../../index.js";

export interface Node {
  kind: "start" | "state" | "end" | "step" | "commit" | "choice";
  text: string;
}

export interface Graph {
  nodes: Node[];
  edges: [from: number, to: number][];
}

export function graphOf(steps: Step[]): Graph {
  const { nodes, edges }: Graph = { nodes: [], edges: [] };
  const link = (from: number[], to: number): void => {
    for (const each of new Set(from)) edges.push([each, to]);
  };
  const add = (kind: Node["kind"], text: string, from: number[]): number[] => {
    link(from, nodes.push({ kind, text }) - 1);
    return [nodes.length - 1];
  };

  /** Gives the nodes that whatever comes next is reached from. */
  const walk = (list: Step[], from: number[]): number[] => list.reduce((tails, step) => take(step, tails), from);

  function take(step: Step, from: number[]): number[] {
    if (!("cases" in step || "steps" in step)) {
      const taken = add(step.commit ? "commit" : "step", step.intent, from);
      return step.after?.length ? add("state", wordsFor(step.after), taken) : taken;
    }
    const choice = add("choice", step.intent, from);
    if (step.type === "signIn") return [...choice, ...walk(step.steps, choice)];
    if (step.type === "forEach") {
      link(walk(step.steps, choice), choice[0] as number);
      return choice;
    }
    const tails = step.cases.flatMap(({ when, steps }) =>
      walk(steps, when ? add("state", wordsFor(when), choice) : choice),
    );
    return step.cases.every(({ when }) => when) ? [...tails, ...choice] : tails;
  }

  const [tail = 0, ...others] = walk(steps, add("start", "Start", []));
  const last = nodes[tail];
  if (last?.kind === "state" && others.length === 0) last.kind = "end";
  else add("end", "Done", [tail, ...others]);
  return { nodes, edges };
}

function wordsFor(conditions: Condition[]): string {
  return conditions.map(briefly).join(", and ");
}

function briefly(condition: Condition): string {
  switch (condition.is) {
    case "any":
      // Of several signs of one screen, its dialog or heading names it best.
      return briefly(
        condition.of.find((fact) => fact.is === "shown" && /dialog|heading/.test(fact.target.role)) ??
          (condition.of[0] as Condition),
      );
    case "shown":
    case "gone": {
      const { name, label, role } = condition.target;
      return `${name || label ? `“${name || label}” ` : ""}${role} ${condition.is}`;
    }
    case "set":
      if (condition.checked !== undefined) return condition.checked ? "Ticked" : "Unticked";
      return condition.value === undefined ? "Selected" : `Holds “${condition.value}”`;
    case "at":
      return `At ${condition.path}`;
    case "changed":
      return "The screen has changed";
  }
}
