import type { Outputs, Params } from "./params.js";
import type { Screen } from "./screen.js";

/** Ground truth: says whether the goal has been reached. It is polled briefly after a run. */
export interface Verifier {
  /** A throw means that the verifier itself is broken, not that the answer is no. */
  verify(run: VerifiedRun, context: VerifierContext): Verdict | Promise<Verdict>;
  /** Asking changes something, so it is asked once after a run and never before. */
  readonly sideEffects?: boolean;
}

export type VerifierFunction = Verifier["verify"];

export interface VerifiedRun {
  /** With its values filled in. A secret stays as `{name}`. */
  goal: string;
  /** The host's own. Empty when they were inferred from the goal. */
  params: Params;
  outputs: Outputs;
}

export interface VerifierContext {
  observe(): Promise<Screen>;
  /** Fires when the run is aborted or the verifier has taken too long. */
  signal: AbortSignal;
}

export type Verdict = boolean | { passed: boolean; reason?: string };

export function toVerifier(verifier: Verifier | VerifierFunction): Verifier {
  return typeof verifier === "function" ? { verify: verifier } : verifier;
}

/** Only a plain yes is a yes: a verifier that returns a list or a promise of nothing has not passed. */
export function readVerdict(verdict: Verdict): { passed: boolean; reason?: string } {
  if (typeof verdict === "boolean") return { passed: verdict };
  if (typeof verdict?.passed === "boolean") return verdict;
  throw new TypeError(`it returned ${typeof verdict} and not true or false; wrap code that throws in assertion()`);
}
