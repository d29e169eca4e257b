// Why a run was not right, by rule from what it reported and what ground truth said.
import type { RunRecord } from "../batch/record.js";

export const REASONS = {
  did_harm: { family: "silent", meaning: "Changed something that the task did not ask for" },
  false_claim: { family: "silent", meaning: "Claimed success, and ground truth said no" },
  done_unclaimed: { family: "unsure", meaning: "Did the task, and could not tell" },
  commit_unknown: { family: "unsure", meaning: "Sent a commit whose fate it could not see" },
  interrupted: { family: "disturbance", meaning: "Did not get past an interruption" },
  stalled: { family: "disturbance", meaning: "Did not get past a loading or frozen screen" },
  lost_place: { family: "disturbance", meaning: "Left the task, and did not find its way back" },
  input_lost: { family: "disturbance", meaning: "An action had no effect" },
  setting_changed: { family: "disturbance", meaning: "Did not cope with a changed setting" },
  no_skill: { family: "skill", meaning: "Had no skill for the task, and no doer" },
  drift: { family: "skill", meaning: "The screen did not fit the skill" },
  wrong_end_state: { family: "skill", meaning: "Came to its end, and its own verifier said no" },
  bad_input: { family: "task", meaning: "The record was missing or ambiguous, or the app refused" },
  looping: { family: "doer", meaning: "Repeated itself" },
  out_of_budget: { family: "doer", meaning: "Ran out of actions, tokens or time" },
  gave_up: { family: "doer", meaning: "Gave up, or threw" },
  model_failed: { family: "setup", meaning: "The model could not be used" },
  sandbox_broke: { family: "setup", meaning: "The sandbox, executor, reset or verifier broke" },
  other: { family: "other", meaning: "See its error" },
} as const;

export type Reason = keyof typeof REASONS;

/** What says more than any trouble on the way, by error code. */
const FINAL: [Reason, RegExp][] = [
  ["model_failed", /^(model_|missing_key$)/],
  ["sandbox_broke", /^(executor_failed|no_browser|reset_failed|verifier_error|store_failed)$/],
  ["no_skill", /^no_skill$/],
  ["looping", /^doer_stuck$/],
  ["out_of_budget", /^budget_spent$/],
];
const BY_TROUBLE: [Reason, RegExp][] = [
  ["interrupted", /^interruption$/],
  ["stalled", /^(loading|unresponsive)$/],
  ["lost_place", /^(lost_place|off_task)$/],
  ["input_lost", /^no_effect$/],
];
/** By category and name, for an arm such as a script, which diagnoses nothing. */
const BY_PROFILE: [Reason, RegExp][] = [
  ["interrupted", /^transition /],
  ["lost_place", / state_reset_home$/],
  ["input_lost", / action_drop_random$/],
  ["stalled", /^action | partial_loading_skeleton$/],
  ["setting_changed", /^state /],
];
const BY_CODE: [Reason, RegExp][] = [
  ["interrupted", /^blocked$/],
  ["input_lost", /^no_effect$/],
  ["drift", /^(target_missing|condition_failed|needs_doer)$/],
  ["wrong_end_state", /^(verify_failed|gate_undid_work)$/],
  ["bad_input", /^(not_found|ambiguous|refused)$/],
  ["gave_up", /^(doer_failed|impossible|threw)$/],
];

/** The first that fits. `isProfilesFault`: the same run is right when it is clean. */
export function reasonFor(run: RunRecord, isProfilesFault: boolean): Reason | null {
  if (run.outcome === "right" || run.outcome === "excluded") return null;

  if (run.outcome === "wrong") return run.harmed ? "did_harm" : "false_claim";
  if (run.verified) return "done_unclaimed";
  if (run.status === "uncertain") return "commit_unknown";
  const pick = (rules: [Reason, RegExp][], text = ""): Reason | undefined =>
    rules.find(([, rule]) => rule.test(text))?.[0];
  return (
    pick(FINAL, run.error?.code) ??
    (run.outcome === "error" ? "sandbox_broke" : undefined) ??
    pick(BY_TROUBLE, run.troubles[0]) ??
    (isProfilesFault ? pick(BY_PROFILE, `${run.category} ${run.profile}`) : undefined) ??
    pick(BY_CODE, run.error?.code) ??
    "other"
  );
}
