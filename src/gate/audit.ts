// The ways in which a skill can lose part of what it was taught, and still look whole.
import { isDeepStrictEqual } from "node:util";
import { factsOf } from "../core/locate/conditions.js";
import { LISTS } from "../core/locate/roles.js";
import { type Condition, parseSkill, type Skill, type Step } from "../core/skill.js";
import { actionOf, allSteps, bodiesOf, isControl, isSetting, outputOf } from "../core/step.js";
import { parseTemplate } from "../core/template.js";

export interface AuditFinding {
  kind: "no_actions" | "no_end_state" | "no_way_back" | "self_loop" | "stray_newline" | "fragile_read";
  /** The intent of the step that it is about. */
  step?: string;
  /** What is wrong, and what to do about it. */
  message: string;
}

type Audited = Pick<Skill, "id" | "steps" | "verify">;

/** Finds what a skill may have lost, without running it. Takes a skill file's content, or an entry of `agent.skills`. */
export function audit(skill: Skill): AuditFinding[] {
  const { status, reason, ...content } = Object(skill);
  return findingsIn(parseSkill(content, "The skill to audit"));
}

export function findingsIn({ id, steps, verify }: Audited): AuditFinding[] {
  const every = allSteps(steps);
  if (every.every((step) => isControl(step) && step.type !== "call")) {
    return [{ kind: "no_actions", message: "It does nothing. Learn the task again." }];
  }
  const about = (kind: AuditFinding["kind"], found: Step[], message: string): AuditFinding[] =>
    found.map(({ intent }) => ({ kind, step: intent, message }));
  const stretches = [steps, ...every.flatMap(bodiesOf)];
  const selfCalls = every.filter((step) => step.type === "call" && step.skill === id);
  return [
    ...about(
      "no_end_state",
      verify ? [] : endsOf(steps).filter(isUnchecked),
      "Nothing shows that the last step worked. Give it an `after`, or run it with a verifier.",
    ),
    ...about(
      "no_way_back",
      [...stretches.flatMap(strandedIn), ...every.filter(neverReturns)],
      "It needs a screen that an earlier step has left. Add a `back` or `open` step.",
    ),
    ...about("self_loop", selfCalls, "The skill calls itself. Remove the call."),
    ...about(
      "self_loop",
      stretches.flatMap((stretch) => stretch.filter(leadsNowhere)),
      "It leads back to the state that it starts from. Remove it, or give it an `after` that shows its effect.",
    ),
    ...about(
      "stray_newline",
      every.filter((step) => "text" in step && /^\s*[\r\n]|[\r\n]\s*$/.test(step.text)),
      "Its text begins or ends with a line break, which may send a form unchecked. Use a `key` step for Enter.",
    ),
    ...about(
      "fragile_read",
      every.filter(isFragileRead),
      "What it reads is found by today's content, or by the doer. Aim it by a label, a column or a record.",
    ),
  ];
}

/** The steps of which one is the last to act. */
function endsOf(steps: Step[]): Step[] {
  const last = steps.at(-1);
  if (!last) return [];
  const bodies = bodiesOf(last);
  return bodies.length === 0 ? [last] : bodies.flatMap((body) => endsOf(body.length > 0 ? body : steps.slice(0, -1)));
}

function isUnchecked(step: Step): boolean {
  const answersItself = outputOf(step) !== undefined || step.type === "tool" || step.type === "call";
  return !answersItself && !step.after?.length && !step.writes?.length;
}

function pathIn(conditions: Condition[] = []): string | undefined {
  return conditions.flatMap(factsOf).find((fact) => fact.is === "at")?.path;
}

/** Steps that must start at one location, when the steps before them have led to another. */
function strandedIn(steps: Step[]): Step[] {
  let location: string | undefined;
  return steps.filter((step) => {
    const needed = pathIn(step.before);
    const isStranded = needed !== undefined && location !== undefined && needed !== location;
    const staysPut = isSetting(step) || step.type === "read" || step.type === "hover";
    location = pathIn(step.after) ?? (staysPut ? location : undefined);
    return isStranded;
  });
}

/** A loop that opens an item's page from the list, and ends its round there. */
function neverReturns(step: Step): boolean {
  if (step.type !== "forEach" || step.steps.some(({ type }) => type === "open" || type === "back")) return false;
  const moves = step.steps.filter(({ after }) => pathIn(after) !== undefined);
  const fromList = moves.some((move) => "target" in move && move.target?.record);
  return moves.length === 1 && fromList;
}

function leadsNowhere(step: Step, index: number, steps: Step[]): boolean {
  const { before = [], after = [], writes, type } = step;
  if ((type !== "click" && type !== "key") || writes?.length) return false;
  if (after.length > 0) return after.every((condition) => before.some((held) => isDeepStrictEqual(held, condition)));
  const next = steps[index + 1];
  return type === "click" && next !== undefined && isDeepStrictEqual(actionOf(step), actionOf(next));
}

function isFragileRead(step: Step): boolean {
  if (step.type === "ask") return step.as !== undefined;
  if (step.type !== "read") return false;
  const { role, name, label, record, attributes, within } = step.target;
  const holdsFigure = parseTemplate(name ?? "").some((part) => "text" in part && /\d/.test(part.text));
  return (
    holdsFigure ||
    !(name || label || record || attributes || within || LISTS.has(role) || /^(heading|status|alert)$/.test(role))
  );
}
