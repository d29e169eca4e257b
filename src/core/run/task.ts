// A run from end to end: recall, do, verify, and learn.
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Ruling } from "../gate.js";
import type { Library } from "../library.js";
import { type Match, recall } from "../recall/recall.js";
import { explainStanding } from "../recall/versions.js";
import { StepError } from "../replay/failure.js";
import { Script } from "../replay/script.js";
import { plainValues } from "../secret.js";
import { FORMAT, type Program, parseSkill, type Skill } from "../skill.js";
import { outputOf, slotsUsedBy } from "../step.js";
import type { StoredSkill } from "../store.js";
import { fill } from "../template.js";
import { Attempt } from "./attempt.js";
import { follow } from "./follow.js";
import { reset, Stage } from "./rehearse.js";
import type { Run } from "./run.js";
import { DoerSession } from "./session.js";
import { hasSideEffects, passesAlready, verify } from "./verify.js";

export class Task {
  attempt: Attempt;
  verified = false;
  /** The version that was replayed, or just learned. */
  stored?: StoredSkill;
  readonly #run: Run;
  readonly #library: Library;
  #app = "";
  #passedBefore = false;

  constructor(run: Run, library: Library) {
    this.#run = run;
    this.#library = library;
    this.attempt = new Attempt(run, run.options.params ?? {});
  }

  /** Resolves if the task is done, and throws the reason if not. */
  async carryOut(): Promise<void> {
    const run = this.#run;
    const { goal, options } = run;
    this.#app = await run.findApp();
    const catalogue = await this.#library.catalogue();
    const { match, notes } = recall(catalogue, {
      goal,
      params: options.params ?? {},
      app: this.#app,
      hasVerifier: !!options.verify,
    });
    run.notes.push(...notes, ...catalogue.problems.map(({ code, message }) => `${code}: ${message}`));
    if (!match && !run.doer) {
      const why = run.notes.join(" ") || "Run it once with a doer and a verifier to learn one.";
      throw new PreactError(
        "no_skill",
        `No proven skill for ${this.#app} fits this goal, and there is no doer. ${why}`,
      );
    }
    if (match) this.#prepare(match);
    const skill = match && { id: match.stored.skill.id, version: match.stored.skill.version };
    run.emit("start", { goal: run.vault.mask(fill(goal, plainValues(options.params ?? {}))), skill });

    await run.openStart();
    if (match?.stored.standing.status !== "active") {
      await run.surface.watch({ values: {}, calm: match ? "requests" : "all" });
      this.#passedBefore = await passesAlready(run);
      await run.enter();
    }
    if (this.#passedBefore)
      run.notes.push("The verifier passed before the run began, so this run proves nothing about a skill.");
    try {
      await (match ? this.#replay(match) : this.#learn());
    } catch (error) {
      if (!(await this.#settles(error))) throw error;
      run.notes.push(`The verifier found the work done, though the run could not see it: ${messageOf(error)}`);
    }
  }

  /** Checks that the skill has all that it needs, before anything is opened. */
  #prepare({ stored, params }: Match): void {
    const { skill } = stored;
    this.stored = stored;
    this.attempt = new Attempt(this.#run, params);
    for (const step of skill.steps) if (step.type === "tool") this.#run.toolNamed(step.name);
    const missing = [...slotsUsedBy(skill.steps)].find(
      (name) => !Object.hasOwn(params, name) && !skill.outputs.includes(name),
    );
    if (missing) {
      const value = skill.params[missing]?.type === "secret" ? "secret(…)" : "…";
      throw new PreactError(
        "missing_param",
        `Skill ${skill.id} needs {${missing}}. Pass params: { ${missing}: ${value} }.`,
      );
    }
    if (!this.#run.doer && skill.steps.some(({ type }) => type === "ask")) {
      throw new StepError("needs_doer", `Skill ${skill.id} has a choice that is made afresh on every run.`, {}, false);
    }
  }

  async #learn(): Promise<void> {
    const run = this.#run;
    const session = await this.#doFromScratch();
    const recording = session.recording(true);
    if (!run.settings.learn || recording.moments.length === 0) return;
    await this.#submit(async () => {
      const program = await run.ask("The compiler", () => run.settings.compiler.compile(recording));
      const skill = {
        format: FORMAT,
        id: await this.#library.idFor(this.#app, program),
        app: this.#app,
        ...program,
      } as const;
      return { skill, lessons: [{ steps: program.steps, recording }] };
    });
  }

  async #doFromScratch(): Promise<DoerSession> {
    const run = this.#run;
    const session = new DoerSession(this.attempt, { goal: run.goal });
    await session.conduct();
    if (!run.options.verify && this.attempt.steps.length === 0) {
      throw new PreactError(
        "doer_failed",
        "The doer returned without acting, and there is no verifier to say that the task is done.",
      );
    }
    await this.#conclude();
    return session;
  }

