// Every way in which a goal's words fit a phrasing's.
import { isSpareComma, type PatternPart, type Sentence, type Token } from "./tokens.js";

/** The tokens that each slot of the pattern takes, in order. */
export type Reading = { slot: string; first: number; last: number }[];

/** A sentence with more readings than this is ambiguous whatever the rest may be. */
export const MAX_READINGS = 256;
export const QUOTED = /^(?:["“„«「]([^"“”„«»「」]*)["”“»」]|['‘]((?:[^'‘’]|\b['’]\b)*)['’])$/;

export function readingsOf(pattern: PatternPart[], tokens: Token[]): Reading[] {
  const readings: Reading[] = [];
  const deadEnds = new Set<number>();

  function extend(part: number, next: number, taken: Reading): void {
    const { word, slot } = pattern[part] ?? {};
    const place = part * (tokens.length + 1) + next;
    if (readings.length >= MAX_READINGS || deadEnds.has(place)) return;
    const before = readings.length;
    if (slot !== undefined) {
      for (const last of endsOfValue(tokens, next)) extend(part + 1, last + 1, [...taken, { slot, first: next, last }]);
    } else if (word !== undefined) {
      if (tokens[next]?.word === word) extend(part + 1, next + 1, taken);
      else if (pattern[part - 1]?.word && isSpareComma(tokens, next)) extend(part, next + 1, taken);
    } else if (next === tokens.length) {
      readings.push(taken);
    }
    if (readings.length > before) return;
    deadEnds.add(place);
    // A value that began later could only end in the same places.
    if (slot !== undefined) for (const later of endsOfValue(tokens, next)) deadEnds.add(place + later - next);
  }

  extend(0, 0, []);
  return readings;
}

/** Where a value that begins at `first` may end. A parameter that the host gave is taken whole and alone. */
function* endsOfValue(tokens: Token[], first: number): Generator<number> {
  const given = tokens[first]?.given;
  if (given && tokens[first - 1]?.given === given) return;
  for (let last = first; last < tokens.length && tokens[last]?.given === given; last++) {
    if (!given || tokens[last + 1]?.given !== given) yield last;
  }
}

export function textOf({ first, last }: Reading[number], { text, tokens }: Sentence): string {
  // The mark that begins ".env" was not a courtesy.
  const start = tokens[first]?.from ?? 0;
  const from = first === 0 && text[start - 1] === "." ? start - 1 : start;
  return text.slice(from, tokens[last]?.to);
}

export function tailOf({ text, tokens }: Sentence): string {
  return text.slice(tokens.at(-1)?.to).trimEnd();
}
