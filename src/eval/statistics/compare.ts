// Two arms, paired by task.
import type { RunRecord } from "../batch/record.js";
import { bootstrap, type Estimate } from "./bootstrap.js";
import { signTest } from "./sign-test.js";
import { sum } from "./sum.js";

export interface Accuracies {
  arm: number;
  baseline: number;
  /** The arm's, less the baseline's. */
  difference: Estimate;
}

export interface Comparison {
  arm: string;
  baseline: string;
  /** Those that have a pair of runs, and how many pairs there are. */
  tasks: number;
  pairs: number;
  /** The share of tasks that are right in more than half of their runs. Null with no pairs. */
  majority: Accuracies | null;
  /** The share of runs that are right. */
  pooled: Accuracies | null;
  /** Tasks, by majority. */
  wins: number;
  losses: number;
  ties: number;
  /** Tasks that are right in exactly half of either arm's runs, which is no majority. They are counted above too. */
  split: number;
  /** The sign test's, on wins and losses. */
  p: number;
  /** The runs that are in no pair, by cause: an exclusion's code, or "unpaired" where the other arm has no such run. */
  exclusions: Record<string, number>;
}

export type Compared = Pick<RunRecord, "arm" | "task" | "outcome"> &
  Partial<Pick<RunRecord, "profile" | "seed" | "family" | "cluster" | "error">>;

/** Runs pair up if they have the same task, profile and seed. A run that ended in an error is not right. */
export function compare(runs: readonly Compared[], arm: string, baseline: string): Comparison {
  const { pairs, exclusions } = pairUp(runs, arm, baseline);
  const tasks = [...Map.groupBy(pairs, ({ run }) => run.task).values()].map((group) => {
    const { run } = group[0] as Pair;
    const [ours, theirs] = [sum(group, (pair) => pair.ours), sum(group, (pair) => pair.theirs)];
    const half = group.length / 2;
    return { run, ours: Number(ours > half), theirs: Number(theirs > half), isSplit: ours === half || theirs === half };
  });
  const wins = tasks.filter(({ ours, theirs }) => ours > theirs).length;
  const losses = tasks.filter(({ ours, theirs }) => ours < theirs).length;
  return {
    arm,
    baseline,
    tasks: tasks.length,
    pairs: pairs.length,
    majority: accuraciesOf(tasks),
    pooled: accuraciesOf(pairs),
    wins,
    losses,
    ties: tasks.length - wins - losses,
    split: tasks.filter(({ isSplit }) => isSplit).length,
    p: signTest(wins, losses),
    exclusions,
  };
}

/** 1 for right, and 0 for anything else. */
interface Pair {
  run: Compared;
  ours: number;
  theirs: number;
}

function pairUp(
  runs: readonly Compared[],
  arm: string,
  baseline: string,
): Pick<Comparison, "exclusions"> & { pairs: Pair[] } {
  const pairs: Pair[] = [];
  const exclusions = new Map<string, number>();
  const cells = Map.groupBy(runs, ({ task, profile, seed }) => JSON.stringify([task, profile, seed]));
  // In a fixed order, so that the bootstrap does not depend on that of the runs.
  for (const key of [...cells.keys()].sort()) {
    const [ours = [], theirs = []] = [arm, baseline].map((name) => cells.get(key)?.filter((run) => run.arm === name));
    for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
      const [run, other] = [ours[index], theirs[index]];
      const excluded = [run, other].find((each) => each?.outcome === "excluded");
      if (run && other && !excluded) {
        pairs.push({ run, ours: Number(run.outcome === "right"), theirs: Number(other.outcome === "right") });
      } else {
        const cause = excluded ? (excluded.error?.code ?? "excluded") : "unpaired";
        exclusions.set(cause, (exclusions.get(cause) ?? 0) + (run && other ? 2 : 1));
      }
    }
  }
  return { pairs, exclusions: Object.fromEntries(exclusions) };
}

function accuraciesOf(pairs: Pair[]): Accuracies | null {
  if (pairs.length === 0) return null;
  const differences = pairs.map(({ run, ours, theirs }) => ({
    value: ours - theirs,
    cluster: run.cluster ?? run.task,
    stratum: run.family,
  }));
  return {
    arm: sum(pairs, ({ ours }) => ours) / pairs.length,
    baseline: sum(pairs, ({ theirs }) => theirs) / pairs.length,
    difference: bootstrap(differences),
  };
}
