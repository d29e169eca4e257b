// Putting a new skill, or a healed version, to the gate, and storing it as the gate rules.
import { withShortcutKeys } from "../compile/shortcut-keys.js";
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Ruling } from "../gate.js";
import type { Library } from "../library.js";
import { explainStanding } from "../recall/versions.js";
import type { Script } from "../replay/script.js";
import { plainValues } from "../secret.js";
import { type Program, parseSkill } from "../skill.js";
import { outputsOf, slotsUsedBy } from "../step.js";
import type { StoredSkill } from "../store.js";
import { calleesOf } from "./callees.js";
import { Stage } from "./rehearse.js";
import type { Run } from "./run.js";

export type Proposal = Pick<Candidate, "skill" | "lessons">;

/** How far a submission got. */
export interface Submission {
  /** Knows whether the gate left the run's work done. */
  stage?: Stage;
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
  const submission: Submission = {};

  async function judge(proposal: Proposal, stage: Stage): Promise<Ruling> {
    const params = stage.bind();
    if (!params) return MISFIT;
    const rehearse = reset && verify && stage.rehearse.bind(stage);
    const candidate = { ...proposal, values: plainValues(params), evidence, trials, rehearse };
    try {
      return await run.host.ask("The gate", () => run.settings.gate.judge(candidate));
    } catch (error) {
      submission.failure = error;
      // If only its rehearsal was cut short, a verified run's candidate is kept for its next use to prove.
      const status = evidence === "verified" && !stage.workStands ? "probation" : "draft";
      return { status, reason: `the gate could not finish: ${messageOf(error)}` };
    }
  }

  /** A quicker form of the skill is tried first, and is kept only if a rehearsal proves it. */
  async function choose(proposal: Proposal): Promise<Ruling & Pick<Proposal, "skill">> {
    const callees = calleesOf(await library.catalogue(), proposal.skill);
    const tryOut = async (skill: Proposal["skill"]): Promise<Ruling & Pick<Proposal, "skill">> => {
      submission.stage = new Stage(run, skill, callees, submission.stage);
      return { ...(await judge({ ...proposal, skill }, submission.stage)), skill };
    };
    const recordings = proposal.lessons.map(({ recording }) => recording);
    const steps = reset && evidence === "verified" && withShortcutKeys(proposal.skill.steps, recordings);
    if (steps) {
      const quicker = await tryOut({ ...proposal.skill, steps });
      if (quicker.status === "active" && submission.stage?.outputs) return quicker;
      if (submission.failure) return { ...quicker, skill: proposal.skill };
    }
    return tryOut(proposal.skill);
  }

  await keeping(run, async () => {
    const proposal = await propose();
    parseSkill({ ...proposal.skill, version: 1 }, "The compiler's program");
    const { skill, status, reason } = await choose(proposal);
    submission.stored = await library.admit(skill, { status, reason: run.vault.mask(reason) });
    if (submission.stored.standing.status !== "active") run.notes.push(explainStanding(submission.stored));
  });
  return submission;
}

/** The next version of a skill, from a script that replay had to change. */
export function healOf({ stored, program: steps, lessons }: Script, secrets: string[]): Proposal {
  const { version, ...parent } = stored.skill;
  const outputs = outputsOf(steps);
  const used = [...slotsUsedBy(steps)]
    .filter((name) => !outputs.includes(name))
    .map((name) => [name, { type: secrets.includes(name) ? "secret" : "text" }]);
  const params: Program["params"] = { ...Object.fromEntries(used), ...parent.params };
  return { skill: { ...parent, parent: version, params, outputs, steps }, lessons };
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
