// The doer's view of a run. Everything that it does is grounded, guarded and recorded.

import * as z from "zod";
import { type Action, actionSchema, nameSchema } from "../action.js";
import { mayCommit } from "../compile/commits.js";
import type { Moment, Recording } from "../compiler.js";
import type { Session, Usage } from "../doer.js";
import { asPreactError, PreactError } from "../errors.js";
import { shapeOf } from "../locate/crops.js";
import { Tree } from "../locate/tree.js";
import { coveredScreenshot } from "../model/screenshot.js";
import { addUsage } from "../model/usage.js";
import { check, DEFAULT_BUDGET } from "../options.js";
import { readingOf } from "../readings.js";
import { clearBefore, reopenAfter } from "../recover/for-doer.js";
import type { Screen, ScreenElement } from "../screen.js";
import { fill } from "../template.js";
import { link, sleep, until } from "../time.js";
import { type Attempt, outputText } from "./attempt.js";
import { doDeed } from "./deed.js";
import { describeAction, maskMoment } from "./doings.js";
import { sendPicture } from "./picture.js";
import { type Grounded, Pointer } from "./pointer.js";
import { Typist } from "./typist.js";
import { witness } from "./witness.js";

/** Why the doer has the run, and when it has to give it back. */
export interface Mandate {
  /** A template. */
  goal: string;
  reason?: string;
  /** Called before a doer that is only recorded begins. It knows the task from its start, and not from halfway. */
  startOver?(): Promise<void>;
  /** Asked after each action. */
  canResume?(screen: Screen, session: DoerSession): boolean;
}

/** The doer may shrug off any other refusal and try something else. */
const ENDS_THE_RUN: ReadonlySet<string> = new Set([
  "commit_unknown",
  "commit_declined",
  "budget_spent",
  "store_failed",
  "hook_failed",
]);

