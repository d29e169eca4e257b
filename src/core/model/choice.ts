// Asking a model that writes nothing, and only scores the options that it is offered.
import type { Tokens } from "./usage.js";

export interface Choice {
  instructions: string;
  /** The screen as text, with secrets masked. */
  screen: string;
  /** A PNG with secrets covered, for a model that sees pictures. */
  picture?: Uint8Array;
  options: string[];
}

/** A probability for each option, in order. */
export interface Scores {
  scores: number[];
  tokens?: Tokens;
}

/** Options are lettered from A to Z. */
export const MAX_OPTIONS = 26;
const DECLINE = "None of these";
/** How many times as likely as the next option a winner must be. */
const LEAD = 2;

/**
 * The index of the option that clearly wins. Gives nothing if the model declines or is in doubt. Too many options are
 * asked in heats, whose best two meet in the next round, so that a close second is never lost.
 */
export async function choose(
  options: string[],
  score: (options: string[]) => Promise<number[]>,
): Promise<number | undefined> {
  const rank = async (indexes: number[]): Promise<{ index?: number; score: number }[]> => {
    const scores = await score([...indexes.map((index) => options[index] as string), DECLINE]);
    return scores.map((each, at) => ({ index: indexes[at], score: each })).sort((a, b) => b.score - a.score);
  };
  let field = [...options.keys()];
  while (field.length >= MAX_OPTIONS) {
    const size = Math.ceil(field.length / Math.ceil(field.length / (MAX_OPTIONS - 1)));
    const next: number[] = [];
    for (let from = 0; from < field.length; from += size) {
      const ranked = await rank(field.slice(from, from + size));
      next.push(...ranked.flatMap(({ index }) => index ?? []).slice(0, 2));
    }
    field = next.sort((a, b) => a - b);
  }
  const [best, second] = await rank(field);
  return best && best.score >= LEAD * (second?.score ?? 0) ? best.index : undefined;
}
