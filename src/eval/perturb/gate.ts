// A gate that promotes only the skills that survive chosen profiles.
import * as z from "zod";
import { messageOf } from "../../core/errors.js";
import type { Candidate, Gate, Ruling } from "../../core/gate.js";
import { check, having } from "../../core/options.js";
import type { Perturbation } from "../../core/perturbation.js";
import { defaultGate } from "../../index.js";
import { type ProfileName, perturbationOf } from "./profiles.js";

export interface SurvivalOptions {
  /** Each profile is tried once with each. Default: `[0]`. */
  seeds?: number[];
  /** The gate that a skill has to pass first. Default: `defaultGate`. */
  gate?: Gate;
}

const optionsSchema = z.strictObject({ seeds: z.array(z.number()).min(1), gate: having("a gate", "judge") }).partial();

/** A skill becomes active only if it is also reset, replayed and verified under each of the profiles. */
export function mustSurvive(profiles: readonly (ProfileName | Perturbation)[], options: SurvivalOptions = {}): Gate {
  check(z.array(z.unknown()).min(1), profiles, "profiles for mustSurvive");
  check(optionsSchema, options, "options for mustSurvive");
  const { seeds = [0], gate = defaultGate } = options;
  const perturbations = profiles.map(perturbationOf);
  const names = perturbations.map(({ name }) => name).join(", ");
  // On probation its next ordinary use would promote it, with no profile tried.
  const untried = (why: string): Ruling => ({
    status: "draft",
    reason: `it could not be tried under ${names}: ${why}`,
  });

  async function tryAll(rehearse: NonNullable<Candidate["rehearse"]>): Promise<Ruling | undefined> {
    for (const perturbation of perturbations) {
      for (const seed of seeds) {
        const { outcome, reason } = await rehearse({}, { perturbation, seed });
        if (outcome === "not-reset") return untried("the verifier still passed after the reset");
        if (outcome === "passed") continue;
        // This leaves the run's work done, with no call to the doer.
        await rehearse();
        return { status: "rejected", reason: `its replay under ${perturbation.name} (seed ${seed}) failed: ${reason}` };
      }
    }
    return undefined;
  }

  return {
    async judge(candidate: Candidate): Promise<Ruling> {
      try {
        const ruling = await gate.judge(candidate);
        if (ruling.status === "draft" || ruling.status === "rejected") return ruling;
        if (ruling.status === "probation" || !candidate.rehearse) return untried(ruling.reason);
        return (await tryAll(candidate.rehearse)) ?? { ...ruling, reason: `${ruling.reason}; it survived ${names}` };
      } catch (error) {
        return untried(messageOf(error));
      }
    },
  };
}