export class DoerSession {
  /** Whether the doer lost the run to replay. */
  #isHandedBack = false;
  readonly #attempt: Attempt;
  readonly #mandate: Mandate;
  readonly #stop = new AbortController();
  readonly #pointer: Pointer;
  readonly #typist: Typist;
  readonly #moments: Moment[] = [];
  #end?: Screen;
  #answered?: string;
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
      if (!this.#isHandedBack) throw asPreactError(reason, "doer_failed", (cause) => `The doer gave up: ${cause}`);
    } finally {
      if (!this.#hasReported) addUsage(run.usage, "doer", { modelCalls: 1 });
      this.#stop.abort(new PreactError("aborted", "The doer's session is over."));
      unlink();
      // An action that the doer did not wait for must not land after the run has moved on.
      await this.#queue;
    }
    if (!this.#isHandedBack) this.#end = await run.surface.observe();
  }

  /** What the doer has done, with every secret masked, those that came to light late included. */
  recording(fromStart: boolean): Recording {
    const { run, paramValues, lists } = this.#attempt;
    const { vault, options } = run;
    const pressed = this.#moments.flatMap(({ before, ref }) => shapeOf(Tree.of(before).get(ref)) ?? []);
    const moments = this.#moments.map((moment) => maskMoment(moment, vault, pressed));
    const end = this.#end ? vault.maskScreen(this.#end, pressed) : (moments.at(-1)?.after as Screen);
    const infer = fromStart && Object.keys(paramValues).length === 0;
    const goal = vault.mask(this.#mandate.goal);
    const work = { moments, end, ...(this.#answered && { answered: this.#answered }) };
    return { goal, values: paramValues, lists, infer, secrets: vault.names, start: options.start, fromStart, ...work };
  }

  #session(): Session {
    const attempt = this.#attempt;
    const { run } = attempt;
    const { vault, usage, options, settings } = run;
    const { goal, reason } = this.#mandate;
    return {
      get goal(): string {
        return vault.mask(fill(goal, attempt.paramValues));
      },
      get done(): Session["done"] {
        return attempt.steps.map(({ intent, commit }) => ({ intent: vault.mask(intent), commit }));
      },
      get platform(): string {
        return run.surface.platform;
      },
      get secrets(): string[] {
        return vault.names;
      },
      get outputs(): Session["outputs"] {
        return vault.maskData(attempt.outputs);
      },
      tools: Object.keys(options.tools ?? {}),
      surfaces: [...settings.executors.keys()],
      budget: options.budget ?? {},
      usage,
      reason: reason && vault.mask(reason),
      signal: this.#stop.signal,
      observe: () => this.#inTurn(async () => vault.maskScreen(await this.#pointer.show())),
      act: (action) => this.#inTurn(() => this.#act(action)),
      screenshot: () => this.#inTurn(() => coveredScreenshot(run)),
      answer: (as, text) => this.#inTurn(async () => this.#answer(as, text)),
      confirm: (reason) => this.#inTurn(() => run.confirm(reason)),
      witness: (work) =>
        this.#inTurn(() =>
          witness(attempt, this.#typist, work, this.#moments, this.#stop.signal, this.#mandate.startOver),
        ),
      report: (more: Partial<Usage>) => {
        this.#hasReported = true;
        addUsage(usage, "doer", more);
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
    const startedAt = performance.now();
    const asked = this.#admit(input);
    if (asked.type === "wait") return sleep(asked.ms, this.#stop.signal);

    const { action, element, tree } = await this.#aim(asked);
    const recorded = this.#typist.record(action, element, tree);
    const intent = describeAction(recorded, element, tree);
    const moment: Moment = { action: recorded, ref: element?.ref, before: tree.screen, after: tree.screen };
    const sent = "text" in action ? { ...action, text: await this.#typist.reveal(action.text, element) } : action;
    const { result, commit } =
      action.type === "read"
        ? { result: attempt.run.vault.maskData(readingOf(tree, element as ScreenElement, action.kind)), commit: false }
        : await doDeed(attempt, { action: sent, intent, moment }, this.#stop);

    if ("as" in action && action.as) {
      attempt.outputs[action.as] = result ?? null;
      moment.output = outputText(result);
    }
    this.#moments.push(moment);
    attempt.report({ intent, rung: "doer", commit }, startedAt);
    await sendPicture(attempt);
    if (await reopenAfter(attempt, moment, intent, (target) => this.#beginAgain(target))) return result;

    if (this.#mandate.canResume?.(moment.after, this)) {
      this.#isHandedBack = true;
      this.#stop.abort(new PreactError("aborted", "Replay has taken over again."));
    }
    return result;
  }

  /** Steps that have left nothing behind are no part of the task. */
  async #beginAgain(start: string): Promise<void> {
    const { run, hasReplayed, outputs } = this.#attempt;
    await this.#act({ type: "open", target: start });
    if (!hasReplayed && run.journal.entries.length === 0 && Object.keys(outputs).length === 0) this.#moments.length = 0;
  }

  #answer(as: string, text: string): void {
    check(z.tuple([nameSchema, z.string()]), [as, text], "arguments for answer");
    this.#answered = as;
    this.#attempt.outputs[as] = text;
    this.#attempt.report({ intent: `Work out the ${as}`, rung: "doer", commit: false }, performance.now());
  }

  /** Counts an action against the budget, valid or not, so that a confused doer comes to an end. */
  #admit(input: Action): Action {
    const budget = this.#attempt.run.options.budget?.actions ?? DEFAULT_BUDGET.actions;
    if (++this.#attempt.doerActions > budget) {
      const advice = "Raise budget.actions if the task needs more.";
      throw new PreactError("budget_spent", `The doer has used its ${budget} actions. ${advice}`);
    }
    const { data, error } = actionSchema.safeParse(input);
    if (error) throw new PreactError("invalid_action", `That is not a valid action:\n${z.prettifyError(error)}`);
    return data;
  }

  /** Grounds an action, and gets the host's leave for it. */
  async #aim(asked: Action): Promise<Grounded> {
    const { run } = this.#attempt;
    let grounded = await this.#pointer.ground(asked);
    if (await clearBefore(this.#attempt, grounded)) grounded = await this.#pointer.reground(grounded);
    const { action, element, tree } = grounded;
    run.checkBounds(action, element);
    if (!run.options.beforeCommit || !mayCommit(action, element)) return grounded;
    await run.host.askBeforeCommit(describeAction(action, element, tree));
    return this.#pointer.reground(grounded);
  }
}
