// Every row of a file: here with `agent.runMany`, or by workers through the queue.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Presets, SingleBar } from "cli-progress";
import { PreactError } from "../../../core/errors.js";
import { reportOf } from "../../../core/many/report.js";
import { rowsOf } from "../../../core/many/rows.js";
import { isSecret } from "../../../core/secret.js";
import type { Agent, BatchResult, Executor, Progress, RowResult } from "../../../index.js";
import { mayCommit } from "../../tools/tool.js";
import type { Context } from "../context.js";
import { exitCodeOf, SETUP_FAULTS } from "../exit.js";
import type { Batch, BatchFlags } from "./plan.js";
import { checkRespelled } from "./respelled.js";
import { wasDoneEarlier, writeResults } from "./results.js";
import { checkNotStale } from "./stale.js";
import { summaryOf } from "./summary.js";

type OnProgress = (progress: Progress, row?: RowResult) => void;

const SAVE_EVERY_MS = 2000;
const QUEUE_POLL_MS = 500;

export async function runBatch(context: Context<BatchFlags>, batch: Batch): Promise<number> {
  const { terminal, flags } = context;
  const { sheet, resultsPath, options } = batch;
  const pool = flags.concurrency === undefined ? undefined : await context.browsers(flags.concurrency);
  const agent = await context.agent(pool && { executor: pool[0] });
  if (flags.key === undefined && (await onlyReads(agent, batch))) options.key = `reads-${randomUUID()}`;
  else {
    if (flags.key === undefined)
      await checkNotStale(agent.store, context.scope, options.key, rowsOf(batch.goal, batch.rows, options));
    await checkRespelled(agent.store, context.scope, batch);
  }
  const results = new Map<number, RowResult>();
  writeResults(resultsPath, sheet, results);

  const { stderr } = terminal.streams;
  const style = { stream: stderr, format: "{bar} {value}/{total} | {trouble} failed or uncertain | {eta}s left" };
  const bar = new SingleBar({ ...style, linewrap: true, etaBuffer: 30 }, Presets.shades_classic);
  let savedAt = performance.now();
  const onProgress: OnProgress = ({ total, pending, failed, uncertain }, row) => {
    bar.update(total - pending, { trouble: failed + uncertain });
    if (row) results.set(row.index, row);
    if (!row || performance.now() - savedAt < SAVE_EVERY_MS) return;
    savedAt = performance.now();
    writeResults(resultsPath, sheet, results);
  };
  bar.start(sheet.rows.length, 0, { trouble: 0 });
  const running =
    flags.queue === undefined ? here(context, batch, onProgress, agent, pool) : byWorkers(context, batch, onProgress);
  const report = await running.finally(() => bar.stop());

  const { rows, ...counts } = report;
  const earlier = rows.filter(wasDoneEarlier).length;
  const data = { ...counts, earlier, key: options.key, results: resultsPath, rows };
  terminal.result(data, summaryOf(report, earlier, batch));
  const code = exitCodeOf(context, rows, report.pending);
  try {
    writeResults(resultsPath, sheet, new Map(rows.map((row) => [row.index, row])));
  } catch (error) {
    const advice = "The same command writes it again, and repeats no row.";
    throw new PreactError("store_failed", `${(error as PreactError).message} ${advice}`);
  }
  return code;
}

/** Then there is nothing to do twice, and a stored result would be yesterday's value. */
async function onlyReads(agent: Agent, { goal, rows, options: { start, app, params } }: Batch): Promise<boolean> {
  const found = await agent.recall(goal, { start, app, params: { ...params, ...rows[0] } });
  const skill = found && (await agent.skills.get(found.skill.id, found.skill.version));
  return skill !== undefined && skill.outputs.length > 0 && !mayCommit(skill);
}

async function here(
  { signal, forced, terminal }: Context<BatchFlags>,
  batch: Batch,
  onProgress: OnProgress,
  agent: Agent,
  pool: readonly Executor[] | undefined,
): Promise<BatchResult> {
  const hopeless = new AbortController();
  signal.addEventListener("abort", () => terminal.say("\nEnding the rows under way. Ctrl-C again stops at once."));
  let hasReplayed = false;
  return agent.runMany(batch.goal, batch.rows, {
    ...batch.options,
    pool,
    signal: forced,
    drain: AbortSignal.any([signal, hopeless.signal]),
    onProgress(progress, row): void {
      hasReplayed ||= row.steps.length > 0;
      const code = row.error?.code;
      if (SETUP_FAULTS.has(code) || (code === "no_skill" && !hasReplayed)) hopeless.abort();
      onProgress(progress, row);
    },
  });
}

async function byWorkers(context: Context<BatchFlags>, batch: Batch, onProgress: OnProgress): Promise<BatchResult> {
  const { signal, flags, terminal } = context;
  const { key, idColumn, start, app, allow, verify, params: all = {} } = batch.options;
  if (verify) terminal.say("A verifier is not sent to workers. Each uses its own, or the skill's check.");
  const secrets = Object.keys(all).filter((name) => isSecret(all[name]));
  const params = Object.fromEntries(Object.entries(all).filter(([name]) => !secrets.includes(name)));
  const queue = await context.queue(flags.queue);
  await queue.send(batch.goal, batch.rows, { key, idColumn, start, app, allow, params, secrets });
  while (!signal.aborted) {
    const progress = await queue.progress(key);
    onProgress({ ...progress, total: Math.max(progress.pending, batch.rows.length) });
    if (progress.pending === 0) break;
    await sleep(QUEUE_POLL_MS);
  }
  if (signal.aborted) terminal.say("The rows stay in the queue, and the workers go on.");
  // The queue also has the rows of other files for this goal.
  const ended = new Map((await queue.results(key)).rows.map((row) => [row.key, row]));
  const own = rowsOf(batch.goal, batch.rows, batch.options).flatMap(({ key, index }) => {
    const row = ended.get(key);
    return row ? [{ ...row, index }] : [];
  });
  return reportOf(batch.rows.length, own);
}
