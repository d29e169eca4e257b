// The doer's view of a run. Everything that it does is grounded, guarded and recorded.
import { z } from "zod";
import { type Action, actionSchema } from "../action.js";
import { mayCommit } from "../compile/commits.js";
import { moveOf } from "../compile/moves.js";
import type { Moment, Recording } from "../compiler.js";
import type { Session, Usage } from "../doer.js";
import { asPreactError, PreactError } from "../errors.js";
import { baselineFor } from "../locate/conditions.js";
import { textOf } from "../locate/labels.js";
import { fingerprint } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import { sceneOf } from "../locate/watch.js";
import { DEFAULT_BUDGET } from "../options.js";
import type { Json } from "../params.js";
import { isUnsent } from "../replay/perform.js";
import type { Screen, ScreenElement } from "../screen.js";
import { fill } from "../template.js";
import { link, sleep, until } from "../time.js";
import { describeWrite } from "../writes.js";
import { type Attempt, outputText } from "./attempt.js";
import { describeAction, fateOfMove } from "./doings.js";
import { Pointer } from "./pointer.js";
import { Typist } from "./typist.js";

/** Why the doer has the run, and when it has to give it back. */
export interface Mandate {
  /** A template. */
  goal: string;
  reason?: string;
  /** Asked after each action. */
  canResume?(screen: Screen, session: DoerSession): boolean;
}

/** These leave the screen as it is more often than not, so no reaction is waited for. */
const PASSIVE: ReadonlySet<string> = new Set(["hover", "scroll", "tool", "switch"]);

export class DoerSession {
  /** Whether the doer lost the run to replay. */
  isHandedBack = false;
  readonly #attempt: Attempt;
  readonly #mandate: Mandate;
  readonly #stop = new AbortController();
  readonly #pointer: Pointer;
  readonly #typist: Typist;
  readonly #moments: Moment[] = [];
  #end?: Screen;
  #queue: Promise<unknown> = Promise.resolve();
  #hasReported = false;

  constructor(attempt: Attempt, mandate: Mandate) {
    this.#attempt = attempt;
    this.#mandate = mandate;
    this.#pointer = new Pointer(attempt.run);
    this.#typist = new Typist(attempt);
  }

  /** Lets the doer work until it returns or replay can carry on. Throws if it gives up or has to be stopped. */
  async conduct(): Promise<void> {
    const { run } = this.#attempt;
    const unlink = link(run.signal, this.#stop);
    this.#attempt.hasDoerRun = true;
    try {
      await until(this.#stop.signal, run.doer?.run(this.#session()));
    } catch (error) {
      const reason = this.#stop.signal.aborted ? this.#stop.signal.reason : error;
      if (!this.isHandedBack) throw asPreactError(reason, "doer_failed", (cause) => `The doer gave up: ${cause}`);
    } finally {
      if (!this.#hasReported) run.usage.modelCalls++;
      this.#stop.abort(new PreactError("aborted", "The doer's session is over."));
      unlink();
      // An action that the doer did not wait for must not land after the run has moved on.
      await this.#queue;
    }
    if (!this.isHandedBack) this.#end = await run.surface.observe();
  }

  /** What the doer has done, with every secret masked, those that came to light late included. */
  recording(fromStart: boolean): Recording {
    const { run, paramValues } = this.#attempt;
    const { vault, options } = run;
    const moments = this.#moments.map((moment) => ({
      ...moment,
      before: this.#masked(moment.before),
      after: this.#masked(moment.after),
      writes: moment.writes?.map((write) => ({ ...write, ...vault.maskData({ url: write.url, body: write.body }) })),
    }));
    const end = this.#end ? this.#masked(this.#end) : (moments.at(-1)?.after as Screen);
    const infer = fromStart && Object.keys(paramValues).length === 0;
    const goal = vault.mask(this.#mandate.goal);
    return { goal, values: paramValues, infer, secrets: vault.names, start: options.start, fromStart, moments, end };
  }

  #masked(screen: Screen): Screen {
    return this.#attempt.run.vault.maskScreen(screen);
  }

