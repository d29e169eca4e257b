// Runs the batch or experiment that a module exports.
import { join } from "node:path";
import { Presets, SingleBar } from "cli-progress";
import * as z from "zod";
import { check } from "../../../core/options.js";
import {
  type Batch,
  type Comparison,
  type ProfileName,
  repeatRun,
  runBatch,
  type Score,
  type Summary,
} from "../../../eval/index.js";
import type { Context } from "../context.js";
import { EXIT } from "../exit.js";
import { importDefault } from "../files.js";
import { table } from "../terminal.js";

interface EvalFlags extends Partial<Pick<Batch, "folder" | "tasks" | "seeds" | "sample" | "workers">> {
  profiles?: ProfileName[];
  repeat?: string;
}

const exportSchema = z.looseObject({}, "expected a default export, such as: export default { … } satisfies Batch");

export async function evaluate({ flags, terminal, signal }: Context<EvalFlags>, file: string): Promise<number> {
  const exported = check(exportSchema, await importDefault(file), `batch in ${file}`) as unknown as Batch;
  const { folder, tasks, profiles, seeds, sample, workers, repeat } = flags;
  const given = Object.entries({ folder, tasks, profiles, seeds, sample, workers }).filter(
    ([, value]) => value !== undefined,
  );
  const batch: Batch = { ...exported, ...Object.fromEntries(given), signal };

  if (repeat !== undefined) {
    const run = await repeatRun(batch, repeat);
    const why = run.error ? ` (${run.error.code}): ${run.error.message}` : "";
    terminal.result(run, `${run.outcome}${why}\nFiles: ${join(batch.folder, "repeats", run.id)}`);
    return signal.aborted ? EXIT.interrupted : run.outcome === "right" ? EXIT.ok : EXIT.failed;
  }

  const style = { stream: terminal.streams.stderr, format: "{bar} {value}/{total} | {eta_formatted} left" };
  const bar = new SingleBar(
    { ...style, linewrap: true, noTTYOutput: true, notTTYSchedule: 30_000 },
    Presets.shades_classic,
  );
  const onProgress: Batch["onProgress"] = (progress) => {
    if (bar.isActive) bar.update(progress.done);
    else bar.start(progress.total, progress.done);
    exported.onProgress?.(progress);
  };
  const summary = await runBatch({ ...batch, onProgress }).finally(() => bar.stop());
  terminal.result(summary, describe(summary, batch.folder));
  // A task that fails is a finding. Only a run that could not be judged is this command's failure.
  return summary.pending > 0
    ? EXIT.interrupted
    : summary.runs.some(({ outcome }) => outcome === "error")
      ? EXIT.failed
      : EXIT.ok;
}

function describe({ arms, comparisons, planned, pending, resumed }: Summary, folder: string): string {
  const cellsOf = ({ accuracy, right, failed, wrong, error, excluded }: Score): (string | number)[] => [
    accuracy === null ? "n/a" : `${points(accuracy)}%`,
    ...[right, failed, wrong, error, excluded],
  ];
  const lines = [
    table([
      ["Arm", "Accuracy", "Right", "Failed", "Silently wrong", "Errors", "Excluded"],
      ...Object.entries(arms).map(([name, { all }]) => [name, ...cellsOf(all)]),
    ]),
    ...comparisons.map(sentenceOf),
    resumed > 0 && `${resumed} of ${planned} results were already in the folder. A new --folder starts afresh.`,
    pending > 0 && `${pending} of ${planned} runs are still to do. The same command carries on.`,
    `Report: ${join(folder, "analysis", "report.html")}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function sentenceOf({ arm, baseline, pooled, wins, losses, ties, p }: Comparison): string | undefined {
  if (!pooled) return undefined;
  const { mean, low, high } = pooled.difference;
  const tasks = `tasks won ${wins}, lost ${losses}, tied ${ties} (p = ${p.toPrecision(2)})`;
  return `"${arm}" less "${baseline}": ${points(mean)} points (${points(low)} to ${points(high)}); ${tasks}`;
}

function points(share: number): string {
  return (100 * share).toFixed(1);
}
