// Steps that were done alike for each item of a list become a loop.
import { isDeepStrictEqual } from "node:util";
import { factsOf } from "../locate/conditions.js";
import type { Values } from "../params.js";
import type { Condition, Fact, Step } from "../skill.js";
import { actionOf, allSteps, outputOf, slotsUsedBy, textsIn } from "../step.js";
import { mentionsValue } from "../template.js";
import { withoutBlanks } from "./blanks.js";
import { anyOf } from "./conditions.js";
import { intentOf } from "./intent.js";
import type { List } from "./lists.js";

/** `compileWith` gives the same steps, with slots for an item's values. Gives nothing unless every round was alike. */
export function withLoop(
  steps: Step[],
  { loop, items }: List,
  compileWith: (item: Values) => Step[],
): Step[] | undefined {
  // One round does not show where it begins and ends, unless it is all that follows the reading of the list.
  const afterRead = steps.findIndex((step) => outputOf(step) === loop.list) + 1;
  if (items.length < (afterRead > 0 ? 1 : 2)) return undefined;
  const slots = Object.keys(items[0] ?? {});
  const usesItem = (step: Step): boolean => slots.some((name) => slotsUsedBy([step]).has(name));
  const views = items.map(compileWith);
  const [first = -1, second = -1] = views.map((view) => view.findIndex(usesItem));
  const length = items.length > 1 ? second - first : steps.length - afterRead;
  if (first < afterRead || length < 1) return undefined;
  // What follows a ticked row may be meant for all that are ticked at once.
  if (items.length === 1 && views[0]?.[first]?.type === "check" && first < steps.length - 1) return undefined;

  const texts = items.flatMap(Object.values).filter((text) => text !== "");
  const namesItem = (data: unknown): boolean =>
    textsIn(data).some((text) => texts.some((item) => mentionsValue(text, item)));

  for (let from = Math.max(afterRead, first - length + 1); from <= first; from++) {
    const rounds = views.map((view, round) => view.slice(from + round * length, from + (round + 1) * length));
    const [before, after] = [steps.slice(0, from), steps.slice(from + items.length * length)];
    const [model = []] = rounds;
    // After its last item, a doer has no need to go back to the list.
    const isRepeated = (step: Step, at: number): boolean =>
      rounds.every((round) => (round[at] ? isAlike(round[at], step) : !step.commit && !usesItem(step)));
    if (!model.every(isRepeated) || [...before, ...after].some((step) => namesItem(actionOf(step)))) continue;

    const general = (step: Step): Step => common([step], namesItem);
    const body = model.map((_, at) =>
      common(
        rounds.flatMap((round) => round[at] ?? []),
        namesItem,
      ),
    );
    const bare = { type: "forEach" as const, ...loop, steps: body };
    return [...before.map(general), { ...bare, intent: intentOf(bare) }, ...after.map(general)];
  }
  return undefined;
}

/** Choices that are no loop are as many as the day brings, so from the first of them the job is the doer's. */
export function withOpenEnd(steps: Step[]): Step[] {
  const from = steps.findIndex((step) => step.type === "ask" && step.as === undefined);
  if (from < 0) return steps;
  const commit = allSteps(steps.slice(from)).some((step) => step.commit) || undefined;
  const rest = { ...steps[from], intent: "Decide which items are meant, and do the rest", commit } as Step;
  return [...steps.slice(0, from), withoutBlanks(rest)];
}

function isAlike(a: Step, b: Step): boolean {
  return isDeepStrictEqual(actionOf(a), actionOf(b));
}

/** The step with what it checked in every round, less whatever spells out one of today's items. */
function common(rounds: Step[], namesItem: (data: unknown) => boolean): Step {
  const step = rounds[0] as Step;
  const general = (conditions: Condition[] = []): Fact[] =>
    conditions.flatMap(factsOf).filter((fact) => !namesItem(fact));
  const shared = (when: "before" | "after"): Condition[] =>
    (step[when] ?? []).flatMap((condition) => {
      const facts = general([condition]).filter((fact) =>
        rounds.every((round) => general(round[when]).some((other) => isDeepStrictEqual(other, fact))),
      );
      return facts.length > 0 ? [anyOf(facts)] : [];
    });
  const after = shared("after");
  if (after.length === 0 && rounds.every((round) => round.after?.length)) {
    const signs = rounds.map((round): Fact => general(round.after)[0] ?? { is: "changed" });
    after.push(anyOf(signs));
  }
  const writes = step.writes?.map((write) => (namesItem(write.path) ? { ...write, path: "{*}" } : write));
  const commit = rounds.some((round) => round.commit) || undefined;
  return withoutBlanks({ ...step, before: shared("before"), after, commit, writes }) as Step;
}
