// Goals and phrasings as words, blind to letter case, spacing and the shape of quotes.
import type { Params } from "../params.js";
import { plainValues } from "../secret.js";
import { fill, isWildcard, parseTemplate } from "../template.js";

export interface Token {
  word: string;
  from: number;
  to: number;
  /** The part of the goal that the token is in, if that is a parameter which the host gave. */
  given?: { name: string };
}

/** A goal with its values filled in, and a memory of where they went. */
export interface Sentence {
  text: string;
  tokens: Token[];
}

export type PatternPart = { word: string; slot?: undefined } | { slot: string; word?: undefined };

// Scripts that are written without spaces go a character at a time.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const TOKEN = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+|\S`, "gu");
const COURTESY = /^(please|[.,?!。？！])$/;

export function sentenceOf(goal: string, params: Params): Sentence {
  const values = plainValues(params);
  const sentence: Sentence = { text: "", tokens: [] };
  for (const part of parseTemplate(goal)) {
    const text = "text" in part ? part.text : fill(`{${part.slot}}`, values);
    const given = "slot" in part && Object.hasOwn(params, part.slot) ? { name: part.slot } : undefined;
    const at = sentence.text.length;
    const tokens = tokenize(text, at);
    if (given && tokens.length === 0) tokens.push({ word: "", from: at, to: at });
    for (const token of tokens) sentence.tokens.push({ ...token, given });
    sentence.text += text;
  }
  return { ...sentence, tokens: trim(sentence.tokens, (token) => (token.given ? undefined : token.word)) };
}

export function patternOf(phrasing: string): PatternPart[] {
  const parts = parseTemplate(phrasing).flatMap((part): PatternPart[] => {
    // In a goal, "{*}" is only something that the host wrote. As a slot it would take any value, and use none.
    if ("slot" in part && !isWildcard(part.slot)) return [part];
    return tokenize("text" in part ? part.text : `{${part.slot}}`, 0).map(({ word }) => ({ word }));
  });
  return trim(parts, ({ word }) => word);
}

function tokenize(text: string, offset: number): Token[] {
  return [...text.matchAll(TOKEN)].map(({ 0: token, index }) => ({
    word: token
      .normalize()
      .toLowerCase()
      .replace(/[“”„«»]/, '"')
      .replace(/[‘’]/, "'"),
    from: offset + index,
    to: offset + index + token.length,
  }));
}

/** Drops what a request can lose and still be the same: "please" at either end, and its closing marks. */
function trim<T>(items: T[], wordOf: (item: T) => string | undefined): T[] {
  const matters = (item: T): boolean => !COURTESY.test(wordOf(item) ?? "");
  return items.slice(Math.max(0, items.findIndex(matters)), items.findLastIndex(matters) + 1);
}