  async #replay({ stored, alternatives, inferred, phrasing }: Match): Promise<void> {
    const run = this.#run;
    const script = new Script(stored, alternatives);
    const isDone = async (): Promise<boolean> =>
      !hasSideEffects(run) && (await verify(run, this.attempt.outputs))?.passed === true;
    let manner: Awaited<ReturnType<typeof follow>>;
    try {
      manner = await follow(this.attempt, script, { goal: phrasing, mayHeal: run.settings.heal, inferred, isDone });
      this.stored = script.stored;
      await this.#conclude();
    } catch (error) {
      this.stored = script.stored;
      await this.#blame(script, error);
      throw error;
    }
    if (manner === "misread" || !run.settings.learn) return;

    if (script.stored.standing.status === "probation" && !this.#passedBefore && this.verified) {
      const [status, reason] = script.isHealed
        ? (["quarantined", "it drifted on its first real use"] as const)
        : (["active", "it passed its verifier on its first real use"] as const);
      await this.#keeping(async () => {
        this.stored = await this.#library.setStatus(script.stored, status, reason);
      });
    }
    if (!script.isHealed) return;
    await this.#submit(async () => ({ skill: healedFrom(script, run.vault.names), lessons: script.lessons }));
  }

  /** Quarantines a version whose own steps failed. Bad input, an abort or a broken verifier is not its fault. */
  async #blame({ stored, isHealed }: Script, error: unknown): Promise<void> {
    const isOnProbation = stored.standing.status === "probation";
    const hasFailedVerifier =
      PreactError.is(error, "verify_failed") && (isOnProbation || (!isHealed && !this.attempt.hasDoerRun));
    const hasDrifted =
      isOnProbation &&
      ((error instanceof StepError && error.isDrift) ||
        (this.attempt.hasDoerRun && PreactError.is(error, "doer_failed")));
    if (
      !this.#run.settings.learn ||
      this.#passedBefore ||
      this.#run.journal.has("unknown") ||
      !(hasFailedVerifier || hasDrifted)
    )
      return;
    await this.#keeping(async () => {
      this.stored = await this.#library.quarantine(
        stored,
        hasFailedVerifier ? "it completed and then failed its verifier" : "it failed on its first real use",
      );
    });
  }

  /** The doer or the skill has finished. Ground truth has the last word, and without it the journal does. */
  async #conclude(): Promise<void> {
    const { journal } = this.#run;
    const answer = await verify(this.#run, this.attempt.outputs);
    this.verified = answer?.passed === true;
    if (this.verified) return;
    const last = journal.entries.at(-1);
    if (last?.fate === "refused")
      throw new PreactError("refused", `The app refused this step: ${last.intent}. Correct the input and run again.`);
    if (answer) {
      const reason = answer.reason ? `: ${answer.reason}` : ".";
      throw new PreactError(
        "verify_failed",
        `The run came to its end, and the verifier says that the task is not done${reason} Check the app and the verifier.`,
      );
    }
    if (journal.has("unknown"))
      throw new PreactError("commit_unknown", "A press showed no outcome, and there is no verifier to vouch for it.");
  }

  /** Whether the verifier finds the work done after a commit whose fate the run could not see. */
  async #settles(error: unknown): Promise<boolean> {
    const run = this.#run;
    const isOpen = run.journal.has("unknown") || PreactError.is(error, "commit_unknown");
    const hasAsked =
      this.verified ||
      PreactError.is(error, "verify_failed") ||
      PreactError.is(error, "verifier_error") ||
      PreactError.is(error, "gate_undid_work");
    if (!isOpen || hasAsked || this.#passedBefore || run.signal.aborted) return false;
    this.verified = (await verify(run, this.attempt.outputs))?.passed === true;
    return this.verified;
  }

  /** Puts a candidate to the gate and stores it as ruled. Whatever the gate does, the work is left done or the run fails. */
  async #submit(propose: () => Promise<Pick<Candidate, "skill" | "lessons">>): Promise<void> {
    const run = this.#run;
    let stage: Stage | undefined;
    let failure: unknown;
    await this.#keeping(async () => {
      const { skill, lessons } = await propose();
      parseSkill({ ...skill, version: 1 }, "The compiler's program");
      const own = new Stage(run, skill);
      stage = own;
      const evidence = !this.verified ? "no-verifier" : this.#passedBefore ? "passed-before" : "verified";
      const rehearse = run.options.reset && run.options.verify && own.rehearse.bind(own);
      const params = own.bind();
      const candidate: Candidate = {
        skill,
        lessons,
        values: plainValues(params ?? {}),
        evidence,
        trials: run.options.trials ?? [],
        rehearse,
      };
      let ruling: Ruling = {
        status: "rejected",
        reason: "its phrasing does not fit the goal that it was learned from",
      };
      try {
        if (params) ruling = await run.ask("The gate", () => run.settings.gate.judge(candidate));
      } catch (error) {
        // The run itself was verified, so the candidate is kept for its next use to prove.
        failure = error;
        ruling = {
          status: this.verified && !own.workStands ? "probation" : "draft",
          reason: `the gate could not finish: ${messageOf(error)}`,
        };
      }
      const admitted = await this.#library.admit(skill, { ...ruling, reason: run.vault.mask(ruling.reason) });
      if (admitted.standing.status !== "active") run.notes.push(explainStanding(admitted));
      if (admitted.standing.status !== "rejected" || !this.stored) this.stored = admitted;
    });

    if (stage?.workStands !== false) {
      Object.assign(this.attempt.outputs, stage?.outputs);
      return;
    }
    this.verified = false;
    if (failure) throw failure;
    await this.#doAgain();
  }

  async #doAgain(): Promise<void> {
    const run = this.#run;
    try {
      if (!run.doer) throw new Error("There is no doer.");
      await reset(run);
      await run.journal.withdraw(() => true);
      const { steps } = this.attempt;
      this.attempt = new Attempt(run, run.options.params ?? {});
      await this.#doFromScratch();
      this.attempt.steps.unshift(...steps);
    } catch (error) {
      run.signal.throwIfAborted();
      throw new PreactError(
        "gate_undid_work",
        `The gate's reset undid the work, and it could not be done again. ${messageOf(error)}`,
      );
    }
  }

  /** Failing to keep a skill does not undo a task that is done. */
  async #keeping(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#run.notes.push(
        `${PreactError.is(error) ? error.code : "internal"}: The skill was not updated. ${messageOf(error)}`,
      );
    }
  }
}

function healedFrom({ stored, steps }: Script, secrets: string[]): Omit<Skill, "version"> {
  const { version, ...parent } = stored.skill;
  const outputs = [...new Set(steps.flatMap((step) => outputOf(step) ?? []))];
  const newSecrets = secrets.filter((name) => slotsUsedBy(steps).has(name)).map((name) => [name, { type: "secret" }]);
  const params: Program["params"] = { ...Object.fromEntries(newSecrets), ...parent.params };
  return { ...parent, parent: version, params, outputs, steps };
}
