// A run from end to end: recall, do, verify, and learn.

import { type ErrorCode, messageOf, PreactError } from "../errors.js";
import type { Library } from "../library.js";
import { findSkill } from "../recall/find.js";
import type { Match } from "../recall/recall.js";
import { Script } from "../replay/script.js";
import { leapsFromStart } from "../replay/shortcut.js";
import { borrowSignIn } from "../replay/sign-in.js";
import { plainValues } from "../secret.js";
import type { Phrasing } from "../skill.js";
import type { StoredSkill } from "../store.js";
import { fill } from "../template.js";
import { until } from "../time.js";
import { Attempt } from "./attempt.js";
import { calleesOf } from "./callees.js";
import { follow } from "./follow.js";
import { HealTurn } from "./heal-turn.js";
import { checkNeeds, misfitOf } from "./needs.js";
import { healOf, newSkillOf, type Proposal } from "./proposals.js";
import { reset } from "./rehearse.js";
import { afterFailure, afterSuccess, type Change } from "./review.js";
import type { Run } from "./run.js";
import { DoerSession } from "./session.js";
import { adoptCheck } from "./stored-check.js";
import { keeping, submit } from "./submit.js";
import { hasSideEffects, passesAlready, verify } from "./verify.js";

/** The verifier has had its say by the time that a run ends with one of these. */
const FROM_THE_VERIFIER: ReadonlySet<ErrorCode> = new Set(["verify_failed", "verifier_error", "gate_undid_work"]);

export class Task {
  attempt: Attempt;
  verified = false;
  /** The version that was replayed, or just learned. */
  stored?: StoredSkill;
  readonly #run: Run;
  readonly #library: Library;
  readonly #healTurn: HealTurn;
  #app = "";
  #passedBefore = false;

  constructor(run: Run, library: Library) {
    this.#run = run;
    this.#library = library;
    this.#healTurn = new HealTurn(run, library);
    this.attempt = new Attempt(run, run.options.params ?? {});
  }

