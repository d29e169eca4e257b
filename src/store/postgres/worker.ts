// Taking jobs one at a time. A job may be handed out twice: its key is what keeps it from being done twice.
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../../core/agent.js";
import { asPreactError, type ErrorCode, PreactError } from "../../core/errors.js";
import { noUsage } from "../../core/model/usage.js";
import type { RunOptions } from "../../core/options.js";
import type { RunResult } from "../../core/result.js";
import type { Delivery, Jobs, Request } from "./jobs.js";

export interface WorkOptions extends Omit<RunOptions, "key" | "start" | "app" | "allow" | "reset" | "trials"> {
  /** Ends the work once the job under way is done. */
  signal?: AbortSignal;
  /** Called when Postgres fails or a job is put back. The worker goes on. Default: a process warning. */
  onError?: (error: PreactError) => void;
}

const IDLE_MS = 250;
const RETRY_MS = 1000;
const MAX_DELIVERIES = 10;
const BEATS_PER_LEASE = 3;
/** These say nothing about the job, so it gets another try. */
const PASSING: ReadonlySet<ErrorCode> = new Set(["store_failed", "key_busy", "aborted", "executor_failed"]);
/** These would fail every job, so they stop the worker. */
const FATAL: ReadonlySet<ErrorCode> = new Set(["no_browser", "missing_dependency", "closed"]);

export async function work(jobs: Jobs, agent: Agent, options: WorkOptions): Promise<void> {
  const { signal, onError = (error) => process.emitWarning(error), ...runOptions } = options;
  const beatMs = (jobs.leaseSeconds * 1000) / BEATS_PER_LEASE;
  let reclaimAt = 0;

  async function run({ goal, params, ...rest }: Request, earlier: number): Promise<RunResult> {
    if (earlier >= MAX_DELIVERIES) return abandoned(params);
    try {
      return await agent.run(goal, { ...runOptions, ...rest, params: { ...runOptions.params, ...params } });
    } catch (error) {
      if (!PreactError.is(error)) throw error;
      return notRun("failed", error, params);
    }
  }

  async function handle(delivery: Delivery): Promise<void> {
    const request = await delivery.request();
    if (!request) return delivery.finish();
    const result = await run(request, delivery.earlier);
    const { error } = result;
    const isLast = delivery.earlier + 1 >= MAX_DELIVERIES;
    if (!error || !(FATAL.has(error.code) || (PASSING.has(error.code) && !isLast))) {
      return delivery.finish({ ...result, key: request.key });
    }
    await delivery.giveBack();
    throw new PreactError(error.code, `The job ${request.key} will be tried again. ${error.message}`);
  }

  while (!signal?.aborted) {
    let beat: ReturnType<typeof setInterval> | undefined;
    let pauseMs = 0;
    try {
      if (performance.now() >= reclaimAt) {
        await jobs.reclaim();
        reclaimAt = performance.now() + beatMs;
      }
      const delivery = await jobs.take();
      beat = delivery && setInterval(() => delivery.renew().catch(() => {}), beatMs);
      if (delivery) await handle(delivery);
      else pauseMs = IDLE_MS;
    } catch (error) {
      if (PreactError.is(error) && FATAL.has(error.code)) throw error;
      onError(asPreactError(error, "store_failed", (cause) => `A job could not be read: ${cause}`));
      pauseMs = RETRY_MS;
    } finally {
      clearInterval(beat);
    }
    if (pauseMs > 0) await sleep(pauseMs);
  }
}

function abandoned(params: Request["params"]): RunResult {
  const advice = "Check the workers' logs, then send the batch again: that repeats no commit.";
  const problem = `This job was handed out ${MAX_DELIVERIES} times, and no worker got to its end. ${advice}`;
  return notRun("uncertain", new PreactError("commit_unknown", problem), params);
}

function notRun(status: RunResult["status"], { code, message }: PreactError, params: Request["params"]): RunResult {
  return {
    status,
    verified: false,
    mode: "replay",
    modelCalls: 0,
    outputs: {},
    error: { code, message, commits: [] },
    params,
    steps: [],
    usage: { ...noUsage(), byRole: {} },
    notes: [],
  };
}
