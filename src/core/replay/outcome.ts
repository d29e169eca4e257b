// What became of a replayed step, decided from what was seen. Pure.
import type { ErrorCode } from "../errors.js";
import type { Write } from "../executor.js";
import { factsOf } from "../locate/conditions.js";
import { complaintIn, type Signs } from "../locate/signs.js";
import { isMet, type Sighting } from "../locate/watch.js";
import type { Values } from "../params.js";
import type { Step } from "../skill.js";
import { isDoubleClick, isSetting, targetOf } from "../step.js";
import type { Fate } from "../store.js";
import { matcher } from "../template.js";
import { describeWrite, fateOf, goesTo, isExpected } from "../writes.js";

export interface Evidence {
  step: Step;
  values: Values;
  before: Signs;
  sighting: Sighting;
  /** The writes that the step sent. */
  writes: readonly Write[];
}

export type Outcome = {
  /** Absent if nothing was committed. */
  fate?: Fate;
} & (
  | { is: "done" }
  /** "ignored": nothing at all happened, so trying again is safe. "drift": a doer may take over. */
  | { is: "ignored" | "drift" | "stop"; code: ErrorCode; problem: string }
);

export function outcomeOf(evidence: Evidence): Outcome {
  const reaction = reactionOf(evidence);
  const { step, writes } = evidence;
  if (writes.length > 0 && (step.commit || !reaction.hasEffect)) return afterWrites(evidence, reaction);
  if (reaction.rejection && (step.commit || !reaction.hasEffect)) return refusal(reaction.rejection, step.commit);
  if (step.commit && !isSetting(step))
    return step.writes ? afterMissingWrite(reaction) : afterBlindCommit(step, reaction);
  if (reaction.hasEffect)
    return step.writes
      ? unknown("the change was never sent to the server.")
      : { is: "done", fate: step.commit ? "accepted" : undefined };
  // A busy page takes a double click for two single ones, which select the item and do not open it.
  return withoutEffect(reaction.hasChanged && !isSetting(step) && !(isDoubleClick(step) && !reaction.isAsking));
}

interface Reaction {
  hasEffect: boolean;
  hasChanged: boolean;
  /** It asks for something more before it goes on: a dialog has opened, or a field is marked. */
  isAsking: boolean;
  isFormInvalid: boolean;
  complaint?: string;
  rejection?: string;
}

function reactionOf({ step, values, before, sighting, writes }: Evidence): Reaction {
  const { signs: after, effect } = sighting;
  const learned = (step.after ?? [])
    .flatMap(factsOf)
    .flatMap((fact) => (fact.is === "shown" && fact.target.name) || []);
  const alerts = after.alerts.filter(
    (text) => !before.alerts.includes(text) && !learned.some((name) => matcher(name, values)(text)),
  );
  const invalid = after.invalid.filter(({ name }) => !before.invalid.some((field) => field.name === name));
  const complaint = complaintIn(alerts, values);

  // An outcome that was showing already proves nothing. The server's word can stand in; so can a link, which only moves.
  const isVouchedFor =
    (step.writes !== undefined && writes.length > 0 && alerts.length === 0) ||
    (targetOf(step)?.role === "link" && !step.commit);
  const hasEffect = !step.after?.length || isMet(effect) || (effect?.holds === true && isVouchedFor);
  const ownField = invalid.find(({ value }) => value !== "" && Object.values(values).includes(value));
  const fieldRejection = !hasEffect && ownField ? `the field "${ownField.name}" does not take its value` : undefined;
  return {
    hasEffect,
    hasChanged: before.content !== after.content,
    isAsking: invalid.length > 0 || after.dialogs > before.dialogs,
    isFormInvalid: invalid.length > 0,
    complaint: complaint && `it says "${complaint.text}"`,
    rejection:
      complaint?.rejected && (!hasEffect || !step.after?.length) ? `it says "${complaint.text}"` : fieldRejection,
  };
}

function afterWrites({ step, values, writes }: Evidence, reaction: Reaction): Outcome {
  const fate = fateOf(writes);
  const answers = [...writes.map(describeWrite), ...(reaction.complaint ? [reaction.complaint] : [])].join(", and ");
  if (fate === "refused") return refusal(answers, true);
  if (fate === "unknown") return unknown(`${answers}.`);
  if (reaction.rejection || (reaction.isFormInvalid && !reaction.hasEffect))
    return refusal(reaction.rejection ?? "it marks a field as invalid", true);

  const missing = step.writes?.find((expected) => !writes.some((write) => isExpected(write, expected, values)));
  if (missing && (reaction.hasEffect || writes.some((write) => goesTo(write, missing, values)))) {
    const carrying = missing.carries.length > 0 ? ` with ${missing.carries.join(", ")} in it` : "";
    return unknown(`${answers}, but no ${missing.method} ${missing.path}${carrying} was seen.`);
  }
  if (reaction.complaint) return unknown(`${answers}.`);
  if (reaction.hasEffect) return { is: "done", fate };
  return { is: "drift", fate, code: "commit_unknown", problem: `${answers}, but the outcome did not show.` };
}

function afterMissingWrite({ hasEffect, hasChanged, isAsking }: Reaction): Outcome {
  if (hasChanged && (hasEffect || !isAsking)) return unknown("the screen changed, but the write was not seen.");
  return withoutEffect(hasChanged);
}

function afterBlindCommit(step: Step, { hasEffect, isAsking, isFormInvalid, complaint }: Reaction): Outcome {
  if (complaint) return unknown(`${complaint}.`);
  // A press that never showed anything is vouched for by the steps after it, or by the verifier.
  if (hasEffect) return { is: "done", fate: step.after?.length || step.type === "tool" ? "accepted" : "unknown" };
  if (isFormInvalid) return withoutEffect(true);
  const outcome = unknown("its outcome did not show.");
  return isAsking ? { ...outcome, is: "drift" } : outcome;
}

function withoutEffect(hasChanged: boolean): Outcome {
  return { is: hasChanged ? "drift" : "ignored", code: "no_effect", problem: "it did not have its effect." };
}

function refusal(reason: string, isCommit: boolean | undefined): Outcome {
  return {
    is: "stop",
    fate: isCommit ? "refused" : undefined,
    code: "refused",
    problem: `the app refused it: ${reason}.`,
  };
}

function unknown(problem: string): Extract<Outcome, { code: ErrorCode }> {
  return { is: "stop", fate: "unknown", code: "commit_unknown", problem };
}
