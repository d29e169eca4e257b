// The gate's replays. They undo the run's work, so this also keeps track of whether that work stands.
import { isUrl } from "../apps.js";
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Rehearsal } from "../gate.js";
import type { Outputs, Params } from "../params.js";
import { Script } from "../replay/script.js";
import type { Skill } from "../skill.js";
import { Attempt } from "./attempt.js";
import { bindGoal } from "./binding.js";
import { follow } from "./follow.js";
import type { Run } from "./run.js";
import { passesAlready, verify } from "./verify.js";

type Under = Parameters<NonNullable<Candidate["rehearse"]>>[1];

export class Stage {
  /** Whether the app is left with the run's own work done. */
  workStands = true;
  /** How many rehearsals have passed. */
  passes = 0;
  /** Those of the last that did. */
  outputs?: Outputs;
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  async rehearse(
    skill: Omit<Skill, "version">,
    callees: Script["callees"],
    trial: Params = {},
    under?: Under,
  ): Promise<Rehearsal> {
    const run = this.#run;
    const params = bindGoal(run, skill, trial)?.params;
    if (!params)
      return { outcome: "failed", reason: "the skill does not take these values: no step of the run used one of them" };
    const hostParams = { ...run.options.params, ...trial };
    const isOwn = Object.keys(trial).length === 0;
    const workStood = this.workStands;
    const ownSecrets = run.vault.secrets;

    await using disturbed = new AsyncDisposableStack();
    if (under) disturbed.use(run.surfaces.disturb(under.perturbation, under.seed));

    this.workStands = false;
    await reset(run);
    if (await passesAlready(run, hostParams)) {
      this.workStands = isOwn && workStood;
      return { outcome: "not-reset" };
    }
    await run.journal.withdraw(() => true);
    const attempt = new Attempt(run, params, true);
    const stored = {
      skill: { ...skill, version: 0 },
      standing: { status: "draft", reason: "", digest: "" },
    } as const;
    try {
      const goal = skill.phrasings[0]?.text ?? run.goal;
      const script = new Script(stored);
      script.shortcuts = "prove";
      script.callees = callees;
      script.stretch(params, run.options.start !== undefined);
      await follow(attempt, script, { goal, mayHeal: false, inferred: [], isDone: async () => false });
      await disturbed.disposeAsync();
      const answer = await verify(run, attempt.outputs, hostParams);
      if (!answer?.passed)
        return { outcome: "failed", reason: `the verifier said no${answer?.reason ? `: ${answer.reason}` : ""}` };
    } catch (error) {
      run.signal.throwIfAborted();
      if (!PreactError.is(error)) throw error;
      return { outcome: "failed", reason: messageOf(error) };
    } finally {
      run.vault.adopt(ownSecrets);
    }
    this.workStands = isOwn;
    this.passes++;
    this.outputs = attempt.outputs;
    return { outcome: "passed" };
  }
}

/** Has the host undo the task, and returns to where the run began. */
export async function reset(run: Run): Promise<void> {
  const { options, firstLocation } = run;
  run.surfaces.leave();
  await run.host.call("reset", "reset_failed", () => options.reset?.());
  await run.surfaces.openStart();
  if (firstLocation !== undefined && isUrl(firstLocation) && (await run.surface.observe()).location !== firstLocation) {
    await run.surfaces.openStart(firstLocation);
  }
  await run.surface.watch({ values: {}, calm: "requests" });
}