  #session(): Session {
    const attempt = this.#attempt;
    const { vault, usage } = attempt.run;
    const { goal, reason } = this.#mandate;
    return {
      get goal(): string {
        return vault.mask(fill(goal, attempt.paramValues));
      },
      get done(): Session["done"] {
        return attempt.steps.map(({ intent, commit }) => ({ intent, commit }));
      },
      reason: reason && vault.mask(reason),
      signal: this.#stop.signal,
      observe: () => this.#inTurn(async () => this.#masked(await this.#pointer.show())),
      act: (action) => this.#inTurn(() => this.#act(action)),
      report: (more: Partial<Usage>) => {
        this.#hasReported = true;
        for (const key of ["modelCalls", "inputTokens", "outputTokens"] as const) usage[key] += more[key] ?? 0;
      },
    };
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      try {
        this.#stop.signal.throwIfAborted();
        return await work();
      } catch (error) {
        // A fresh error, since the cause and the stack of the old one may quote a secret.
        const { code, message } = asPreactError(error, "internal", String);
        const masked = new PreactError(code, this.#attempt.run.vault.mask(message));
        if (ENDS_THE_RUN.has(code)) this.#stop.abort(masked);
        throw masked;
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #act(input: Action): Promise<unknown> {
    const attempt = this.#attempt;
    const { run } = attempt;
    const startedAt = performance.now();
    const { data: asked, error } = actionSchema.safeParse(input);
    const budget = run.options.budget?.actions ?? DEFAULT_BUDGET.actions;
    if (++attempt.doerActions > budget) {
      throw new PreactError(
        "budget_spent",
        `The doer has used its ${budget} actions. Raise budget.actions if the task needs more.`,
      );
    }
    if (error) throw new PreactError("invalid_action", `That is not a valid action:\n${z.prettifyError(error)}`);
    if (asked.type === "wait") return sleep(asked.ms, this.#stop.signal);

    let { action, element, tree } = await this.#pointer.ground(asked);
    run.checkBounds(action, element);
    if (run.options.beforeCommit && mayCommit(action, element)) {
      await run.askBeforeCommit(describeAction(action, element, tree));
      ({ action, element, tree } = await this.#pointer.reground({ action, element, tree }));
    }

    const recorded = this.#typist.record(action, element, tree);
    const intent = describeAction(recorded, element, tree);
    const moment: Moment = { action: recorded, ref: element?.ref, before: tree.screen, after: tree.screen };
    let result: unknown;
    let commit = false;
    if (action.type === "read") result = textOf(tree, element as ScreenElement);
    else ({ result, commit } = await this.#perform(action, moment, intent));

    result = run.vault.maskData(result);
    if ("as" in action && action.as) {
      attempt.outputs[action.as] = (result ?? null) as Json;
      moment.output = outputText(result);
    }
    this.#moments.push(moment);
    attempt.report({ intent, rung: "doer", commit }, startedAt);

    if (this.#mandate.canResume?.(moment.after, this)) {
      this.isHandedBack = true;
      this.#stop.abort(new PreactError("aborted", "Replay has taken over again."));
    }
    return result;
  }

  /** Journals and performs an action, waits for the screen to react, and completes the moment. */
  async #perform(action: Action, moment: Moment, intent: string): Promise<{ result: unknown; commit: boolean }> {
    const attempt = this.#attempt;
    const { run, values } = attempt;
    const { journal } = run;
    const tree = Tree.of(moment.before);
    const element = tree.get(moment.ref);
    const isPress = action.type === "click" || action.type === "key";
    const print =
      action.type === "tool" ? JSON.stringify(action) : element && isPress ? fingerprint(tree, element) : undefined;
    const earlier = journal.repeated(print, "doer");
    if (earlier)
      throw new PreactError("commit_repeated", `That was sent already, and may not be sent twice: ${earlier.intent}.`);
    if (action.type === "tool") run.toolNamed(action.name);
    const sent = "text" in action ? { ...action, text: await this.#typist.reveal(action.text) } : action;

    this.#stop.signal.throwIfAborted();
    const entry = await journal.open({ intent, fingerprint: print, by: "doer" });
    const withdraw = (): Promise<void> => journal.withdraw((each) => each === entry);
    try {
      const result = await run.perform(sent, element);
      await this.#react(moment);
      const outcome = fateOfMove(moveOf(moment), values);
      if (!outcome) await withdraw();
      // Now that the app is seen to write, the presses that only looked like commits were none.
      if (moment.writes?.length) await journal.withdraw(({ isGuess, by }) => isGuess === true && by === "doer");
      if (outcome) await journal.close(entry, { ...outcome, writes: moment.writes });
      if (outcome?.fate === "accepted") await journal.acceptGuesses();
      if (outcome?.fate === "unknown" && !outcome.isGuess) {
        throw new PreactError("commit_unknown", `${intent}: ${moment.writes?.map(describeWrite).join(", and ")}.`);
      }
      return {
        result: action.type === "tool" ? result : undefined,
        commit: outcome !== undefined && outcome.fate !== "refused",
      };
    } catch (error) {
      const isHarmless = !mayCommit(action, element) && !run.surface.writes()?.length;
      if (isUnsent(error) || isHarmless) await withdraw();
      else if (entry.fate === "unknown") this.#stop.abort(error);
      throw error;
    }
  }

  async #react(moment: Moment): Promise<void> {
    const { run, values } = this.#attempt;
    const { surface } = run;
    const conditions = PASSIVE.has(moment.action.type) ? [] : [{ is: "changed" as const }];
    const last = { conditions, baseline: baselineFor(conditions, sceneOf(moment.before, values)) };
    const tree = Tree.of(moment.before);
    // Where the app cannot be seen at work, a press that may be a commit is given longer to show its effect.
    const isPatient = surface.isPolled && mayCommit(moment.action, tree.get(moment.ref));
    await surface.watch({ values, last, calm: "all", quietMs: isPatient ? surface.quietMs : surface.glanceMs });
    if (surface.writes() && moment.action.type !== "tool" && moment.action.type !== "switch")
      moment.writes = await run.writes(values);
    moment.after = await surface.watched();
  }
}

/** The doer may shrug off any other refusal and try something else. */
const ENDS_THE_RUN: ReadonlySet<string> = new Set([
  "commit_unknown",
  "commit_declined",
  "budget_spent",
  "store_failed",
  "hook_failed",
]);
