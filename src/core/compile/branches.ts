// A second way through the same task joins the first as a branch.
import type { Step } from "../skill.js";
import { intentOf } from "./intent.js";

type Branch = Extract<Step, { type: "branch" }>;

/** An app that keeps changing would otherwise carry every layout that it ever had. */
const MAX_LEARNED_WAYS = 4;

/** The steps that take the old way where the screen offers it, and the new one elsewhere. */
export function merged(old: Step[], taken: Step[]): Step[] {
  const { cases, ...branch } = branchOf([{ steps: old }, { steps: taken }]);
  return [{ ...branch, cases: cases.some(({ when }) => when) ? cases : cases.slice(-MAX_LEARNED_WAYS) }];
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
