// The runs that the page asked for, kept in memory, with their pictures.
import { AsyncLocalStorage } from "node:async_hooks";
import { appOf } from "../../core/apps.js";
import { messageOf, PreactError } from "../../core/errors.js";
import { literal } from "../../core/template.js";
import type { Agent, RunResult, SkillEntry } from "../../index.js";
import { load } from "../../pictures/png.js";
import { type Defaults, defaultsIn, type TaskOptions } from "../tools/defaults.js";
import type { Outcome, RunView } from "./protocol.js";

export interface RunRequest {
  goal: string;
  /** What the person gave, which comes before the defaults, and the chosen skill's app, which comes after. */
  start?: string;
  fallbackStart?: string;
  /** Whether each commit waits for a yes. */
  asks: boolean;
}

interface Kept {
  view: RunView;
  pictures: Map<number, Uint8Array>;
  stop: AbortController;
  answer?: (isYes: boolean) => void;
}

const MAX_RUNS = 20;
const MAX_PICTURES = 200;
const PICTURE_WIDTH = 1280;

export class Runs implements AsyncDisposable {
  readonly #agent: Agent;
  readonly #defaults: Defaults;
  readonly #onChange: () => void;
  readonly #kept: Kept[] = [];
  /** An agent's events do not say whose they are, and its host may have runs of its own. */
  readonly #current = new AsyncLocalStorage<Kept>();
  readonly #listening = new DisposableStack();
  #running?: Promise<void>;
  #lastId = 0;

  constructor(agent: Agent, defaults: Defaults, onChange: () => void) {
    this.#agent = agent;
    this.#defaults = defaults;
    this.#onChange = onChange;
    const listen = <Event>(name: "start" | "step" | "picture", note: (run: Kept, event: Event) => void): void => {
      const listener = (event: unknown): void => {
        const run = this.#current.getStore();
        if (run) note(run, event as Event);
        onChange();
      };
      agent.on(name, listener);
      this.#listening.defer(() => agent.off(name, listener));
    };
    listen("start", ({ view }, { skill }: Pick<RunView, "skill">) => Object.assign(view, { skill }));
    listen("step", ({ view }, step: RunView["steps"][number]) => view.steps.push({ ...step }));
    listen("picture", ({ view, pictures }, { png }: { png: Uint8Array }) => {
      const step = view.steps.at(-1);
      if (!step || pictures.size >= MAX_PICTURES) return;
      pictures.set(view.steps.length, png);
      step.hasPicture = true;
    });
  }

  get views(): RunView[] {
    return this.#kept.map(({ view }) => view);
  }

  optionsFor(goal: string, { start: given, fallbackStart }: Partial<RunRequest> = {}): TaskOptions {
    const options = typeof this.#defaults === "function" ? this.#defaults(goal) : this.#defaults;
    const start = given || options.start || fallbackStart;
    return start ? { ...defaultsIn(appOf(start), goal, options), start } : options;
  }

  begin(request: RunRequest): void {
    if (this.#running) throw new PreactError("invalid_option", "A run is under way. Wait for it, or stop it.");
    const view: RunView = { id: ++this.#lastId, goal: request.goal, steps: [] };
    const run: Kept = { view, pictures: new Map(), stop: new AbortController() };
    if (this.#kept.push(run) > MAX_RUNS) this.#kept.shift();
    this.#running = this.#current
      .run(run, () => this.#perform(run, request))
      .catch((error): Outcome => ({ status: "failed", summary: messageOf(error), notes: [], modelCalls: 0 }))
      .then((outcome) => {
        Object.assign(view, { outcome, question: undefined });
        this.#running = undefined;
        this.#onChange();
      });
    this.#onChange();
  }

  /** An answer counts only for the question that it was given to. */
  answer(questionId: number, isYes: boolean): void {
    this.#kept.find(({ view }) => view.question?.id === questionId)?.answer?.(isYes);
  }

  stop(): void {
    this.#kept.at(-1)?.stop.abort(new Error("it was stopped in the studio"));
  }

  /** As WebP. `step` counts from 1. */
  async picture(runId: number, step: number): Promise<Uint8Array | undefined> {
    const png = this.#kept.find(({ view }) => view.id === runId)?.pictures.get(step);
    return png && (await load(png)).resize({ width: PICTURE_WIDTH, withoutEnlargement: true }).webp().toBuffer();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.stop();
    await this.#running;
    this.#listening.dispose();
  }

  async #perform(run: Kept, request: RunRequest): Promise<Outcome> {
    const { goal, options } = await this.#prepare(request);
    const result = await this.#agent.run(goal, {
      ...options,
      pictures: true,
      signal: run.stop.signal,
      beforeCommit: request.asks ? ({ intent }) => this.#ask(run, intent) : undefined,
    });
    run.view.skill = result.skill;
    return outcomeOf(result, result.skill && (await this.#agent.skills.get(result.skill.id, result.skill.version)));
  }

  /** A verifier goes by the names of its goal's slots, so a plain sentence is turned into that goal and its values. */
  async #prepare(request: RunRequest): Promise<{ goal: string; options: TaskOptions }> {
    const asked = { goal: literal(request.goal), options: this.optionsFor(request.goal, request) };
    const { start, app, params } = asked.options;
    const found = await this.#agent.recall(asked.goal, { start, app, params });
    const skill = found && (await this.#agent.skills.get(found.skill.id, found.skill.version));
    for (const { text } of skill?.phrasings ?? []) {
      const options = this.optionsFor(text, request);
      if (options.verify)
        return { goal: text, options: { ...options, params: { ...options.params, ...found?.params } } };
    }
    return asked;
  }

  async #ask(run: Kept, intent: string): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    run.answer = resolve;
    run.view.question = { id: ++this.#lastId, intent };
    this.#onChange();
    const isYes = await promise;
    run.view.question = undefined;
    this.#onChange();
    return isYes;
  }
}

function outcomeOf(result: RunResult, skill: SkillEntry | undefined): Outcome {
  const { status, verified, mode, error, outputs, notes, modelCalls, saved, steps } = result;
  const how = { replay: "Replayed", hybrid: "Replayed with help", doer: "Done by the doer" }[mode];
  const readings = Object.entries(outputs).map(([name, value]) => ` ${name}: ${JSON.stringify(value)}.`);
  const summary = error?.message ?? `${how}, ${verified ? "and verified" : "with no verifier"}.${readings.join("")}`;
  // A doer's steps are timed without its thinking, so only a pure replay's add up to the time that it took.
  const taughtMs = mode === "replay" ? skill?.cost?.ms : undefined;
  const ms = taughtMs && steps.reduce((left, step) => left - step.ms, taughtMs);
  const tokens = saved ? saved.inputTokens + saved.outputTokens : 0;
  return { status, summary, notes, modelCalls, saved: saved && { modelCalls: saved.modelCalls, tokens, ms } };
}
