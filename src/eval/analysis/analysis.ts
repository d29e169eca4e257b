// Each failure's reason, and what the failures of one task have in common.
import type { RunRecord } from "../batch/record.js";
import { isClean, type Score, scoreOf } from "../batch/summary.js";
import { REASONS, type Reason, reasonFor } from "./reasons.js";

export interface RunAnalysis extends RunRecord {
  /** Null if the run is right or excluded. */
  reason: Reason | null;
  reasonFamily: string | null;
  /** For a failure: whether it was perturbed and its clean twin was right. Null if it has no twin. */
  perturbationSpecific: boolean | null;
}

export interface TaskAnalysis extends Score {
  arm: string;
  task: string;
  goal: string;
  pattern: "no_failure" | "same_reason" | "same_family" | "different_reasons";
  reasons: Reason[];
  /** Failures that are the profile's doing, and those that happen clean too. */
  perturbationSpecific: number;
  intrinsic: number;
}

export interface Analysis {
  runs: RunAnalysis[];
  tasks: TaskAnalysis[];
}

export function analyze(records: readonly RunRecord[]): Analysis {
  const twinKey = ({ arm, task, seed }: RunRecord): string => JSON.stringify([arm, task, seed]);
  const twins = new Map(records.filter(isClean).map((run) => [twinKey(run), run.outcome === "right"]));
  const runs = records.map((run): RunAnalysis => {
    const isTwinRight = twins.get(twinKey(run)) ?? null;
    const reason = reasonFor(run, isTwinRight === true);
    return {
      ...run,
      reason,
      reasonFamily: reason && REASONS[reason].family,
      perturbationSpecific: reason && isTwinRight,
    };
  });
  const groups = Map.groupBy(runs, ({ arm, task }) => JSON.stringify([arm, task]));
  return { runs, tasks: [...groups.values()].map(analyzeTask) };
}

function analyzeTask(runs: RunAnalysis[]): TaskAnalysis {
  const { arm, task, goal } = runs[0] as RunAnalysis;
  const reasons = [...new Set(runs.flatMap(({ reason }) => reason ?? []))];
  const families = new Set(reasons.map((reason) => REASONS[reason].family));
  const alike = reasons.length === 1 ? "same_reason" : families.size === 1 ? "same_family" : "different_reasons";
  const count = (isSpecific: boolean): number => runs.filter((run) => run.perturbationSpecific === isSpecific).length;
  return {
    arm,
    task,
    goal,
    ...scoreOf(runs),
    pattern: reasons.length === 0 ? "no_failure" : alike,
    reasons,
    perturbationSpecific: count(true),
    intrinsic: count(false),
  };
}
