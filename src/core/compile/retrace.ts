// Which recorded moment each step came from.
import type { Moment, Recording } from "../compiler.js";
import { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import { ruledSlotsIn, withRules } from "../rules.js";
import { itemsOf } from "../run/items.js";
import type { Step } from "../skill.js";
import { allSteps, outputOf, targetOf } from "../step.js";
import { withTableRead } from "./lists.js";
import { picksOnly } from "./targets.js";

/** For each step with a target, the moment at which it picks what the doer used. It ends at the first that picks none. */
export function retrace(steps: Step[], taught: Recording, given: Values): Map<Step, Moment> {
  const recording = withTableRead(taught);
  const outputs = recording.moments.flatMap(({ action, output }) => {
    const name = outputOf(action);
    return name && output !== undefined ? [[name, output]] : [];
  });
  const whole: Values = { ...Object.fromEntries(outputs), ...given, ...recording.values };
  // A loop's steps were compiled from its first round.
  const firstItems = allSteps(steps).flatMap((step) => {
    if (step.type !== "forEach") return [];
    const source = recording.lists?.[step.list] ?? JSON.parse(whole[step.list] ?? "[]");
    return itemsOf(step, source, whole).slice(0, 1);
  });
  const values = withRules(Object.assign(whole, ...firstItems), ruledSlotsIn(steps));
  const picks = (step: Step, { before, ref }: Moment): boolean => {
    const tree = Tree.of(before);
    const target = targetOf(step);
    return target !== undefined && picksOnly(tree, target, values, tree.get(ref));
  };

  const origins = new Map<Step, Moment>();
  const unused = recording.moments.values();
  for (const step of allSteps(steps).filter(targetOf)) {
    const moment = unused.find((each) => picks(step, each));
    if (!moment) break;
    origins.set(step, moment);
  }
  return origins;
}
