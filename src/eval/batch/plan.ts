// Which runs a batch is made of.
import * as z from "zod";
import { digest } from "../../core/digest.js";
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import type { Perturbation } from "../../core/perturbation.js";
import { plainValues } from "../../core/secret.js";
import { type ProfileName, perturbationOf, profiles } from "../perturb/profiles.js";
import { seedOf } from "../statistics/random.js";
import type { PlannedRun } from "./record.js";
import { type EvalTask, isDistinct } from "./sandbox.js";

export interface PlanOptions {
  /** The ids of those to run. Default: all. */
  tasks?: readonly string[];
  /** "clean" is no perturbation. Default: it, and all 25. */
  profiles?: readonly (ProfileName | "clean" | Perturbation)[];
  /** How many of the profiles each task draws for each seed, besides "clean". Default: all. */
  sample?: number;
  /** Default: `[0]`. */
  seeds?: readonly number[];
}

const CLEAN = "clean";
const MAX_RUNS = 100_000;
const unperturbed: Perturbation & { category: string } = {
  name: CLEAN,
  category: CLEAN,
  wrap: (executor) => executor,
};

export const planShape = {
  tasks: z.array(z.string()).min(1).optional(),
  profiles: z.array(z.unknown()).min(1).optional(),
  sample: z.int().min(1).optional(),
  seeds: z.array(z.number()).min(1).refine(isDistinct, "expected no seed twice").optional(),
};

export function perturbationsOf(options: PlanOptions): Map<string, Perturbation> {
  const all = (options.profiles ?? [CLEAN, ...Object.values(profiles)]).map((each) =>
    each === CLEAN ? unperturbed : perturbationOf(each),
  );
  const names = all.map(({ name }) => name);
  check(z.array(z.string().min(1)).refine(isDistinct, "expected no name twice"), names, "profiles");
  return new Map(all.map((each) => [each.name, each]));
}

/** Every arm meets the same profiles with the same seeds, so that their runs pair up. */
export function plan(tasks: readonly EvalTask[], arms: string[], options: PlanOptions): PlannedRun[] {
  const { seeds = [0], sample = Infinity } = options;
  const ids = check(z.array(z.enum(tasks.map(({ id }) => id))).optional(), options.tasks, "tasks");
  const chosen = tasks.filter(({ id }) => ids?.includes(id) ?? true);
  const all = [...perturbationsOf(options).values()];
  const disturbing = all.filter((each) => each !== unperturbed);
  const count =
    arms.length * seeds.length * chosen.length * Math.min(all.length, all.length - disturbing.length + sample);
  if (count > MAX_RUNS)
    throw new PreactError("invalid_option", `That is ${count} runs, and a batch holds ${MAX_RUNS}. Split it by seed.`);

  const cells = seeds.flatMap((seed) =>
    chosen.flatMap(({ id: task, goal, params = {}, family = "all", cluster = task }) => {
      const lots = disturbing.map((each) => ({ each, lot: digest([task, seed, each.name]) }));
      const left = new Set(
        lots
          .sort((a, b) => (a.lot < b.lot ? -1 : 1))
          .slice(sample)
          .map(({ each }) => each),
      );
      return all
        .filter((each) => !left.has(each))
        .map(({ name: profile, category = "custom" }: Perturbation & { category?: string }) => ({
          task,
          goal,
          params: plainValues(params),
          family,
          cluster,
          profile,
          category,
          seed,
          profileSeed: seedOf([task, seed]),
        }));
    }),
  );
  return arms.flatMap((arm) => cells.map((cell) => ({ id: idOf({ arm, ...cell }), arm, ...cell })));
}

function idOf(run: Omit<PlannedRun, "id">): string {
  const words = [run.arm, run.task, run.profile, String(run.seed)].map((word) => word.slice(0, 40));
  return [...words, digest(run).slice(0, 8)].join("-").replace(/^\W|[^\w-]/g, "_");
}
