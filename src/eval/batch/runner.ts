// Arms × tasks × profiles × seeds, over several sandboxes at once.
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import { check, DEFAULT_BUDGET, functionSchema } from "../../core/options.js";
import type { Perturbation } from "../../core/perturbation.js";
import { analyze } from "../analysis/analysis.js";
import { markdownReport } from "../analysis/markdown.js";
import { htmlReport } from "../analysis/page.js";
import type { Arm } from "./arm.js";
import { BatchFolder } from "./folder.js";
import { type PlanOptions, perturbationsOf, plan, planShape } from "./plan.js";
import type { PlannedRun, RunRecord } from "./record.js";
import { type Sandbox, Worker } from "./sandbox.js";
import { type Summary, summarize } from "./summary.js";
import { runTrial } from "./trial.js";

export interface Batch<Box extends Sandbox = Sandbox> extends PlanOptions {
  /** Where it writes. Given the same folder again, it does only the runs that have no result yet. */
  folder: string;
  /** Opens the copy of the app for a worker, counted from 0. The batch closes it, and reopens one that breaks. */
  sandbox(worker: number): Box | Promise<Box>;
  /** By name. Each ends before the next begins, so a later arm may use what an earlier one learned. */
  arms: Record<string, Arm<Box>>;
  /** The pairs of arms to compare. Default: each against the first. */
  compare?: readonly (readonly [arm: string, baseline: string])[];
  /** Called before any sandbox is opened, at every sitting. */
  prepare?(batch: Batch<Box>): Promise<void>;
  /** How many runs go at once. Default: 1. */
  workers?: number;
  /** The longest that one run may take. Default: 15 minutes. */
  timeoutMs?: number;
  /** Called as each run ends. `done` includes those of earlier sittings. */
  onProgress?(progress: { done: number; total: number; run: RunRecord }): void;
  /** Stops the batch, which still reports what it has. The runs under way are left for next time. */
  signal?: AbortSignal;
}

const batchSchema = z
  .strictObject({
    ...planShape,
    folder: z.string().min(1),
    sandbox: functionSchema,
    arms: z.record(z.string().min(1), functionSchema).refine((arms) => Object.keys(arms).length > 0, "expected an arm"),
    compare: z.array(z.tuple([z.string(), z.string()])).optional(),
    prepare: functionSchema.optional(),
    workers: z.int().min(1).max(256).optional(),
    timeoutMs: z.int32().min(1).optional(),
    onProgress: functionSchema.optional(),
    signal: z.instanceof(AbortSignal).optional(),
  })
  .refine(
    ({ arms, compare = [] }) => compare.flat().every((name) => Object.hasOwn(arms, name)),
    "expected compare to name only arms",
  );

export async function runBatch<Box extends Sandbox>(batch: Batch<Box>): Promise<Summary> {
  check(batchSchema, batch, "batch");
  const folder = new BatchFolder(batch.folder);
  await batch.prepare?.(batch);
  await using open = new AsyncDisposableStack();
  const hire = (index: number): Worker<Box> => open.use(new Worker(() => batch.sandbox(index)));
  const workers = Array.from({ length: batch.workers ?? 1 }, (_, index) => hire(index));
  const runs = await planOf(batch, workers[0] as Worker<Box>);
  folder.announce(runs);

  const results = new Map<string, RunRecord>();
  for (const result of runs.map((run) => folder.resultOf(run))) {
    if (result && result.outcome !== "error") results.set(result.id, result);
  }
  const counts = { planned: runs.length, resumed: results.size };
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(batch.signal ? [batch.signal] : [])]);

  async function work(worker: Worker<Box>, waiting: PlannedRun[]): Promise<void> {
    for (let next = waiting.shift(); next && !signal.aborted; next = waiting.shift()) {
      const run = await perform({ ...batch, signal }, worker, next, folder.pathOf("runs", next.id));
      if (signal.aborted) return;
      folder.keep(run);
      results.set(run.id, run);
      batch.onProgress?.({ done: results.size, total: runs.length, run });
    }
  }

  const arms = Object.keys(batch.arms);
  for (const arm of arms) {
    const waiting = runs.filter((run) => run.arm === arm && !results.has(run.id));
    await Promise.all(workers.map((worker) => work(worker, waiting).catch((error) => failure.abort(error))));
  }
  const summary = summarize(
    runs.flatMap(({ id }) => results.get(id) ?? []),
    counts,
    batch.compare ?? arms.slice(1).map((arm) => [arm, arms[0] as string]),
  );
  report(folder, summary);
  failure.signal.throwIfAborted();
  return summary;
}

/** Does one run of the manifest again. It writes under `repeats/`, and leaves the batch's results as they are. */
export async function repeatRun<Box extends Sandbox>(batch: Batch<Box>, id: string): Promise<RunRecord> {
  check(batchSchema, batch, "batch");
  await using worker = new Worker(() => batch.sandbox(0));
  const run = (await planOf(batch, worker)).find((each) => each.id === id);
  if (!run) {
    const advice = "Take an id from manifest.jsonl, and give the options that the batch was run with.";
    throw new PreactError("invalid_option", `This batch has no run ${id}. ${advice}`);
  }
  return await perform(batch, worker, run, new BatchFolder(batch.folder).pathOf("repeats", run.id));
}

function report(folder: BatchFolder, summary: Summary): void {
  const analysis = analyze(summary.runs);
  folder.write("summary.json", summary);
  folder.write("analysis/runs.json", analysis.runs);
  folder.write("analysis/tasks.json", analysis.tasks);
  folder.write("analysis/report.md", markdownReport(summary, analysis));
  folder.write("analysis/report.html", htmlReport(summary, analysis));
}

async function planOf<Box extends Sandbox>(batch: Batch<Box>, worker: Worker<Box>): Promise<PlannedRun[]> {
  return plan((await worker.sandbox()).tasks, Object.keys(batch.arms), batch);
}

async function perform<Box extends Sandbox>(
  batch: Batch<Box>,
  worker: Worker<Box>,
  run: PlannedRun,
  folder: string,
): Promise<RunRecord> {
  const sandbox = await worker.sandbox();
  const { timeoutMs = DEFAULT_BUDGET.ms } = batch;
  const late = new AbortController();
  const message = `The run has used its ${timeoutMs} ms. Raise timeoutMs if the task needs more.`;
  using _timer = setTimeout(() => late.abort(new PreactError("budget_spent", message)), timeoutMs);
  const record = await runTrial(run, {
    sandbox,
    folder,
    batchFolder: batch.folder,
    arm: batch.arms[run.arm] as Arm<Box>,
    perturbation: perturbationsOf(batch).get(run.profile) as Perturbation,
    signal: AbortSignal.any([late.signal, ...(batch.signal ? [batch.signal] : [])]),
  });
  // An arm that ran out of time may still be at work in it.
  if (late.signal.aborted || record.outcome === "error") await worker[Symbol.asyncDispose]();
  return record;
}
