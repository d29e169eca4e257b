// Fits the ranking's weights: a softmax over each pair's candidates, by gradient descent.
import { type Likeness, WEIGHTS } from "../../src/core/locate/likeness.js";

/** The true candidate's likeness, and those of its rivals. */
export interface Contest {
  truth: Likeness;
  rivals: Likeness[];
}

const KEYS = Object.keys(WEIGHTS) as (keyof Likeness)[];
const ROUNDS = 200;
const RATE = 3;
/** Pulls each weight towards nought, so that none rests on one site. */
const SHRINKAGE = 2;
/** Some labels name another element. A pair whose label seems less likely than this counts for little. */
const DOUBT = 0.02;
const NEGLIGIBLE = 1e-4;
/** Only the rivals that are strongest under equal weights are trained against. */
const MAX_RIVALS = 40;

export function weightsFor(contests: Contest[]): Likeness {
  const vectorOf = (likeness: Likeness): number[] => KEYS.map((key) => likeness[key]);
  const fields = contests.map(({ truth, rivals }) => [
    vectorOf(truth),
    ...rivals
      .map(vectorOf)
      .sort((a, b) => sum(b) - sum(a))
      .slice(0, MAX_RIVALS),
  ]);
  let weights = KEYS.map(() => 0);
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = fields.map((field) => slopeOf(field, weights));
    weights = weights.map((weight, at) => {
      const pull = sum(slopes.map((slope) => slope[at] ?? 0)) - SHRINKAGE * weight;
      return weight + (RATE * pull) / fields.length;
    });
  }
  return Object.fromEntries(KEYS.map((key, at) => [key, Number(weights[at]?.toFixed(1))])) as Likeness;
}

/** The gradient of the log of the first candidate's probability, with DOUBT added to that. */
function slopeOf(field: number[][], weights: number[]): number[] {
  const odds = field.map((vector) => Math.exp(dot(vector, weights)));
  const total = sum(odds);
  const slope = [...(field[0] ?? [])];
  field.forEach((vector, index) => {
    const chance = (odds[index] ?? 0) / total;
    if (chance > NEGLIGIBLE) for (const [at, each] of vector.entries()) slope[at] = (slope[at] ?? 0) - chance * each;
  });
  const chance = (odds[0] ?? 0) / total;
  return slope.map((each) => (each * chance) / (chance + DOUBT));
}

function dot(a: number[], b: number[]): number {
  return a.reduce((all, each, at) => all + each * (b[at] ?? 0), 0);
}

function sum(numbers: number[]): number {
  return numbers.reduce((all, each) => all + each, 0);
}
