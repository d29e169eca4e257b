// What a replay says about the version that it followed. Pure.
import { PreactError } from "../errors.js";
import { StepError } from "../replay/failure.js";
import type { Script } from "../replay/script.js";

export interface Change {
  status: "active" | "quarantined";
  reason: string;
}

/** For a run that passed its verifier. */
export function afterSuccess({ stored, isHealed, setback }: Script): Change | undefined {
  if (stored.standing.status !== "probation" || setback === "misread") return undefined;
  if (isHealed) return { status: "quarantined", reason: "it drifted on its first real use" };
  // A run that needed the doer's help, and changed no step, proves nothing either way.
  return setback ? undefined : { status: "active", reason: "it passed its verifier on its first real use" };
}

/** Only a version's own steps count against it: not bad input, an abort, a broken verifier or the doer's work. */
export function afterFailure(script: Script, error: unknown, hasDoerRun: boolean): Change | undefined {
  const { stored, isHealed, setback } = script;
  if (setback === "misread") return undefined;
  const isOnProbation = stored.standing.status === "probation";
  if (PreactError.is(error, "verify_failed") && (isOnProbation || !(isHealed || hasDoerRun))) {
    return { status: "quarantined", reason: "it completed and then failed its verifier" };
  }
  const isStuck = (error instanceof StepError && error.isDrift) || PreactError.is(error, "doer_failed");
  return isOnProbation && setback === "drift" && isStuck
    ? { status: "quarantined", reason: "it failed on its first real use" }
    : undefined;
}
