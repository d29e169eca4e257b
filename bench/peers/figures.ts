// From single runs to medians and ratios.
import { median } from "../median.js";
import type { Name } from "./contenders/index.js";
import type { Verdict } from "./job.js";
import type { Outcome, Turn } from "./lane.js";
import { apps } from "./suites/apps.js";

export interface Run extends Turn, Outcome {
  suite: string;
  contender: Name;
}

/** The cases that a ratio is taken over. */
export const GROUPS = {
  Arena: ({ suite }) => suite === "arena",
  "Real apps": ({ suite }) => apps.some(({ name }) => name === suite),
  "1,000 elements": ({ name }) => name === "1,000 elements",
  "50,000 elements": ({ name }) => name === "50,000 elements",
} satisfies Record<string, (run: Run) => boolean>;

/** The median of the contender's right runs, or NaN. A wrong run is not a fast one. */
export function timeOf(runs: Run[], contender: Name): number {
  return median(runs.filter((run) => run.contender === contender && run.verdict === "right").map(({ ms }) => ms));
}

export function countOf(runs: Run[], contender: Name, verdict: Verdict): number {
  return runs.filter((run) => run.contender === contender && run.verdict === verdict).length;
}

/** The median over the cases of one's time as a share of the fastest rival's, where both were right. Or NaN. */
export function ratioOf(runs: Run[], contender: Name, rivals: Name[]): number {
  const ratios = Map.groupBy(runs, ({ name }) => name)
    .values()
    .map((each) => timeOf(each, contender) / Math.min(...rivals.map((rival) => timeOf(each, rival) || Infinity)));
  return median(ratios.filter((ratio) => ratio > 0).toArray());
}

export function byLatency(runs: Run[]): [latencyMs: number, runs: Run[]][] {
  return [...Map.groupBy(runs, ({ latencyMs }) => latencyMs)];
}
