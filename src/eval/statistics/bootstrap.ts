// A percentile bootstrap of a mean, by cluster within strata.
import * as z from "zod";
import { check } from "../../core/options.js";
import { seededRandom } from "./random.js";
import { sum } from "./sum.js";

export interface Observation {
  value: number;
  /** Those of one cluster are drawn together. Default: one of its own. */
  cluster?: string;
  /** Each replicate draws as many clusters from a stratum as it has. A cluster is in that of its first member. */
  stratum?: string;
}

export interface BootstrapOptions {
  /** Default: 10,000. */
  replicates?: number;
  /** Default: 0. */
  seed?: number;
}

/** The mean, and its 95% interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
  /** With few, the interval is too narrow. */
  clusters: number;
}

const observationsSchema = z
  .array(z.object({ value: z.number(), cluster: z.string().optional(), stratum: z.string().optional() }))
  .min(1);
const optionsSchema = z.strictObject({
  replicates: z.int().min(1).max(1_000_000).default(10_000),
  seed: z.number().default(0),
});

export function bootstrap(observations: readonly Observation[], options: BootstrapOptions = {}): Estimate {
  const all = check(observationsSchema, observations, "observations for bootstrap");
  const { replicates, seed } = check(optionsSchema, options, "options for bootstrap");
  const clusters = [...Map.groupBy(all, ({ cluster }, index) => cluster ?? index).values()].map((members) => ({
    stratum: members[0]?.stratum,
    total: sum(members, ({ value }) => value),
    size: members.length,
  }));
  const strata = [...Map.groupBy(clusters, ({ stratum }) => stratum).values()];
  const random = seededRandom(seed);

  function replicate(): number {
    let [total, size] = [0, 0];
    for (const stratum of strata) {
      for (const _ of stratum) {
        const drawn = stratum[Math.floor(random() * stratum.length)] as (typeof stratum)[number];
        total += drawn.total;
        size += drawn.size;
      }
    }
    return total / size;
  }

  const means = Float64Array.from({ length: replicates }, replicate).sort();
  const mean = sum(all, ({ value }) => value) / all.length;
  return { mean, low: quantile(means, 0.025), high: quantile(means, 0.975), clusters: clusters.length };
}

/** Interpolates between neighbours, as NumPy does by default. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)] as number, sorted[Math.ceil(place)] as number];
  return below + (above - below) * (place % 1);
}
