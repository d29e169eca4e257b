// A second way through the same task joins the first as a branch.
import { isDeepStrictEqual } from "node:util";
import type { Recording } from "../compiler.js";
import { factsOf } from "../locate/conditions.js";
import { sceneOf } from "../locate/watch.js";
import type { Values } from "../params.js";
import { canTake } from "../replay/ways.js";
import type { Condition, Step } from "../skill.js";
import { actionOf } from "../step.js";
import { anyOf } from "./conditions.js";
import { intentOf } from "./intent.js";

type Branch = Extract<Step, { type: "branch" }>;

/** An app that keeps changing would otherwise carry every layout that it ever had. */
const MAX_LEARNED_WAYS = 4;

/** The steps that take the old way where the screen offers it, and the new one elsewhere. */
export function merged(old: Step[], taken: Step[]): Step[] {
  const { cases, ...branch } = branchOf([{ steps: old }, { steps: taken }]);
  return [{ ...branch, cases: cases.some(({ when }) => when) ? cases : cases.slice(-MAX_LEARNED_WAYS) }];
}

/**
 * Two whole demonstrations as one, which forks where they part. If the old way was open there as well, the new one is a
 * correction and takes its place.
 */
export function joined(old: Step[], taken: Step[], { moments }: Recording, values: Values): Step[] {
  const fork = taken.findIndex((step, at) => !old[at] || !isDeepStrictEqual(actionOf(step), actionOf(old[at])));
  const [oldRest, rest] = [old.slice(fork), taken.slice(fork)];
  const scenes = moments.slice(Math.max(fork, 0)).map(({ before }) => sceneOf(before, values));
  const scene = scenes.find((each) => canTake(rest, each));
  if (fork < 0 || !scene || canTake(oldRest, scene)) return taken;
  const shared = taken.slice(0, fork).map((step, at) => {
    const after = either(old[at]?.after ?? [], step.after ?? []);
    return step.after ? { ...step, after } : step;
  });
  return [...shared, ...merged(oldRest, rest)];
}

/** Conditions that hold whenever all of one list do, or all of the other. */
function either(a: Condition[], b: Condition[]): Condition[] {
  if (isDeepStrictEqual(a, b)) return a;
  return a.flatMap((one) => b.map((other) => anyOf([...factsOf(one), ...factsOf(other)])));
}

/** A way that is nothing but a branch gives its own ways to this one. */
export function branchOf(ways: Branch["cases"]): Branch {
  const cases = ways.flatMap((way) => {
    const [only, ...others] = way.steps;
    const isPlain = only?.type === "branch" && !way.when && only.cases.every(({ when }) => !when);
    return isPlain && others.length === 0 ? only.cases : [way];
  });
  return { type: "branch", intent: intentOf({ type: "branch", cases }), cases };
}
