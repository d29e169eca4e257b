import * as z from "zod";
import { check } from "../../core/options.js";

const count = z.int().min(0).max(10_000_000);

/** The exact two-sided p-value: the chance of a split this uneven if wins and losses were equally likely. */
export function signTest(wins: number, losses: number): number {
  check(z.object({ wins: count, losses: count }), { wins, losses }, "counts for signTest");
  if (Math.abs(wins - losses) <= 1) return 1;
  const total = wins + losses;
  // In logarithms, since 2 ** -total is 0 from about a thousand pairs.
  let logChance = -total * Math.LN2;
  let tail = Math.exp(logChance);
  for (let few = 1; few <= Math.min(wins, losses); few++) {
    logChance += Math.log((total - few + 1) / few);
    tail += Math.exp(logChance);
  }
  return 2 * tail;
}
