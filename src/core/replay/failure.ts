// Failures that explain themselves: the step, what it expected, and what was there instead.
import { describeCondition, describeTarget } from "../compile/intent.js";
import { type ErrorCode, PreactError } from "../errors.js";
import type { Obstacle } from "../locate/aim.js";
import { factsOf } from "../locate/conditions.js";
import { nameOf, titleOf } from "../locate/labels.js";
import { nearest } from "../locate/likeness.js";
import { locate, modalOver } from "../locate/locate.js";
import { dataIn, dataOf, recordOf } from "../locate/records.js";
import { signsOf } from "../locate/signs.js";
import { isKin } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { Failure } from "../result.js";
import type { ScreenElement } from "../screen.js";
import type { Step, Target } from "../skill.js";
import { targetOf } from "../step.js";
import { fill } from "../template.js";

const MAX_FOUND = 3;
const MAX_OPTIONS = 12;
const MAX_TEXT_LENGTH = 120;

const ADVICE: Partial<Record<ErrorCode, string>> = {
  not_found: "Check the value: the skill is in order.",
  ambiguous: "Give a value that names one record, or do this one by hand.",
  refused: "Correct the input and run again.",
  target_missing: "The app may have changed. Run it with a doer to heal the skill.",
  blocked: "Clear the way, or run it with a doer to heal the skill.",
  condition_failed: "Check where the run starts, or run it with a doer to heal the skill.",
  already_selected: "The action would take them too. Untick them, and run again.",
  no_effect: "The app may have changed. Run it with a doer to heal the skill.",
  needs_doer: "Run it with a doer, or word the goal so that it names the record.",
};

export type Details = Pick<Failure, "step" | "expected" | "found">;

export class StepError extends PreactError {
  readonly details: Details;
  /** The app no longer fits the skill, so a doer may take over. Otherwise the run has to stop. */
  readonly isDrift: boolean;

  constructor(code: ErrorCode, problem: string, details: Details, isDrift: boolean) {
    const { step, expected, found } = details;
    const sentences = [
      step ? `Step ${step.number} (${step.intent}): ${problem}` : problem,
      expected && `Expected: ${expected}.`,
      found?.length && `Found: ${found.join("; ")}.`,
      ADVICE[code],
    ];
    super(code, sentences.filter(Boolean).join(" "));
    this.details = details;
    this.isDrift = isDrift;
  }
}

/** `tree` is masked already, so cutting its texts short leaves no half of a secret. */
export function explainObstacle(
  { obstacle, condition, inOptions, inOrder }: Obstacle,
  step: Step,
  tree: Tree,
  values: Values,
): { code: ErrorCode; problem: string; expected: string; found: string[] } {
  const target = targetOf(step);
  const matches = target ? locate(tree, target, values) : [];
  const expected = fill(target ? describeTarget(target) : step.intent, values);
  const around = (sought: Target | undefined, elements?: ScreenElement[]): string[] =>
    sought
      ? (elements ?? nearest(tree, sought, values, Infinity).filter(({ role }) => isKin(role, sought.role)))
          .slice(0, MAX_FOUND)
          .map((each) => describeElement(tree, each, sought))
      : [];

  if (inOptions && step.type === "select") {
    const problem = obstacle === "ambiguous" ? "several options have that label." : "there is no such option.";
    const found = matches[0]?.options?.slice(0, MAX_OPTIONS).map(quote) ?? [];
    return { code: obstacle as ErrorCode, problem, expected: quote(fill(step.option, values)), found };
  }
  if (inOrder) {
    const problem = "the records' texts have no labels and may have changed places, so none was used.";
    return { code: "condition_failed", problem, expected, found: around(target) };
  }
  switch (obstacle) {
    case "target_missing":
      return {
        code: obstacle,
        problem: "the target is not on the screen.",
        expected,
        found: [...around(target), ...gistOf(tree)],
      };
    case "not_found":
      return {
        code: obstacle,
        problem: "the list is there, and the record is not in it.",
        expected,
        found: around(target),
      };
    case "ambiguous":
      return {
        code: obstacle,
        problem: `${matches.length} elements fit, so none was used.`,
        expected,
        found: around(target, matches),
      };
    case "disabled":
      return { code: "blocked", problem: "the target is disabled.", expected, found: gistOf(tree) };
    case "blocked":
      return { code: obstacle, problem: "something covers the target.", expected, found: gistOf(tree) };
    case "condition_failed": {
      const [fact] = condition ? factsOf(condition) : [];
      const found = fact && "target" in fact ? around(fact.target) : gistOf(tree);
      return {
        code: obstacle,
        problem: "the screen is not as the step needs it.",
        expected: condition ? fill(describeCondition(condition), values) : expected,
        found,
      };
    }
  }
}

/** The texts are masked already. */
export function tickedRows(texts: string[]): Details {
  return { found: texts.slice(0, MAX_FOUND).map((text) => `the row of ${quote(text)}, ticked`) };
}

/** What a glance at the screen shows: its dialog, complaints and heading. */
export function gistOf(tree: Tree): string[] {
  const dialog = modalOver(tree);
  const [heading] = tree.withRole("heading");
  const { alerts, invalid } = signsOf(tree);
  return [
    ...(dialog ? [`the dialog ${quote(titleOf(tree, dialog))}`] : []),
    ...alerts
      .filter(Boolean)
      .slice(0, MAX_FOUND)
      .map((text) => `the message ${quote(text)}`),
    ...invalid.slice(0, MAX_FOUND).map(({ name }) => `the field ${quote(name)}, marked as invalid`),
    heading ? `the page ${quote(heading.name)}` : `the location ${tree.screen.location}`,
  ];
}

function describeElement(tree: Tree, element: ScreenElement, { record: identity }: Target): string {
  const record = identity && recordOf(tree, element, identity);
  const data = record
    ? dataIn(tree, record)
        .filter((each) => tree.children(each).length === 0)
        .map(dataOf)
    : [];
  const state = element.value
    ? ` holding ${quote(element.value)}`
    : element.checked === undefined
      ? ""
      : element.checked
        ? ", ticked"
        : ", unticked";
  return `the ${quote(nameOf(tree, element))} ${element.role}${state}${data.length > 0 ? ` of ${quote(data.join(", "))}` : ""}`;
}

function quote(text: string): string {
  return `"${text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text}"`;
}
