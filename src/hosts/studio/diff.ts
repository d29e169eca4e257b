// What changed between two versions of a skill, line by line.
import { diffArrays } from "diff";
import { describeCondition } from "../../core/compile/intent.js";
import { digest } from "../../core/digest.js";
import type { Condition, Skill, Step } from "../../index.js";

export interface DiffLine {
  change: "same" | "added" | "removed";
  /** How far it is nested. */
  depth: number;
  text: string;
}

/** Lines are compared by a digest of their data, so that a change which their words do not show is found too. */
interface Line {
  depth: number;
  text: string;
  data: string;
  key: string;
}

/** Every line of both versions, in order. Hints and costs, which do not change what a skill does, are left out. */
export function diffSkills(from: Skill, to: Skill): DiffLine[] {
  const comparator = (a: Line, b: Line): boolean => a.key === b.key;
  const lines = diffArrays(linesOf(from), linesOf(to), { comparator }).flatMap(({ added, removed, value }) =>
    value.map((line) => ({ ...line, change: added ? "added" : removed ? "removed" : "same" }) as const),
  );
  const changed = lines.filter(({ change }) => change !== "same");
  return lines.map(({ change, depth, text, data }) => {
    const isSubtle =
      change !== "same" && changed.some((it) => it.change !== change && it.text === text && it.data !== data);
    return { change, depth, text: isSubtle ? `${text} ${data}` : text };
  });
}

function linesOf({ app, phrasings, params, outputs, verify, steps }: Skill): Line[] {
  return [
    line(0, `App: ${app}`),
    ...phrasings.map(({ text }) => line(0, `Goal: ${text}`)),
    ...Object.entries(params).map(([name, { type }]) => line(0, `Parameter: ${name} (${type})`)),
    ...outputs.map((name) => line(0, `Output: ${name}`)),
    ...(verify ? [line(0, `Check: ${JSON.stringify(verify)}`)] : []),
    ...stepLines(steps, 0),
  ];
}

function stepLines(steps: Step[], depth: number): Line[] {
  const checks = (word: string, conditions: Condition[] = [], at: number = depth + 1): Line[] =>
    conditions.map((condition) => line(at, `${word} ${describeCondition(condition)}`, condition));
  return steps.flatMap((step) => {
    const { before, after, writes = [], ...action } = step;
    const cases = "cases" in step ? step.cases : [];
    return [
      line(depth, `${step.intent}${step.commit ? " [commit]" : ""}`, { ...action, steps: undefined, cases: undefined }),
      ...checks("only if", before),
      ...writes.map((write) => line(depth + 1, `sends ${write.method} ${write.path}`, write)),
      ...checks("then", after),
      ...stepLines("steps" in step ? step.steps : [], depth + 1),
      ...cases.flatMap(({ when, steps }, index) => [
        line(depth + 1, `way ${index + 1}${steps.length === 0 ? ": go straight on" : ""}`),
        ...checks("when", when, depth + 2),
        ...stepLines(steps, depth + 2),
      ]),
    ];
  });
}

function line(depth: number, text: string, source: unknown = text): Line {
  const data = JSON.stringify(source, (key, value) => (key === "hints" ? undefined : value));
  return { depth, text, data, key: digest([depth, JSON.parse(data)]) };
}
