// Which of several ways on the screen offers.
import { aimAt, isObstacle } from "../locate/aim.js";
import { holds, type Scene } from "../locate/conditions.js";
import { modalOver } from "../locate/locate.js";
import type { Condition, Fact, Step } from "../skill.js";
import { isControl, targetOf } from "../step.js";

export interface Way {
  when?: Condition[];
  /** With whatever follows them, so that a way with no steps of its own is told by the next. */
  steps: Step[];
}

/** The steps of which one would be the first to act. */
function openersOf([first, ...rest]: Step[]): Step[] {
  if (!first) return [];
  if (first.type === "branch") return first.cases.flatMap(({ steps }) => openersOf([...steps, ...rest]));
  if (first.type === "signIn") return [...openersOf(first.steps), ...openersOf(rest)];
  return first.type === "forEach" ? openersOf(first.steps) : [first];
}

/** Whether this is the screen for these steps. A list without the record is: no other way would find it either. */
export function canTake(steps: Step[], scene: Scene, evenIfCovered = false): boolean {
  const openers = openersOf(steps);
  return (
    openers.length === 0 ||
    openers.some((step) => {
      const aim = isControl(step) ? undefined : aimAt(step, scene);
      if (!aim) return true;
      if (isObstacle(aim)) return aim.obstacle === "not_found";
      return evenIfCovered || !aim.element || !modalOver(scene.tree, aim.element);
    })
  );
}

/** The index of the first way that fits, else of the first that only an overlay is in the way of, else -1. */
export function wayOffered(ways: Way[], scene: Scene): number {
  const fitting = (evenIfCovered: boolean): number =>
    ways.findIndex(({ when, steps }) =>
      when ? when.every((condition) => holds(condition, scene)) : canTake(steps, scene, evenIfCovered),
    );
  const clear = fitting(false);
  return clear >= 0 ? clear : fitting(true);
}

/** What shows that the screen has come to one of the ways. */
export function signsOfWays(ways: Way[]): Fact[] {
  return ways
    .flatMap(({ when, steps }) => (when?.length === 0 ? [] : openersOf(steps)))
    .flatMap((step): Fact[] => {
      const target = targetOf(step);
      return target ? [{ is: "shown", target }] : [];
    });
}
