// Questions about steps. Kept apart from the schema so that the page's bundle can use them without zod.
import type { Step, Target } from "./skill.js";
import { slotsOf } from "./template.js";

export function targetOf(step: Step): Target | undefined {
  return "target" in step ? step.target : undefined;
}

/** Sets a field. Doing that twice is the same as doing it once. */
export function isSetting({ type }: { type: string }): boolean {
  return type === "fill" || type === "select" || type === "check";
}

export function outputOf(step: Step): string | undefined {
  return "as" in step ? step.as : undefined;
}

/** What a step does, without what it checks. */
export function actionOf({ intent, before, after, commit, writes, ...action }: Step): object {
  return action;
}

/** The templates through which parameters steer what a step does. */
export function slottedTexts(step: Step): string[] {
  const strings = (data: unknown): string[] => {
    if (typeof data === "string") return [data];
    return typeof data === "object" && data !== null ? Object.values(data).flatMap(strings) : [];
  };
  const { hints, attributes, ...identity } = targetOf(step) ?? {};
  return strings({ ...actionOf(step), target: identity }).filter((text) => slotsOf(text).length > 0);
}

/** The names of the parameters and outputs that the steps use. */
export function slotsUsedBy(steps: Step[]): Set<string> {
  return new Set(steps.flatMap(slottedTexts).flatMap(slotsOf));
}
