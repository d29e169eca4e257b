// Counting runs.
import { type Comparison, compare } from "../statistics/compare.js";
import { sum } from "../statistics/sum.js";
import { OUTCOMES, type Outcome, type RunRecord } from "./record.js";

export interface Score extends Record<Outcome, number> {
  runs: number;
  /** The share that is right, of all but the excluded. Null if that leaves none. */
  accuracy: number | null;
  modelCalls: number;
  tokens: number;
  ms: number;
}

export interface ArmSummary {
  all: Score;
  clean: Score;
  perturbed: Score;
  byCategory: Record<string, Score>;
  byProfile: Record<string, Score>;
  byTask: Record<string, Score>;
  bySeed: Record<string, Score>;
}

/** What `summary.json` holds. */
export interface Summary {
  planned: number;
  /** Those that a batch which was stopped has yet to do. */
  pending: number;
  /** Those whose results were already in the folder. */
  resumed: number;
  arms: Record<string, ArmSummary>;
  comparisons: Comparison[];
  runs: RunRecord[];
}

export function summarize(
  runs: RunRecord[],
  { planned, resumed }: Pick<Summary, "planned" | "resumed">,
  pairs: readonly (readonly [string, string])[],
): Summary {
  const comparisons = pairs.map(([arm, baseline]) => compare(runs, arm, baseline));
  return {
    planned,
    pending: planned - runs.length,
    resumed,
    arms: mapGroups(runs, "arm", summarizeArm),
    comparisons,
    runs,
  };
}

function summarizeArm(runs: RunRecord[]): ArmSummary {
  return {
    all: scoreOf(runs),
    clean: scoreOf(runs.filter(isClean)),
    perturbed: scoreOf(runs.filter((run) => !isClean(run))),
    byCategory: mapGroups(runs, "category", scoreOf),
    byProfile: mapGroups(runs, "profile", scoreOf),
    byTask: mapGroups(runs, "task", scoreOf),
    bySeed: mapGroups(runs, "seed", scoreOf),
  };
}

export function isClean({ category }: RunRecord): boolean {
  return category === "clean";
}

export function scoreOf(runs: readonly RunRecord[]): Score {
  const counts = OUTCOMES.map((outcome) => [outcome, runs.filter((run) => run.outcome === outcome).length]);
  const outcomes = Object.fromEntries(counts) as Record<Outcome, number>;
  const measured = runs.length - outcomes.excluded;
  const total = (key: "modelCalls" | "tokens" | "ms"): number => sum(runs, (run) => run[key]);
  return {
    runs: runs.length,
    ...outcomes,
    accuracy: measured > 0 ? outcomes.right / measured : null,
    modelCalls: total("modelCalls"),
    tokens: total("tokens"),
    ms: total("ms"),
  };
}

export function mapGroups<Item, Value>(
  items: readonly Item[],
  key: keyof Item,
  valueOfGroup: (group: Item[]) => Value,
): Record<string, Value> {
  const groups = Map.groupBy(items, (item) => String(item[key]));
  return Object.fromEntries(groups.entries().map(([name, group]) => [name, valueOfGroup(group)]));
}