  /** Resolves if the task is done, and throws the reason if not. */
  async carryOut(): Promise<void> {
    const run = this.#run;
    const { goal, options } = run;
    this.#app = await run.findApp();
    const match = await this.#recall();
    const script = match && (await this.#prepare(match));
    const skill = match && { id: match.stored.skill.id, version: match.stored.skill.version };
    run.emit("start", { goal: run.vault.mask(fill(goal, plainValues(options.params ?? {}))), skill });

    await this.#begin(match, script);
    try {
      await (match && script ? this.#replay(match, script).finally(() => this.#healTurn.end()) : this.#learn());
    } catch (error) {
      if (!(await this.#settles(error))) throw error;
      run.notes.push(`The verifier found the work done, though the run could not see it: ${messageOf(error)}`);
    }
  }

  /** Opens the app. A run that may prove a skill first asks whether the verifier passes already. */
  async #begin(match: Match | undefined, script: Script | undefined): Promise<void> {
    const run = this.#run;
    if (match && script && !mayProve(match))
      return leapsFromStart(this.attempt, script) ? run.surfaces.enter() : run.surfaces.openStart();

    await run.surfaces.openStart();
    await run.surface.watch({ values: {}, calm: match ? "requests" : "all" });
    this.#passedBefore = await passesAlready(run);
    await run.surfaces.enter();
    if (this.#passedBefore)
      run.notes.push("The verifier passed before the run began, so this run proves nothing about a skill.");
  }

  /** Gives nothing if the task is the doer's. */
  async #recall(): Promise<Match | undefined> {
    const run = this.#run;
    if (run.doer?.dryRun) return undefined;
    const app = this.#app;
    const hasVerifier = run.options.verify !== undefined;
    const match = await findSkill(run, this.#library, { app, hasVerifier });
    const misfit = match && misfitOf(match, hasVerifier);
    if (misfit) run.notes.push(run.vault.mask(misfit));
    else if (match) return match;
    if (run.doer) return undefined;
    const why = run.notes.join(" ") || "Run it once with a doer and a verifier to learn one.";
    throw new PreactError("no_skill", `No proven skill for ${app} fits this goal, and there is no doer. ${why}`);
  }

  /** Checks that the skill has all that it needs, before anything is opened. */
  async #prepare({ stored, alternatives, params }: Match): Promise<Script> {
    const { options, signal } = this.#run;
    this.stored = stored;
    // Only values that the skill has no use for can be those of a sign-in.
    const hasSpareParams = Object.keys(options.params ?? {}).some((name) => !Object.hasOwn(params, name));
    const catalogue = hasSpareParams ? await until(signal, this.#library.catalogue()) : undefined;
    const script = new Script(stored, alternatives);
    if (this.#run.settings.shortcuts) script.shortcuts = "take";
    script.callees = await until(signal, calleesOf(this.#library, stored.skill));
    const loan = catalogue && borrowSignIn(catalogue, stored.skill, options.params ?? {});
    script.borrowedSignIn = loan?.step;
    this.attempt = new Attempt(this.#run, { ...loan?.params, ...params });
    checkNeeds(this.attempt, script);
    script.stretch(params, options.start !== undefined);
    // Trials have values of their own, by the host's names.
    if (stored.skill.verify && !options.verify && !options.trials) adoptCheck(this.#run, stored.skill.verify, params);
    return script;
  }

  async #learn(): Promise<void> {
    const run = this.#run;
    const startedAt = performance.now();
    const session = await this.#doFromScratch();
    const ms = Math.round(performance.now() - startedAt);
    const recording = session.recording(true);
    if (!run.settings.learn || recording.moments.length === 0) return;
    const demonstration = { app: this.#app, recording, ms, isVerified: this.verified };
    await this.#submit(() => newSkillOf(run, this.#library, demonstration));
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

  async #replay({ inferred, phrasing, paraphrase }: Match, script: Script): Promise<void> {
    const run = this.#run;
    const startedAt = performance.now();
    const isDone = async (): Promise<boolean> =>
      !hasSideEffects(run) && (await verify(run, this.attempt.outputs))?.passed === true;
    const borrowHeal = (): Promise<boolean> => this.#healTurn.borrow(this.attempt, script);
    try {
      await follow(this.attempt, script, { goal: phrasing, mayHeal: run.settings.heal, inferred, isDone, borrowHeal });
      await this.#conclude();
    } catch (error) {
      if (run.settings.learn) this.#library.count(script.stored, false, performance.now() - startedAt);
      // After a model's choice, the choice may be what is wrong. So may doing it item by item.
      const isSkillsFault = !run.journal.has("unknown") && !paraphrase && !script.isStretched;
      await this.#review(script, isSkillsFault ? afterFailure(script, error, this.attempt.hasDoerRun) : undefined);
      throw error;
    }
    if (run.settings.learn) this.#library.count(script.stored, true, performance.now() - startedAt);
    if (paraphrase && script.setback && this.attempt.hasDoerRun) script.setback = "misread";
    await this.#review(script, this.verified ? afterSuccess(script) : undefined);
    if (paraphrase?.phrasing && !script.setback && !script.isHealed)
      await this.#keepPhrasing(script, paraphrase.phrasing);
    if (script.isHealed && script.setback !== "misread" && run.settings.learn) {
      await this.#healTurn.take(script);
      await this.#submit(async () => healOf(script, run.vault.names));
    }
  }

  /** So that a paraphrase is paid for once. */
  async #keepPhrasing({ stored }: Script, phrasing: Phrasing): Promise<void> {
    if (!this.verified || !this.#run.settings.learn || this.#passedBefore) return;
    await keeping(this.#run, async () => {
      this.stored = await this.#library.addPhrasing(this.stored ?? stored, phrasing);
    });
  }

  /** Gives the version that was replayed its new standing, if this run can prove anything. */
  async #review({ stored }: Script, change: Change | undefined): Promise<void> {
    this.stored = stored;
    if (!change || !this.#run.settings.learn || this.#passedBefore || this.#healTurn.hasBorrowed) return;
    await keeping(this.#run, async () => {
      this.stored = await (change.status === "quarantined"
        ? this.#library.quarantine(stored, change.reason)
        : this.#library.setStatus(stored, change.status, change.reason));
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
    const hasAsked = this.verified || (PreactError.is(error) && FROM_THE_VERIFIER.has(error.code));
    if (!isOpen || hasAsked || this.#passedBefore || run.signal.aborted) return false;
    this.verified = (await verify(run, this.attempt.outputs))?.passed === true;
    return this.verified;
  }

  /** Puts a candidate to the gate. Whatever the gate does, the work is left done or the run fails. */
  async #submit(propose: () => Promise<Proposal>): Promise<void> {
    const evidence = !this.verified ? "no-verifier" : this.#passedBefore ? "passed-before" : "verified";
    const { stored, stage, failure } = await submit(this.#run, this.#library, evidence, propose);
    if (stored && (stored.standing.status !== "rejected" || !this.stored)) this.stored = stored;
    if (stage.workStands) {
      Object.assign(this.attempt.outputs, stage.outputs);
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
      // A reset that leaves the work standing must not get it done twice.
      this.verified = await passesAlready(run);
      if (this.verified) return;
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
}

/** A heal on probation may come to serve in its parent's place, and then this run is its proof. */
function mayProve({ paraphrase, stored, alternatives }: Match): boolean {
  return paraphrase !== undefined || [stored, ...alternatives].some(({ standing }) => standing.status === "probation");
}
