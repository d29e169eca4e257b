import type { Action } from "./action.js";
import type { Moment } from "./compiler.js";
import type { Executor } from "./executor.js";
import type { Budget } from "./options.js";
import type { Outputs } from "./params.js";
import type { Screen } from "./screen.js";

/** Whoever does a task that no skill covers: a model, a script or a person. */
export interface Doer {
  /** Returns when it thinks that the goal is reached, and throws to give up. */
  run(session: Session): Promise<void>;
  /** It only says what it would do. No skill is replayed in its place, since that would act. */
  readonly dryRun?: boolean;
}

export interface Session {
  /** With its values filled in. A secret stays as `{name}`, and typing "{name}" enters it. */
  readonly goal: string;
  /** Fires when the budget is spent or replay can take over again. From then on `act` rejects. */
  readonly signal: AbortSignal;
  /** What this run has already done. */
  readonly done: readonly { intent: string; commit: boolean }[];
  /** Why replay handed over, if it did. */
  readonly reason?: string;
  /** The current executor's. */
  readonly platform: string;
  /** The names of the run's secrets, its tools and the agent's executors. */
  readonly secrets: readonly string[];
  readonly tools: readonly string[];
  readonly surfaces: readonly string[];
  /** What has been read or answered so far. */
  readonly outputs: Readonly<Outputs>;
  /** The limits that the host set, and what the run has asked of models so far. */
  readonly budget: Readonly<Budget>;
  readonly usage: Readonly<Usage>;
  observe(): Promise<Screen>;
  /** A PNG with every secret covered, or nothing if the executor takes no pictures. Observe again before using a ref. */
  screenshot(): Promise<Uint8Array | undefined>;
  /** Grounds, records and performs an action, and resolves once the screen has reacted. A `read` gives its text. */
  act(action: Action): Promise<unknown>;
  /** Ends with an output that no element shows, such as a count. A skill asks the doer for it afresh on every run. */
  answer(as: string, text: string): Promise<void>;
  /** Asks the host's `confirm`. False if there is none. */
  confirm(reason: string): Promise<boolean>;
  /** For a doer that drives the app itself, and says afterwards what it did. `recording` is built on this. */
  witness?(work: Witnessed): Promise<void>;
  /** Adds to the run's count. A doer that never reports counts as one model call each time it is called. */
  report(usage: Partial<Usage>): void;
}

/** Gives its moments even if it gave up half-way, so that their commits are known. An `output` is a downloaded file. */
export type Witnessed = (executor: Executor) => Promise<{ moments: Moment[]; failure?: unknown }>;

export interface Usage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
}
