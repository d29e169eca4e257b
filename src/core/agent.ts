// The agent only connects parts: each run is a `Task`.
import { EventEmitter } from "eventemitter3";
import * as z from "zod";
import { appOf } from "./apps.js";
import { Curator, type SkillLibrary } from "./curator.js";
import { messageOf, PreactError } from "./errors.js";
import type { Executor } from "./executor.js";
import { Library } from "./library.js";
import type { BatchResult } from "./many/report.js";
import { type RunManyOptions, runMany } from "./many/run-many.js";
import { check, checkRun, copyOf, DEFAULT_BUDGET, functionSchema, type RunOptions } from "./options.js";
import type { Params } from "./params.js";
import { findSkill, type Miss } from "./recall/find.js";
import type { AgentEvents, RunResult } from "./result.js";
import { execute } from "./run/execute.js";
import { settleKey } from "./run/key.js";
import { findAppInTurn, joinQueue } from "./run/queue.js";
import { type Emit, Run, type Settings } from "./run/run.js";
import type { SkillStore } from "./store.js";
import { link, until } from "./time.js";

export interface Agent extends EventEmitter<AgentEvents>, AsyncDisposable {
  run(goal: string, options?: RunOptions): Promise<RunResult>;
  /** Runs the goal once for each row of parameters. Run again with the same `key`, it does no row twice. */
  runMany(goal: string, rows: readonly Params[], options: RunManyOptions): Promise<BatchResult>;
  /** The skill that a run with a verifier would replay, and its values. It acts on nothing. */
  recall(goal: string, options?: RecallOptions): Promise<Recalled | undefined>;
  readonly skills: SkillLibrary;
  readonly store: SkillStore;
  /** Each executor's. */
  readonly platforms: readonly string[];
  /** A person's answer to an uncertain run. */
  settle(key: string, fate: "done" | "not-done"): Promise<void>;
  /** Stops the runs under way and closes what the SDK opened, never the host's page. */
  close(): Promise<void>;
}

export interface RecallOptions extends Pick<RunOptions, "start" | "app" | "params"> {
  /** Told why, if nothing is found. */
  onMiss?: (miss: Miss) => void;
}

export interface Recalled {
  skill: { id: string; version: number };
  params: Params;
}

export class DefaultAgent extends EventEmitter<AgentEvents> implements Agent {
  readonly skills: SkillLibrary;
  readonly store: SkillStore;
  readonly platforms: readonly string[];
  readonly #settings: Settings;
  readonly #running = new Map<Promise<unknown>, AbortController>();
  #closing?: Promise<void>;

  constructor(settings: Settings) {
    super();
    this.#settings = settings;
    this.store = settings.store;
    this.platforms = [...settings.executors.values()].map(({ platform }) => platform);
    this.skills = new Curator(this.#library(this.#emit));
  }

  async run(goal: string, options: RunOptions = {}): Promise<RunResult> {
    this.#checkOpen();
    checkRun(goal, options);
    return this.#run(goal, copyOf(options), this.#settings);
  }

  async runMany(goal: string, rows: readonly Params[], options: RunManyOptions): Promise<BatchResult> {
    this.#checkOpen();
    const run = (each: RunOptions, executor: Executor | undefined): Promise<RunResult> => {
      const executors = [...this.#settings.executors].map(
        ([name, own], index) => [name, index === 0 ? (executor ?? own) : own] as const,
      );
      return this.#run(goal, each, { ...this.#settings, executors: new Map(executors) });
    };
    return runMany({ run, isClosed: () => this.#closing !== undefined }, goal, rows, options);
  }

  #run(goal: string, options: RunOptions, settings: Settings): Promise<RunResult> {
    const run = (): Promise<RunResult> => this.#execute(goal, options, settings);
    return settings.around ? settings.around(run) : run();
  }

  async #execute(goal: string, options: RunOptions, settings: Settings): Promise<RunResult> {
    const stop = new AbortController();
    const unlink = link(
      options.signal,
      stop,
      () => new PreactError("aborted", `The run was aborted: ${messageOf(options.signal?.reason)}.`),
    );
    const run = new Run(settings, goal, options, stop.signal, this.#emit);
    const { ahead, leave } = joinQueue(settings);
    const { ms = DEFAULT_BUDGET.ms } = options.budget ?? {};
    const late = (): PreactError =>
      new PreactError("budget_spent", `The run has used its ${ms} ms. Raise budget.ms if the task needs more.`);
    let timer: ReturnType<typeof setTimeout> | undefined;

    const running = execute(run, this.#library(run.emit), async () => {
      await until(stop.signal, ahead);
      timer = setTimeout(() => stop.abort(late()), ms);
    });
    this.#running.set(running, stop);
    try {
      return await running;
    } finally {
      clearTimeout(timer);
      unlink();
      leave();
      this.#running.delete(running);
    }
  }

  async recall(goal: string, { onMiss, ...options }: RecallOptions = {}): Promise<Recalled | undefined> {
    this.#checkOpen();
    check(functionSchema.optional(), onMiss, "onMiss");
    checkRun(goal, options);
    const run = new Run(this.#settings, goal, options, new AbortController().signal, this.#emit);
    const app = options.app === undefined ? await findAppInTurn(run) : appOf(options.app);
    const match = await findSkill(run, this.#library(run.emit), { app, hasVerifier: true, onMiss });
    return match && { skill: { id: match.stored.skill.id, version: match.stored.skill.version }, params: match.params };
  }

  async settle(key: string, fate: "done" | "not-done"): Promise<void> {
    check(z.tuple([z.string().min(1), z.enum(["done", "not-done"])]), [key, fate], "arguments for settle");
    await settleKey(this.#settings, key, fate);
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      for (const stop of this.#running.values())
        stop.abort(new PreactError("aborted", "The agent was closed during the run."));
      await Promise.allSettled(this.#running.keys());
      await this.#library(this.#emit).counted(this.#settings.timeouts.callMs);
      await Promise.all([...this.#settings.executors.values()].map((executor) => executor.close?.()));
    })();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  readonly #emit: Emit = (name, ...event) => {
    this.emit(name, ...(event as never));
  };

  #library(emit: Emit): Library {
    const { store, scope } = this.#settings;
    return new Library(store, scope, ({ skill: { id, version }, standing: { status, reason } }) =>
      emit("skill", { id, version, status, reason }),
    );
  }

  #checkOpen(): void {
    if (this.#closing)
      throw new PreactError("closed", "This agent has been closed. Create another with createAgent().");
  }
}
