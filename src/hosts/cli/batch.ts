// Every row of a file: here with `agent.runMany`, or by workers through the queue.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { format, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Presets, SingleBar } from "cli-progress";
import { appOf } from "../../core/apps.js";
import { digest } from "../../core/digest.js";
import { PreactError } from "../../core/errors.js";
import { reportOf } from "../../core/many/report.js";
import { rowsOf } from "../../core/many/rows.js";
import { isSecret, plainValues } from "../../core/secret.js";
import { essence, slotsOf } from "../../core/template.js";
import type { Agent, BatchOptions, BatchResult, Executor, Params, Progress, RowResult } from "../../index.js";
import { asCommands } from "../tools/advice.js";
import type { TaskOptions } from "../tools/index.js";
import { mayCommit } from "../tools/tool.js";
import type { Context } from "./context.js";
import { exitCodeOf, oneLine, SETUP_FAULTS } from "./report.js";
import { checkRespelled } from "./respelled.js";
import { wasDoneEarlier, writeResults } from "./results.js";
import { checkNotStale } from "./reuse.js";
import { isJsonLines, readRows, type Sheet, type SheetOptions } from "./rows.js";

export interface BatchFlags extends SheetOptions {
  rows?: string;
  results?: string;
  key?: string;
  idColumn?: string;
  concurrency?: number;
  queue?: string;
}

export interface Batch {
  goal: string;
  sheet: Sheet;
  rows: Params[];
  options: TaskOptions & BatchOptions;
  resultsPath: string;
}

type OnProgress = (progress: Progress, row?: RowResult) => void;

const SAVE_EVERY_MS = 2000;
const QUEUE_POLL_MS = 500;
const MAX_FAILURES_SHOWN = 10;

/** Reads and checks all that can be checked without acting. */
export async function readBatch(
  { flags, terminal }: Context<BatchFlags>,
  goal: string,
  path: string,
  task: TaskOptions,
): Promise<Batch> {
  const { params = {}, start = "" } = task;
  const slots = [...new Set(slotsOf(goal))].filter((name) => !Object.hasOwn(params, name));
  if (slots.length === 0) {
    const advice = 'Name its columns in the goal, as in "Add customer {name}".';
    throw new PreactError("invalid_option", `The goal has no slot for ${path} to fill. ${advice}`);
  }
  const id = flags.idColumn;
  const idColumn = id && (slots.find((name) => essence(name) === essence(id)) ?? essence(id));
  const sheet = await readRows(path, [...new Set([...slots, ...(idColumn ? [idColumn] : [])])], flags);
  if (sheet.unused.length > 0) terminal.say(`Columns that fill no slot: ${oneLine(sheet.unused.join(", "))}`);

  // Nothing of the file: under another name, or with a row corrected or added, its other rows are still the same.
  const request = digest({ goal: essence(goal), app: appOf(start), values: plainValues(params) });
  const options = { ...task, key: flags.key ?? `rows-${request.slice(0, 12)}`, idColumn };
  const rows = sheet.rows.map(({ values }) => values);
  rowsOf(goal, rows, options);

  const ext = isJsonLines(path) ? ".results.jsonl" : ".results.csv";
  const resultsPath = flags.results ?? format({ ...parse(path), base: undefined, ext });
  const [input, output] = [path, resultsPath].map((each) => statSync(each, { throwIfNoEntry: false, bigint: true }));
  if (input?.ino === output?.ino && input?.dev === output?.dev)
    throw new PreactError("invalid_option", "--results would overwrite the rows. Name another file.");
  return { goal, sheet, rows, options, resultsPath };
}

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

function summaryOf(report: BatchResult, earlier: number, { sheet, resultsPath }: Batch): string {
  const { total, succeeded, failed, uncertain, pending, rows } = report;
  const failures = rows.filter(({ error }) => error);
  // The uncertain ones need a person most.
  const shown = failures.toSorted((a, b) => b.status.localeCompare(a.status)).slice(0, MAX_FAILURES_SHOWN);
  const unverified = rows.filter(({ status, verified }) => status === "succeeded" && !verified).length;
  const lines = [
    ...shown.map(
      ({ index, status, error }) =>
        `Line ${sheet.rows[index]?.line} ${status} (${error?.code}): ${oneLine(asCommands(error?.message ?? ""))}`,
    ),
    failures.length > shown.length && `And ${failures.length - shown.length} more.`,
    `${succeeded} of ${total} rows succeeded, ${failed} failed, ${uncertain} uncertain, ${pending} pending.`,
    earlier > 0 &&
      `${earlier} of them had been done by an earlier run, and were not repeated. To do them again, give a new --key.`,
    unverified > 0 && `${unverified} of them were not verified: only the skill's own conditions held.`,
    succeeded < total && "The same command carries on, and sends no commit twice.",
    `Results: ${resultsPath}`,
  ];
  return lines.filter(Boolean).join("\n");
}
