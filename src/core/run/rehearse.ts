// The gate's replays. They undo the run's work, so this also keeps track of whether that work stands.
import { isUrl } from "../apps.js";
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Rehearsal } from "../gate.js";
import type { Outputs, Params } from "../params.js";
import { bindSkill } from "../recall/recall.js";
import { sentenceOf } from "../recall/tokens.js";
import { Script } from "../replay/script.js";
import type { Skill } from "../skill.js";
import { Attempt } from "./attempt.js";
import { follow } from "./follow.js";
import type { Run } from "./run.js";
import { passesAlready, verify } from "./verify.js";

type Under = Parameters<NonNullable<Candidate["rehearse"]>>[1];

export class Stage {
  /** Whether the app is left with the run's own work done. */
  workStands: boolean;
  /** Those of the rehearsal that left it so. */
  outputs?: Outputs;
  readonly #run: Run;
  readonly #skill: Omit<Skill, "version">;
  readonly #callees: Script["callees"];

  /** `earlier` is the stage of another candidate of this run, which may have undone its work. */
  constructor(run: Run, skill: Omit<Skill, "version">, callees: Script["callees"], earlier?: Stage) {
    this.workStands = earlier?.workStands ?? true;
    this.outputs = earlier?.outputs;
    this.#callees = callees;
    this.#run = run;
    this.#skill = skill;
  }

  /** The skill's parameters for the run's goal, with a trial's values laid over the host's. */
  bind(trial: Params = {}): Params | undefined {
    const { goal, options, vault } = this.#run;
    const given = { ...vault.secrets, ...options.params, ...trial };
    const sentence = sentenceOf(vault.mask(goal), given);
    const bindings = this.#skill.phrasings.map((phrasing) => bindSkill(this.#skill, phrasing, sentence, given));
    return bindings.flatMap((binding) => (binding && binding.problem === undefined ? [binding.params] : []))[0];
  }

  async rehearse(trial: Params = {}, under?: Under): Promise<Rehearsal> {
    const run = this.#run;
    const params = this.bind(trial);
    if (!params)
      return { outcome: "failed", reason: "the skill does not take these values: no step of the run used one of them" };
    const hosts = { ...run.options.params, ...trial };
    const isOwn = Object.keys(trial).length === 0;
    const workStood = this.workStands;
    const ownSecrets = run.vault.secrets;

    await using disturbed = new AsyncDisposableStack();
    if (under) disturbed.use(run.disturb(under.perturbation, under.seed));

    this.workStands = false;
    await reset(run);
    if (await passesAlready(run, hosts)) {
      this.workStands = isOwn && workStood;
      return { outcome: "not-reset" };
    }
    await run.journal.withdraw(() => true);
    const attempt = new Attempt(run, params, true);
    const stored = {
      skill: { ...this.#skill, version: 0 },
      standing: { status: "draft", reason: "", digest: "" },
    } as const;
    try {
      const goal = this.#skill.phrasings[0]?.text ?? run.goal;
      const script = new Script(stored);
      script.shortcuts = "prove";
      script.callees = this.#callees;
      script.stretch(params, run.options.start !== undefined);
      await follow(attempt, script, { goal, mayHeal: false, inferred: [], isDone: async () => false });
      await disturbed.disposeAsync();
      const answer = await verify(run, attempt.outputs, hosts);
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
    this.outputs = attempt.outputs;
    return { outcome: "passed" };
  }
}

/** Has the host undo the task, and returns to where the run began. */
export async function reset(run: Run): Promise<void> {
  const { options, firstLocation } = run;
  run.leave();
  await run.host.call("reset", "reset_failed", () => options.reset?.());
  await run.openStart();
  if (firstLocation !== undefined && isUrl(firstLocation) && (await run.surface.observe()).location !== firstLocation) {
    await run.openStart(firstLocation);
  }
  await run.surface.watch({ values: {}, calm: "requests" });
}
