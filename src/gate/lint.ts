// Faults that show in a skill without running it.
import { withTableRead } from "../core/compile/lists.js";
import type { Candidate } from "../core/gate.js";
import { destinationOf, locate } from "../core/locate/locate.js";
import { Tree } from "../core/locate/tree.js";
import type { Values } from "../core/params.js";
import { ruledSlotsIn, withRules } from "../core/rules.js";
import { itemsOf } from "../core/run/items.js";
import type { Program, Step } from "../core/skill.js";
import { allSteps, outputsOf, slotsUsedBy, targetOf } from "../core/step.js";
import { slotsOf } from "../core/template.js";

export function lint({ phrasings, params, steps }: Program): string[] {
  const faults: string[] = [];
  const known = new Set(Object.keys(params));
  for (const [index, step] of steps.entries()) {
    if (step.type !== "read" && step.type !== "tool") for (const name of outputsOf([step])) known.add(name);
    const unknown = [...slotsUsedBy([step])].filter((name) => !known.has(name));
    faults.push(...unknown.map((name) => `step ${index + 1} uses {${name}}, which is no parameter or earlier output`));
    for (const name of outputsOf([step])) known.add(name);
  }
  const used = slotsUsedBy(steps);
  const idle = phrasings
    .flatMap(({ text }) => slotsOf(text))
    .filter((name) => !used.has(name) && params[name]?.type !== "secret");
  return [...faults, ...idle.map((name) => `no step uses {${name}}, so its value would be ignored`)];
}

/** Replays steps against the screens that they were compiled from: each must pick the element that the doer used. */
export function retrace({ steps, recording: taught }: Candidate["lessons"][number], given: Values): string[] {
  const recording = withTableRead(taught);
  const outputs = recording.moments.flatMap(({ action, output }) =>
    "as" in action && action.as && output !== undefined ? [[action.as, output]] : [],
  );
  const whole: Values = { ...Object.fromEntries(outputs), ...given, ...recording.values };
  // A loop's steps were compiled from its first round.
  const firstItems = allSteps(steps).flatMap((step) => {
    if (step.type !== "forEach") return [];
    const source = recording.lists?.[step.list] ?? JSON.parse(whole[step.list] ?? "[]");
    return itemsOf(step, source, whole).slice(0, 1);
  });
  const values = withRules(Object.assign(whole, ...firstItems), ruledSlotsIn(steps));
  const picks = (step: Step, { before, ref }: (typeof recording.moments)[number]): boolean => {
    const tree = Tree.of(before);
    const target = targetOf(step);
    const [found, ...others] = target ? locate(tree, target, values) : [];
    const isSameLink = destinationOf(found) !== undefined && destinationOf(found) === destinationOf(tree.get(ref));
    return found !== undefined && others.length === 0 && (found.ref === ref || isSameLink);
  };

  let next = 0;
  for (const step of allSteps(steps).filter(targetOf)) {
    next = recording.moments.findIndex((moment, index) => index >= next && picks(step, moment)) + 1;
    if (next === 0) return [`on the recorded screens, this step does not pick what the doer used: ${step.intent}`];
  }
  return [];
}
