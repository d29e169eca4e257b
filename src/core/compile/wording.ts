// The goal's words and the run's values, and how texts on the screen relate to them.
import { wordsOf } from "../locate/similarity.js";
import type { Values } from "../params.js";
import { fixedTextOf, hasWholeWords, literal, placeholdersFor, rewrite, templateOf } from "../template.js";

/** Words by which a goal asks for a choice, and does not name its result. */
const JUDGEMENT =
  /^(first|second|third|fourth|fifth|last|top|bottom|next|previous|most|least|best|worst|any|random|recent|(max|min)imum|\p{L}+iest|\d+(st|nd|rd|th)|(old|new|lat|earli|cheap|high|low|big|small|larg|long|short|near|clos|fast|slow|soon|great|few|young|quick)(est|er)|(dear|light|full|strong|weak|furth|farth|deep|wid|tall)est)$/u;
/** Fixed phrases that have such a word, and ask for no choice. */
const NO_JUDGEMENT = /\b(lower[ -]case|(first|last) names?)\b/gi;
/** Words by which what is to be done depends on what is found. "If needed" and its like change nothing. */
const CONDITION =
  /\b(unless|otherwise|depending|if(?! (needed|necessary|required|asked|prompted|any|available|it is not empty)\b))\b/i;
/** Sentences whose conditions shape an answer, and no action: "Return true if it is paid", "What is due if I cancel?" */
const ABOUT_THE_ANSWER = /^\s*(?:(?:return|answer)\b.*\b(?:true|false|null) if\b|(?:how|what|which|who)\b.*\?)/is;
const MIN_STEM_LENGTH = 4;

export class Wording {
  /** The parameters, and the outputs that have been read so far. */
  readonly values: Values;
  /** Those of the values that name a record, as opposed to those that were only typed. */
  readonly naming: Values;
  /** Whether the goal asks for a choice such as "the oldest". */
  readonly asksForJudgement: boolean;
  /** Whether it speaks of every item of something. */
  readonly asksForAll: boolean;
  /** Whether it asks for the opposite of a state, whichever that is today. */
  readonly asksToToggle: boolean;
  /** The goal's own words, without its slots. */
  readonly fixedText: string;
  /** A template. */
  readonly goal: string;
  readonly #words: string[];
  readonly #secrets: string[];

  constructor(goal: string, values: Values, secrets: string[], naming: Values = values) {
    this.goal = goal;
    this.values = values;
    this.naming = naming;
    this.#secrets = secrets;
    this.fixedText = fixedTextOf(goal, "\n");
    this.#words = wordsOf(this.fixedText);
    this.asksForJudgement = isJudging(this.fixedText);
    this.asksToToggle = /\b(toggle|flip|invert)\b/i.test(this.fixedText) && !/\b(on|off)\b/i.test(this.fixedText);
    this.asksForAll = this.#words.some((word) => /^(each|every(one|body|thing)?|all)$/.test(word));
  }

  /** The same goal with further values, or with another idea of which name a record. */
  with(values: Values, naming: Values): Wording {
    return new Wording(this.goal, { ...values, ...this.values }, this.#secrets, naming);
  }

  /** Whether the goal's own words have this text, to the letter. */
  quotes(text: string): boolean {
    return hasWholeWords(this.fixedText, text);
  }

  /** Whether the goal's own words have every word of this text, give or take case and endings. */
  mentions(text: string): boolean {
    const words = wordsOf(text);
    return (
      this.quotes(text) || (words.length > 0 && words.every((word) => this.#words.some((own) => isSameWord(word, own))))
    );
  }

  /** The template for a text that the doer typed. */
  typed(text: string): string {
    const values = { ...this.values, ...placeholdersFor(this.#secrets) };
    const guess = templateOf(text, values);
    if (Object.values(values).includes(text)) return guess;
    // A goal that spells the text out says which of its words are values, however short they are.
    return [templateOf(text, values, 1), literal(text)].find((each) => this.goal.includes(each)) ?? guess;
  }

  /** The template for a text on the screen, with slots for the given values. A masked secret matches anything. */
  shown(text: string, values: Values = this.values): string {
    const template = templateOf(text, { ...values, ...placeholdersFor(this.#secrets) });
    return rewrite(template, { slot: (name) => `{${this.#secrets.includes(name) ? "*" : name}}` });
  }
}

/** What is in quotes is a text to enter, and no part of the request. */
export function hasCondition(goal: string): boolean {
  const unquoted = fixedTextOf(goal, " ").replace(/"[^"]*"|“[^”]*”/g, " ");
  return unquoted
    .split(/(?<=[.?!;])\s/)
    .some((sentence) => CONDITION.test(sentence) && !ABOUT_THE_ANSWER.test(sentence));
}

export function isJudging(text: string): boolean {
  return wordsOf(text.replace(NO_JUDGEMENT, "")).some((word) => JUDGEMENT.test(word));
}

function isSameWord(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return (
    a === b ||
    (short.length >= MIN_STEM_LENGTH && !/\d/.test(long) && long.length - short.length <= 2 && long.startsWith(short))
  );
}
