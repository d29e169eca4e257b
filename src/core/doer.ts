import type { Action } from "./action.js";
import type { Screen } from "./screen.js";

/** Whoever does a task that no skill covers: a model, a script or a person. */
export interface Doer {
  /** Returns when it thinks that the goal is reached, and throws to give up. */
  run(session: Session): Promise<void>;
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
  observe(): Promise<Screen>;
  /** Grounds, records and performs an action, and resolves once the screen has reacted. A `read` gives its text. */
  act(action: Action): Promise<unknown>;
  /** Adds to the run's count. A doer that never reports counts as one model call each time it is called. */
  report(usage: Partial<Usage>): void;
}

export interface Usage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
}
