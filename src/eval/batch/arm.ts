// What is measured: an agent, or anything else that can attempt a task.
import type { Executor } from "../../core/executor.js";
import type { AgentOptions, RunOptions } from "../../core/options.js";
import type { RunResult } from "../../core/result.js";
import { createAgent } from "../../index.js";
import { logRecovery } from "../perturb/log.js";
import type { Sandbox } from "./sandbox.js";

/** Attempts a task. Returning nothing claims success, and throwing gives up. Ground truth is asked afterwards. */
// biome-ignore lint/suspicious/noConfusingVoidType: a script returns nothing
export type Arm<Box extends Sandbox = Sandbox> = (trial: Trial<Box>) => Promise<Attempt | void>;

/** What an arm says of its run. A `RunResult` will do. */
export interface Attempt extends Pick<RunResult, "status">, Partial<Pick<RunResult, "mode" | "outputs" | "usage">> {
  error?: { code: string; message: string };
}

export interface Trial<Box extends Sandbox = Sandbox> {
  readonly sandbox: Box;
  /** It has just been reset. */
  readonly task: Box["tasks"][number];
  readonly arm: string;
  readonly profile: string;
  readonly seed: number;
  /** The sandbox's, under the profile. The runner closes it. */
  readonly executor: Executor;
  /** Puts an executor of the arm's own under the profile. */
  perturb(executor: Executor): Executor & AsyncDisposable;
  /** The run's own folder, which is empty, and that of its batch. */
  readonly folder: string;
  readonly batchFolder: string;
  /** Adds a line to the run's `trajectory.jsonl`. */
  record(event: string, data?: object): void;
  /** Fires when the batch is stopped or the run is out of time. */
  readonly signal: AbortSignal;
}

export interface AgentArmOptions extends Omit<AgentOptions, "executor"> {
  /** Default: `false`, so that no run changes the next. `true` also gives the agent the task's verifier and reset. */
  learn?: boolean;
  /** Laid over the task's own. */
  run?: Omit<RunOptions, "signal">;
}

const EVENTS = ["start", "step", "commit", "drift", "diagnosis", "recovery", "skill"] as const;

/** A new agent for each run. Unless it learns, it has no verifier, so its word is its own. */
export function agentArm<Box extends Sandbox = Sandbox>(
  options: AgentArmOptions | ((trial: Trial<Box>) => AgentArmOptions) = {},
): Arm<Box> {
  return async (trial): Promise<RunResult> => {
    const { executor, task, signal, record } = trial;
    const { run, learn = false, ...rest } = typeof options === "function" ? options(trial) : options;
    await using agent = createAgent({ ...rest, learn, executor });
    using _log = logRecovery(agent, trial.folder);
    for (const event of EVENTS) agent.on(event, (data: object) => record(event, data));
    agent.on("end", ({ status, skill, notes }) => record("end", { status, skill, notes }));
    const { start, app, params, allow, tools, trials, verify } = task;
    const proof = learn && { verify, reset: (): unknown => task.reset(), trials };
    return await agent.run(task.goal, { start, app, params, allow, tools, ...proof, ...run, signal });
  };
}
