// What every part of one run shares: its options, secrets, journal, surfaces and limits.

import type { Action } from "../action.js";
import { appOf } from "../apps.js";
import type { Compiler, Recording } from "../compiler.js";
import type { Doer } from "../doer.js";
import { messageOf } from "../errors.js";
import type { Executor, Write } from "../executor.js";
import type { Gate } from "../gate.js";
import { Adviser } from "../model/adviser.js";
import type { Embedder, Models } from "../model/model.js";
import type { Cover } from "../model/screenshot.js";
import { noUsage, type RunUsage } from "../model/usage.js";
import type { AgentOptions, RunOptions, Timeouts } from "../options.js";
import type { Json, Values } from "../params.js";
import type { AgentEvents } from "../result.js";
import type { ScreenElement } from "../screen.js";
import type { Check, Program } from "../skill.js";
import type { Commit, SkillStore } from "../store.js";
import { slotsOf } from "../template.js";
import { sleep } from "../time.js";
import { Vault } from "../vault.js";
import type { Verifier } from "../verifier.js";
import { relevantWrites } from "../writes.js";
import { Files } from "./files.js";
import { Host } from "./host.js";
import { Journal } from "./journal.js";
import { Surface } from "./surface.js";
import { Surfaces } from "./surfaces.js";

/** An agent's options, with the defaults in place. */
export interface Settings extends Pick<AgentOptions, "doer" | "confirm" | "around"> {
  executors: ReadonlyMap<string, Executor>;
  models: Models;
  embedder: Embedder;
  cover: Cover;
  store: SkillStore;
  compiler: Compiler;
  gate: Gate;
  verifierOf(check: Check, home: string): Verifier;
  scope: string;
  learn: boolean;
  heal: boolean;
  shortcuts: boolean;
  recovery: boolean;
  timeouts: Timeouts;
}

export type Emit = <Name extends keyof AgentEvents>(name: Name, ...event: AgentEvents[Name]) => void;

const WRITE_POLL_MS = 5;

export class Run {
  readonly settings: Settings;
  /** A template. */
  readonly goal: string;
  /** The host's, with the skill's stored check if they have no verifier. */
  options: RunOptions;
  readonly signal: AbortSignal;
  /** Where a run with no `start` found the app. */
  firstLocation?: string;
  readonly vault: Vault;
  readonly host: Host;
  readonly files: Files;
  readonly journal: Journal;
  readonly surfaces: Surfaces;
  readonly adviser: Adviser;
  readonly usage: RunUsage = { ...noUsage(), byRole: {} };
  readonly notes: string[] = [];
  /** Keeps the journal with the run's key, if it has one. */
  save: (commits: Commit[]) => Promise<void> = async () => {};
  readonly #emit: Emit;

  constructor(settings: Settings, goal: string, options: RunOptions, signal: AbortSignal, emit: Emit) {
    this.settings = settings;
    this.goal = goal;
    this.options = options;
    this.signal = signal;
    this.#emit = emit;
    this.vault = new Vault(options.params ?? {});
    this.host = new Host(options, settings.timeouts.callMs, this.vault, signal);
    this.adviser = new Adviser(this);
    this.files = new Files(goal, options);
    this.journal = new Journal(
      (commits) => this.save(commits.map((commit) => ({ ...commit, intent: this.vault.mask(commit.intent) }))),
      (commit) => this.emit("commit", { ...commit, intent: this.vault.mask(commit.intent) }),
    );
    const surfaceOf = (executor: Executor): Surface => new Surface(executor, settings.timeouts, signal, this.vault);
    this.surfaces = new Surfaces(settings.executors, options, surfaceOf);
  }

  get surface(): Surface {
    return this.surfaces.current;
  }

  get home(): string {
    return this.surfaces.home;
  }

  get doer(): Doer | undefined {
    return this.options.doer ?? this.settings.doer;
  }

  /** Which skills apply. It acts on nothing. */
  async findApp(): Promise<string> {
    const { start, app } = this.options;
    if (start === undefined) this.firstLocation = await this.surface.findLocation();
    this.surfaces.home = start === undefined ? (this.surface.app ?? this.surface.platform) : appOf(start);
    return app === undefined ? this.home : appOf(app);
  }

  checkBounds(action?: Action, element?: ScreenElement): void {
    this.surfaces.checkBounds(action, element);
  }

  /** The one way in which the doer and replay act. Gives what a tool returned, or the path of a download. */
  async perform(action: Action, element?: ScreenElement): Promise<Json | undefined> {
    await this.surfaces.enter();
    if (action.type === "tool") {
      this.surface.standBy();
      return this.host.callTool(action.name, action.args ?? {});
    }
    if (action.type === "download") return this.files.add(await this.surface.download(action.at));
    if (action.type === "upload") this.files.check(action.files);
    if (action.type === "switch") await this.surfaces.switchTo(action.surface);
    else if (action.type !== "open") await this.surface.act(this.vault.flag(action), element);
    else await this.surface.act({ ...action, target: this.surfaces.addressOf(action.target) });
    return undefined;
  }

  /** Asks the host to agree to something. Only a plain yes does. */
  async confirm(reason: string): Promise<boolean> {
    const { confirm } = this.settings;
    return (await this.host.ask("confirm", () => confirm?.({ reason: this.vault.mask(reason) }))) === true;
  }

  compile(recording: Recording): Promise<Program> {
    return this.host.ask("The compiler", () => this.settings.compiler.compile(recording));
  }

  /** The values for typing a template: the given ones, and those of its secrets. */
  async valuesFor(template: string, values: Values, field?: ScreenElement): Promise<Values> {
    // A field in a frame belongs to the frame's origin.
    const app = field?.attributes?.origin ?? this.surface.app ?? this.home;
    const reveal = (): Promise<Values> => this.vault.reveal(slotsOf(template), app, this.home);
    return { ...values, ...(await this.host.call("A secret's function", "hook_failed", reveal)) };
  }

  /** The last action's writes, once each has its answer and `isEnough` is content, or time is up. */
  async writes(values: Values, isEnough: (all: readonly Write[]) => boolean = () => true): Promise<Write[]> {
    const { stepMs, commitMs } = this.settings.timeouts;
    for (const startedAt = performance.now(); ; await sleep(WRITE_POLL_MS, this.signal)) {
      const all = this.surface.writes() ?? [];
      const writes = relevantWrites(all, this.surface.location, values);
      const waitedMs = performance.now() - startedAt;
      const isAnswered = writes.every(({ status }) => status !== undefined);
      if (isAnswered ? isEnough(all) || waitedMs >= commitMs : waitedMs >= stepMs) return writes;
    }
  }

  readonly emit: Emit = (name, ...event) => {
    try {
      this.#emit(name, ...event);
    } catch (error) {
      this.notes.push(`A listener for "${name}" threw: ${this.vault.mask(messageOf(error))}`);
    }
  };
}
