// Deciding, from one screen, whether a step can be performed and on what.
import type { ScreenElement } from "../screen.js";
import type { Condition, Step } from "../skill.js";
import { targetOf } from "../step.js";
import { matcher, slotsOf } from "../template.js";
import { type Baseline, baselineFor, holds, isSet, type Scene } from "./conditions.js";
import { textOf } from "./labels.js";
import { lacksRecord, locate, lookAlikes } from "./locate.js";
import { isOrderInDoubt } from "./order.js";
import { isPassword } from "./roles.js";
import { fingerprint } from "./signs.js";
import { otherTickedRows } from "./ticks.js";

export interface Aim {
  /** Absent for a step without a target. */
  element?: ScreenElement;
  /** The state that the step would set is set already. */
  isDone: boolean;
  baseline: Baseline;
  fingerprint?: string;
  /** What a read gives. */
  text?: string;
  /** The element is in the host's record, and its list has more rows than the screen does. */
  listGoesOn?: "pages" | "scrolls";
  /** The list that is read has other rows to show as it scrolls. */
  readsPart?: boolean;
  /** For a tick that must be `alone`: the other rows that are ticked. */
  ticked?: string[];
}

export interface Obstacle {
  obstacle: "target_missing" | "not_found" | "ambiguous" | "blocked" | "disabled" | "condition_failed";
  /** The condition that does not hold. */
  condition?: Condition;
  /** The target is there, and it is the option that is at fault. */
  inOptions?: boolean;
  /** It is the order of the record's unlabelled texts that is in doubt. */
  inOrder?: boolean;
}

export function aimAt(step: Step, scene: Scene): Aim | Obstacle {
  const { tree, values } = scene;
  const target = targetOf(step);
  const own = { ...scene, own: target };
  let element: ScreenElement | undefined;

  if (target) {
    const found = locate(tree, target, values);
    if (found.length > 1) return { obstacle: "ambiguous" };
    element = found[0];
    if (!element && !lacksRecord(tree, target, values)) return { obstacle: "target_missing" };
    const shown = element ?? lookAlikes(tree, target, values)[0];
    if (shown && isOrderInDoubt(tree, shown, target, values)) return { obstacle: "condition_failed", inOrder: true };
    if (!element) return { obstacle: "not_found" };
  }
  const condition = step.before?.find((each) => !holds(each, own));
  if (condition) return { obstacle: "condition_failed", condition };

  const isDone = element !== undefined && isAlreadySet(step, element, scene);
  if (element?.disabled && !isDone && step.type !== "read") return { obstacle: "disabled" };
  if (step.type === "select" && element?.options) {
    const { length } = element.options.filter(matcher(step.option, values));
    const absence = slotsOf(step.option).length > 0 ? "not_found" : "target_missing";
    if (length !== 1) return { obstacle: length > 1 ? "ambiguous" : absence, inOptions: true };
  }
  const isPress = step.type === "click" || step.type === "key";
  return {
    element,
    isDone,
    baseline: baselineFor(step.after ?? [], own),
    fingerprint: element && isPress ? fingerprint(tree, element) : undefined,
    text: element && step.type === "read" ? textOf(tree, element) : undefined,
    ticked: element && step.type === "check" && step.alone ? otherTickedRows(tree, element, step.target) : undefined,
  };
}

export function isObstacle(aim: Aim | Obstacle): aim is Obstacle {
  return "obstacle" in aim;
}

function isAlreadySet(step: Step, element: ScreenElement, { values }: Scene): boolean {
  if (step.type === "check") return element.checked === step.checked;
  const state = step.after?.find((condition) => condition.is === "set" && !condition.target);
  return state?.is === "set" && !state.reformatted && !isPassword(element) && isSet(state, element, values);
}
