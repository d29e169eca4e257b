// Goals and phrasings as words, blind to letter case, spacing and the shape of quotes.
import type { Params } from "../params.js";
import { plainValues } from "../secret.js";
import { fill, isWildcard, parseTemplate } from "../template.js";
import { withoutCourtesies } from "./courtesy.js";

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
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** Zero-width spaces and direction marks, which come along with pasted text. */
const INVISIBLE = String.raw`\u200b\u200e\u200f\u2060`;
const TOKEN = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+|[^\s${INVISIBLE}]`, "gu");
const ASCII = /^[ -~]*$/;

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
  return { ...sentence, tokens: withoutCourtesies(sentence.tokens, (token) => (token.given ? undefined : token.word)) };
}

export function patternOf(phrasing: string): PatternPart[] {
  const parts = parseTemplate(phrasing).flatMap((part): PatternPart[] => {
    // In a goal, "{*}" is only something that the host wrote. As a slot it would take any value, and use none.
    if ("slot" in part && !isWildcard(part.slot)) return [part];
    return tokenize("text" in part ? part.text : `{${part.slot}}`, 0).map(({ word }) => ({ word }));
  });
  const pattern = withoutCourtesies(parts, ({ word }) => word);
  // A comma between two fixed words may be left out. One beside a slot or a figure marks where a value ends.
  const isWord = (at: number): boolean => /^\p{L}/u.test(pattern[at]?.word ?? "");
  return pattern.filter(({ word }, at) => !(word === "," && isWord(at - 1) && isWord(at + 1)));
}

/** Whether the token is a comma between two words, which a phrasing's fixed words pass over. */
export function isSpareComma(tokens: Token[], at: number): boolean {
  return tokens[at]?.word === "," && [at - 1, at + 1].every((beside) => /^\p{L}/u.test(tokens[beside]?.word ?? ""));
}

function tokenize(text: string, offset: number): Token[] {
  const isPlain = ASCII.test(text);
  return Array.from(text.matchAll(isPlain ? /[a-z\d]+|\S/gi : TOKEN), ({ 0: token, index }) => ({
    word: isPlain ? token.toLowerCase() : fold(token),
    from: offset + index,
    to: offset + index + token.length,
  }));
}

/** One spelling for each word and mark. */
function fold(token: string): string {
  return token
    .normalize(/^[\uff01-\uff5e]+$/.test(token) ? "NFKC" : "NFC")
    .toUpperCase() // Both ways, so that "ß" is "ss", and the Turkish forms of "i" are one.
    .toLowerCase()
    .replaceAll("i\u0307", "i")
    .replace(/[“”„«»「」『』]/, '"')
    .replace(/[‘’]/, "'")
    .replace(/[‐‑–—]/, "-")
    .replace(/[、،]/, ",")
    .replace(/[。।۔…]/, ".")
    .replace("؟", "?");
}
