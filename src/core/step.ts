// Questions about steps. Kept apart from the schema so that the page's bundle can use them without zod.
import type { Action } from "./action.js";
import type { ControlStep, Step, Target } from "./skill.js";
import { slotsOf } from "./template.js";

export function isControl(step: Step): step is ControlStep {
  return step.type === "signIn" || step.type === "branch" || step.type === "forEach" || step.type === "call";
}

/** The lists of steps that a step holds. */
export function bodiesOf(step: Step): Step[][] {
  if (step.type === "branch") return step.cases.map(({ steps }) => steps);
  return "steps" in step ? [step.steps] : [];
}

/** Each step, followed by those that it holds. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...bodiesOf(step).flatMap(allSteps)]);
}

/** Every string in a piece of a skill. */
export function textsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(textsIn) : [];
}

export function outputsOf(steps: Step[]): string[] {
  return [...new Set(allSteps(steps).flatMap((step) => outputOf(step) ?? []))];
}

export function targetOf(step: Step): Target | undefined {
  return "target" in step ? step.target : undefined;
}

/** Sets a field. Doing that twice is the same as doing it once. */
export function isSetting({ type }: { type: string }): boolean {
  return type === "fill" || type === "select" || type === "check";
}

/** How many boxes a run has ticked for its next commit, once it has taken the step. */
export function ticksAfter(step: Step, ticks: number): number {
  if (step.type === "check") return ticks + Number(step.checked && step.target.role === "checkbox");
  if (step.type === "ask" && step.action === "check") return ticks + 1;
  return step.commit && !isSetting(step) ? 0 : ticks;
}

/** The text that a step or an action types or selects. */
export function textEnteredBy(step: Step | Action): string | undefined {
  if (step.type === "fill" || step.type === "type") return step.text;
  return step.type === "select" ? step.option : undefined;
}

export function isDoubleClick(action: { type: string; count?: number }): boolean {
  return action.type === "click" && action.count === 2;
}

export function outputOf(step: Step | Action): string | undefined {
  return "as" in step ? step.as : undefined;
}

/** What a step does, without what it checks. */
export function actionOf({ intent, before, after, commit, writes, ...action }: Step): object {
  return withoutHints(action);
}

/** Hints say how a target looked on the day, and two steps that differ only in those are the same. */
export function withoutHints<Data extends object>(data: Data): Data {
  const isHint = (key: string, value: unknown): boolean => /^(hints|among)$/.test(key) && typeof value === "object";
  return JSON.parse(JSON.stringify(data, (key, value) => (isHint(key, value) ? undefined : value)));
}

/** The templates through which parameters steer what a step does. */
export function slottedTexts(step: Step): string[] {
  const inner = bodiesOf(step).flat().flatMap(slottedTexts);
  if (step.type === "forEach") {
    return [`{${step.list}}`, ...textsIn(step.where), ...inner];
  }
  if (step.type === "branch" || step.type === "signIn") return inner;
  return textsIn(actionOf(step)).filter((text) => slotsOf(text).length > 0);
}

/** The names of the parameters and outputs that the steps use. */
export function slotsUsedBy(steps: Step[]): Set<string> {
  const columns = allSteps(steps).flatMap((step) => (step.type === "forEach" ? Object.keys(step.columns ?? {}) : []));
  const names = steps.flatMap(slottedTexts).flatMap(slotsOf);
  return new Set(names.filter((name) => !columns.includes(name) && !name.startsWith("@")));
}
