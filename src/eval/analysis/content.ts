// What the report says, whatever it is written in.
import { fill } from "../../core/template.js";
import { type ArmSummary, mapGroups, type Score, type Summary, scoreOf } from "../batch/summary.js";
import type { Accuracies } from "../statistics/compare.js";
import type { Analysis, RunAnalysis } from "./analysis.js";
import { REASONS, type Reason } from "./reasons.js";

/** A score is drawn as a bar, and a difference as an interval, where there can be pictures. */
export type Cell = string | number | { score: Score } | { difference: Accuracies["difference"] };

export interface Section {
  title: string;
  note?: string;
  head: string[];
  rows: Cell[][];
}

const FEW_CLUSTERS = 30;

export function percent(share: number | null): string {
  return share === null ? "n/a" : `${(100 * share).toFixed(1)}%`;
}

function points(share: number): string {
  const size = Math.abs(100 * share).toFixed(1);
  return Number(size) === 0 ? size : `${share < 0 ? "−" : "+"}${size}`;
}

export function textOf(cell: Cell): string {
  if (typeof cell !== "object") return String(cell);
  if ("difference" in cell) {
    const { mean, low, high } = cell.difference;
    return `${points(mean)} (${points(low)} to ${points(high)})`;
  }
  const { accuracy, right, runs, excluded } = cell.score;
  return accuracy === null ? (runs > 0 ? "excluded" : "") : `${percent(accuracy)} (${right}/${runs - excluded})`;
}

export function headline({ runs, planned, pending }: Summary): string {
  const counts = (["arm", "task", "profile", "seed"] as const).map((key) =>
    counted(new Set(runs.map((run) => run[key])).size, key),
  );
  const unfinished = pending > 0 ? ` Unfinished: ${pending} of ${planned} runs are still to do.` : "";
  return `${counted(runs.length, "run")}: ${counts.join(", ")}.${unfinished}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function goalOf({ goal, params }: RunAnalysis): string {
  return fill(goal, params);
}

/** Those with nothing to say are left out. */
export function sectionsOf(summary: Summary, analysis: Analysis): Section[] {
  const breakdown = (title: string, key: "byCategory" | "byProfile" | "byTask" | "bySeed"): Section => {
    const arms = Object.values(summary.arms);
    const names = [...new Set(arms.flatMap((arm) => Object.keys(arm[key])))];
    const rowOf = (name: string): Cell[] => [name, ...arms.map((arm) => ({ score: arm[key][name] ?? scoreOf([]) }))];
    return {
      title: `By ${title.toLowerCase()}`,
      head: [title, ...Object.keys(summary.arms)],
      rows: names.length > 1 ? names.map(rowOf) : [],
    };
  };
  return [
    arms(summary),
    comparisons(summary),
    reasons(summary, analysis),
    exclusions(summary),
    breakdown("Category", "byCategory"),
    breakdown("Profile", "byProfile"),
    breakdown("Task", "byTask"),
    breakdown("Seed", "bySeed"),
  ].filter(({ rows }) => rows.length > 0);
}

function arms(summary: Pick<Summary, "arms">): Section {
  const isPerturbed = Object.values(summary.arms).some(({ clean, perturbed }) => clean.runs > 0 && perturbed.runs > 0);
  const rowOf = ([name, { all, clean, perturbed }]: [string, ArmSummary]): Cell[] => {
    const change =
      clean.accuracy === null || perturbed.accuracy === null
        ? "n/a"
        : (100 * (clean.accuracy - perturbed.accuracy)).toFixed(1);
    const each = (total: number): number => total / Math.max(1, all.runs - all.excluded);
    return [
      name,
      ...(isPerturbed ? [{ score: clean }, { score: perturbed }, change] : [{ score: all }]),
      all.failed,
      all.wrong,
      all.error,
      all.excluded,
      each(all.modelCalls).toFixed(1),
      Math.round(each(all.tokens)),
      each(all.ms / 1000).toFixed(1),
    ];
  };
  const accuracy = isPerturbed ? ["Clean", "Perturbed", "Points lost"] : ["Right"];
  return {
    title: "Arms",
    note: "Right means that the arm claimed success and ground truth agreed. Silently wrong is a false claim, or harm to other data. Calls, tokens and seconds are means for a run.",
    head: ["Arm", ...accuracy, "Failed", "Silently wrong", "Errors", "Excluded", "Model calls", "Tokens", "Seconds"],
    rows: Object.entries(summary.arms).map(rowOf),
  };
}

function comparisons(summary: Pick<Summary, "comparisons">): Section {
  const clusters = Math.min(...summary.comparisons.map(({ pooled }) => pooled?.difference.clusters ?? Infinity));
  const caution =
    clusters < FEW_CLUSTERS ? ` With only ${counted(clusters, "cluster")} of tasks, the intervals are too narrow.` : "";
  const cell = (accuracies: Accuracies | null): Cell => (accuracies ? { difference: accuracies.difference } : "n/a");
  return {
    title: "Comparisons",
    note: `The arm's accuracy less its baseline's, in points, with a 95% bootstrap interval. Pooled counts runs. Majority counts tasks that are right in most of their runs, as wins, losses, ties and the sign test's p do.${caution}`,
    head: ["Arm", "Baseline", "Pooled", "Majority", "Wins", "Losses", "Ties", "p", "Runs left out"],
    rows: summary.comparisons.map(({ arm, baseline, pooled, majority, wins, losses, ties, p, exclusions }) => [
      arm,
      baseline,
      cell(pooled),
      cell(majority),
      wins,
      losses,
      ties,
      p < 0.001 ? "<0.001" : p.toFixed(3),
      Object.entries(exclusions)
        .map(([cause, count]) => `${count} ${cause}`)
        .join(", ") || 0,
    ]),
  };
}

function reasons(summary: Summary, { runs }: Analysis): Section {
  const arms = Object.keys(summary.arms);
  const groups = [...Map.groupBy(runs, ({ reason }) => reason)].filter(
    (group): group is [Reason, RunAnalysis[]] => group[0] !== null,
  );
  return {
    title: "Why runs failed",
    head: ["Reason", "Meaning", ...arms],
    rows: groups
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([reason, group]) => [
        reason,
        REASONS[reason].meaning,
        ...arms.map((arm) => group.filter((run) => run.arm === arm).length),
      ]),
  };
}

function exclusions({ runs }: Summary): Section {
  const causes = runs.filter(({ outcome }) => outcome === "excluded").map(({ error }) => ({ cause: error?.message }));
  return {
    title: "Exclusions",
    note: "These runs could not be measured, and are in no accuracy.",
    head: ["Cause", "Runs"],
    rows: Object.entries(mapGroups(causes, "cause", (group) => group.length)),
  };
}
