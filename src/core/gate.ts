import type { Recording } from "./compiler.js";
import type { Params, Values } from "./params.js";
import type { Perturbation } from "./perturbation.js";
import type { Skill, Step } from "./skill.js";

/** Decides how far a newly compiled skill is trusted. */
export interface Gate {
  judge(candidate: Candidate): Ruling | Promise<Ruling>;
}

export interface Candidate {
  skill: Omit<Skill, "version">;
  /** The steps that are new, each stretch with the recording that it was compiled from. */
  lessons: { steps: Step[]; recording: Recording }[];
  /** The run's values, by the skill's names for them. */
  values: Values;
  /** "passed-before": the verifier said yes before the run did anything, so its yes proves nothing. */
  evidence: "verified" | "passed-before" | "no-verifier";
  trials: Params[];
  /**
   * Resets the app, replays the candidate with these parameters laid over the run's own, and verifies. Absent without
   * `reset`. If the last rehearsal does not leave the run's work done, the run does it again. `under` disturbs the
   * executor that the run starts on, for this replay only.
   */
  rehearse?(params?: Params, under?: { perturbation: Perturbation; seed: number }): Promise<Rehearsal>;
}

export interface Rehearsal {
  /** "not-reset": the verifier still passed after the reset, so nothing was replayed. */
  outcome: "passed" | "failed" | "not-reset";
  reason?: string;
}

export interface Ruling {
  status: "active" | "probation" | "draft" | "rejected";
  reason: string;
}
