// One goal for many rows, over a pool of executors.
import * as z from "zod";
import { type ErrorCode, messageOf } from "../errors.js";
import type { Executor } from "../executor.js";
import { check, executorSchema, functionSchema, type RunOptions } from "../options.js";
import type { Params } from "../params.js";
import type { RunResult } from "../result.js";
import { type BatchResult, noProgress, type Progress, type RowResult, reportOf, withRow } from "./report.js";
import { type BatchOptions, rowsOf } from "./rows.js";

export interface RunManyOptions extends BatchOptions, Omit<RunOptions, "key" | "reset" | "trials"> {
  /** Used in place of the agent's first executor, each for one row at a time. The host closes them. */
  pool?: readonly Executor[];
  /** Once it fires no row is begun. Unlike `signal`, it lets those under way end. */
  drain?: AbortSignal;
  /** Called as each row ends. If it throws, that is mentioned in the row's notes. */
  onProgress?: (progress: Progress, row: RowResult) => unknown;
}

/** What a batch needs of its agent. */
export interface Runner {
  run(options: RunOptions, executor: Executor | undefined): Promise<RunResult>;
  isClosed(): boolean;
}

/** An executor that fails this many rows in a row, as one whose page has crashed does, is given no more. */
const MAX_BREAKDOWNS = 5;
const BREAKDOWNS: ReadonlySet<ErrorCode | undefined> = new Set(["executor_failed", "no_browser"]);

export const noReset = z.never("a reset would undo the other rows: prove the skill with run() first").optional();

const optionsSchema = z.object({
  pool: z.array(executorSchema).min(1).optional(),
  onProgress: functionSchema.optional(),
  drain: z.instanceof(AbortSignal).optional(),
  reset: noReset,
});

export async function runMany(
  runner: Runner,
  goal: string,
  given: readonly Params[],
  options: RunManyOptions,
): Promise<BatchResult> {
  check(optionsSchema, options ?? {}, "options for runMany");
  const { pool = [undefined], onProgress, drain, ...batch } = { ...options };
  const { idColumn, ...runOptions } = batch;
  const rows = rowsOf(goal, given, batch);
  const waiting = rows.values();
  const ended: RowResult[] = [];
  let progress = noProgress(rows.length);
  let hasStoreFailed = false;
  const breakdowns = new Map<Executor | undefined, number>();

  /** Gives nothing once there is no row to begin. */
  async function runNext(executor: Executor | undefined): Promise<RowResult | undefined> {
    if (hasStoreFailed || runner.isClosed() || options.signal?.aborted || drain?.aborted) return undefined;
    const brokenFor = breakdowns.get(executor) ?? 0;
    if (brokenFor >= MAX_BREAKDOWNS) return undefined;
    const { done, value } = waiting.next();
    if (done) return undefined;
    const { index, key, params } = value;
    const row = { index, key, ...(await runner.run({ ...runOptions, key, params }, executor)) };
    hasStoreFailed ||= row.error?.code === "store_failed";
    if (BREAKDOWNS.has(row.error?.code)) breakdowns.set(executor, brokenFor + 1);
    else if (row.steps.length > 0) breakdowns.delete(executor);
    ended.push(row);
    progress = withRow(progress, row);
    try {
      await onProgress?.({ ...progress }, row);
    } catch (error) {
      row.notes.push(`onProgress threw: ${messageOf(error)}`);
    }
    return row;
  }

  // Rows go one at a time until one has been carried out, so that a new skill is learned once and not by every executor.
  for (const executor of pool) {
    let row = await runNext(executor);
    while (row && (row.status !== "succeeded" || row.steps.length === 0)) row = await runNext(executor);
    if (row) break;
  }
  await Promise.all(
    pool.map(async (executor) => {
      while (await runNext(executor));
    }),
  );
  return reportOf(rows.length, ended);
}
