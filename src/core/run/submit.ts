// Putting a proposal to the gate, and storing it as the gate rules.
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Ruling } from "../gate.js";
import type { Library } from "../library.js";
import { explainStanding } from "../recall/versions.js";
import { plainValues } from "../secret.js";
import { parseSkill } from "../skill.js";
import type { StoredSkill } from "../store.js";
import { bindGoal } from "./binding.js";
import { calleesOf } from "./callees.js";
import type { Proposal } from "./proposals.js";
import { type Judgement, quickestForm } from "./quickest.js";
import { Stage } from "./rehearse.js";
import type { Run } from "./run.js";

/** How far a submission got. */
export interface Submission {
  /** Knows whether the gate left the run's work done. */
  stage: Stage;
  /** What kept the gate from finishing. */
  failure?: unknown;
  stored?: StoredSkill;
}

const MISFIT: Ruling = { status: "rejected", reason: "its phrasing does not fit the goal that it was learned from" };

/** It never throws: what goes wrong is in the run's notes, or in `failure`. */
export async function submit(
  run: Run,
  library: Library,
  evidence: Candidate["evidence"],
  propose: () => Promise<Proposal>,
): Promise<Submission> {
  const { reset, verify, trials = [] } = run.options;
  const stage = new Stage(run);
  const submission: Submission = { stage };

  await keeping(run, async () => {
    const proposal = await propose();
    parseSkill({ ...proposal.skill, version: 1 }, "The compiler's program");
    const callees = await calleesOf(library, proposal.skill);

    async function judge(skill: Proposal["skill"]): Promise<Judgement> {
      const binding = bindGoal(run, skill);
      if (!binding) return { ...MISFIT, skill };
      const rehearse: Candidate["rehearse"] = (trial, under) => stage.rehearse(skill, callees, trial, under);
      const values = plainValues(binding.params);
      const candidate = { ...proposal, skill, values, evidence, trials, rehearse: reset && verify && rehearse };
      const passes = stage.passes;
      try {
        const ruling = await run.host.ask("The gate", () => run.settings.gate.judge(candidate));
        return { ...ruling, skill, isProved: ruling.status === "active" && stage.passes > passes };
      } catch (error) {
        submission.failure = error;
        // On probation one ordinary use would promote it, whatever else the gate had yet to ask of it.
        return { status: "draft", reason: `the gate could not finish: ${messageOf(error)}`, skill, isCutShort: true };
      }
    }

    const canProve = reset && evidence === "verified";
    const { skill, status, reason } = await (canProve ? quickestForm(run, proposal, judge) : judge(proposal.skill));
    submission.stored = await library.admit(skill, { status, reason: run.vault.mask(reason) });
    if (submission.stored.standing.status !== "active") run.notes.push(explainStanding(submission.stored));
  });
  return submission;
}

/** Failing to keep a skill does not undo a task that is done, so it is only noted. */
export async function keeping(run: Run, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const code = PreactError.is(error) ? error.code : "internal";
    run.notes.push(`${code}: The skill was not updated. ${messageOf(error)}`);
  }
}
