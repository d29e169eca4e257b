import { hasCondition } from "../core/compile/wording.js";
import type { Candidate, Gate, Ruling } from "../core/gate.js";
import { allSteps } from "../core/step.js";
import { findingsIn } from "./audit.js";
import { lint, lintLesson } from "./lint.js";

/** The gate that agents use unless they are given another. Wrap it to add checks of your own. */
export const defaultGate: Gate = { judge };

/** Most of the audit's findings are harmless in a skill that passes its proof, so they are only put on record. */
async function judge(candidate: Candidate): Promise<Ruling> {
  const findings = findingsIn(candidate.skill);
  if (findings.some(({ kind }) => kind === "no_actions")) return { status: "rejected", reason: "it has no steps" };
  const { status, reason } = await prove(candidate);
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  return { status, reason: kinds.length > 0 ? `${reason}; its audit found ${kinds.join(", ")}` : reason };
}

async function prove({ skill, lessons, values, evidence, trials, rehearse }: Candidate): Promise<Ruling> {
  const faults = [...lint(skill), ...lessons.flatMap((lesson) => lintLesson(lesson, values))];
  if (faults.length > 0) return { status: "rejected", reason: faults.join("; ") };
  if (evidence === "no-verifier") return { status: "draft", reason: "it was learned with no verifier" };
  if (evidence === "passed-before") return { status: "draft", reason: "the verifier passed before the run began" };
  if (freezesDecision(skill))
    return { status: "draft", reason: "its goal has a condition, and its steps take one side" };
  if (!rehearse)
    return { status: "probation", reason: "its run was verified, and there was no reset to replay it with" };

  // The run's own values go last, so that the app is left with the run's work done.
  for (const [index, trial] of [...trials, {}].entries()) {
    const { outcome, reason } = await rehearse(trial);
    const which = index < trials.length ? `trial ${index + 1}` : "the run's own values";
    if (outcome === "not-reset")
      return { status: "probation", reason: `the verifier still passed for ${which} after the reset` };
    if (outcome === "failed") return { status: "rejected", reason: `its replay with ${which} failed: ${reason}` };
  }
  const more = trials.length > 0 ? ` and ${trials.length} more` : "";
  return { status: "active", reason: `it was reset, replayed and verified with the run's own values${more}` };
}

/** A replay would commit whether or not the condition holds. A heal's parent has been through this already. */
function freezesDecision({ parent, phrasings: [phrasing], steps }: Candidate["skill"]): boolean {
  const every = allSteps(steps);
  const decidesAfresh = every.some(({ type }) => type === "ask");
  return !parent && hasCondition(phrasing?.text ?? "") && !decidesAfresh && every.some(({ commit }) => commit);
}
