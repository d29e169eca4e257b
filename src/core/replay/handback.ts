// When the doer has taken over, finding the step at which replay can carry on.
import { aimAt, isObstacle } from "../locate/aim.js";
import { baselineFor, effectOf, holds, type Scene } from "../locate/conditions.js";
import { locate, modalOver } from "../locate/locate.js";
import { isMet } from "../locate/watch.js";
import type { Step } from "../skill.js";
import { allSteps, isSetting, outputOf, outputsOf, slottedTexts, targetOf } from "../step.js";
import { slotsOf } from "../template.js";

export interface Takeover {
  steps: Step[];
  /** The first step that replay has not done. */
  from: number;
  /** The screen that the doer was given. */
  then: Scene;
  now: Scene;
  /** What the doer has done since, compiled. */
  taken(): Step[];
}

/** It never skips a commit, a parameter or a read. */
export function resumePoint({ steps, from, then, now, taken }: Takeover): number | undefined {
  const loop = steps.findIndex(({ type }, index) => index >= from && (type === "forEach" || type === "call"));
  const isWithin = (index: number): boolean => index >= from && (loop < 0 || index < loop);
  const ready = steps.flatMap((step, index) => (isWithin(index) && isReady(step, now) ? [index] : []));
  const candidates = ready.filter((index) => {
    const previous = index > from ? steps[index - 1] : undefined;
    const isNews =
      !isReady(steps[index] as Step, then) ||
      (previous !== undefined &&
        (isSetting(previous) || previous.type === "read" || previous.type === "ask" || hasShown(previous, then, now)));
    return isNews && isCovered(oneWay(steps.slice(from, index)), taken(), now);
  });
  return candidates.findLast((index) => index > from && hasShown(steps[index - 1] as Step, then, now)) ?? candidates[0];
}

/** Whether the doer's steps have done the work of the skipped ones. */
export function isCovered(skipped: Step[], taken: Step[], now: Scene): boolean {
  const used = taken.flatMap(slottedTexts);
  const count = (steps: Step[], test: (step: Step) => unknown): number => steps.filter(test).length;
  const isAsk = ({ type }: Step): boolean => type === "ask";
  return (
    madeCommits(skipped, taken) &&
    skipped
      .filter(isAsk)
      .every((ask) =>
        taken.some((step) => ask.type === "ask" && (step.type === "ask" ? step.action : step.type) === ask.action),
      ) &&
    skipped.every((step) => {
      const target = targetOf(step);
      const state = isSetting(step) ? step.after?.find(({ is }) => is === "set") : undefined;
      if (state && target && locate(now.tree, target, now.values).length === 1)
        return holds(state, { ...now, own: target });
      const isSameKind = ({ type }: Step): boolean => type === step.type;
      const hasTwin = !isSetting(step) || count(taken, isSameKind) > 0;
      return hasTwin && slottedTexts(step).every((text) => used.includes(text));
    })
  );
}

/** Whether the doer has made as many commits as the skipped steps would have, and the same reads. */
export function madeCommits(skipped: Step[], taken: Step[]): boolean {
  const commits = (steps: Step[]): Step[] => steps.filter((step) => step.commit && !isSetting(step));
  const carried = (steps: Step[]): string[] =>
    steps.flatMap(({ writes = [] }) =>
      writes.flatMap(({ carries }) => carries.flatMap((slot) => slotsOf(`{${slot}}`))),
    );
  const [wanted, made] = [commits(allSteps(oneWay(skipped))), commits(taken)];
  return (
    made.length >= wanted.length &&
    // A press that sent nothing, as one that opens a menu, is not the commit that used to send a write.
    (made.some(({ writes }) => writes) || !wanted.some(({ writes }) => writes)) &&
    carried(wanted).every((name) => carried(made).includes(name)) &&
    outputsOf(skipped).every((name) => taken.some((step) => outputOf(step) === name))
  );
}

/** A branch's ways all do the same work, so its newest stands for them. Signing in is no part of the work. */
function oneWay(steps: Step[]): Step[] {
  return steps.flatMap((step) =>
    step.type === "signIn" ? [] : step.type === "branch" ? oneWay(step.cases.at(-1)?.steps ?? []) : [step],
  );
}

function isReady(step: Step, scene: Scene): boolean {
  if (step.type === "branch") return step.cases.some(({ steps: [first] }) => first && isReady(first, scene));
  const aim = aimAt(step, scene);
  return !isObstacle(aim) && aim.element !== undefined && !modalOver(scene.tree, aim.element);
}

function hasShown(step: Step, then: Scene, now: Scene): boolean {
  const { after = [] } = step;
  const own = targetOf(step);
  const isVague = after.some(({ is }) => is === "changed");
  return !isVague && isMet(effectOf(after, baselineFor(after, { ...then, own }), { ...now, own }));
}
