// Every text in a skill is a template. `{name}` is a parameter or an earlier output, `{#}` is any number, `{*}` is any
// text, and `{{` is a brace. Values go in once, so braces inside a value stay text. `{name|lower}` is a value that a rule
// makes from another: see rules.ts.
import type { Values } from "./params.js";

export type Part = { text: string } | { slot: string };

const MARKUP =
  /\{\{|\{([#*]|@[\w -]+\|date:[^{}]+|[\p{L}_][\p{L}\p{N}_-]*(?:\|(?:lower|upper|title|(?:date|number|time):[^{}]+))?)\}/gu;
const NUMBER = String.raw`\d+?(?:[.,:/-]\d+?)*?`;
const NUMBERS = /\d+(?:[.,:/-]\d+)*/g;
/** A shorter value found inside a longer text is more likely a coincidence. */
const MIN_EMBEDDED_LENGTH = 3;
const UNSQUASHED = /[^ -~]|^ | $| {2}/;
const MAX_RUN = 8000;

export function parseTemplate(template: string): Part[] {
  const parts: Part[] = [];
  let text = "";
  let from = 0;
  for (const { 0: markup, 1: slot, index } of template.matchAll(MARKUP)) {
    text += template.slice(from, index) + (slot ? "" : "{");
    from = index + markup.length;
    if (!slot) continue;
    if (text) parts.push({ text });
    parts.push({ slot });
    text = "";
  }
  text += template.slice(from);
  return text ? [...parts, { text }] : parts;
}

/** The names that a template refers to. That of a day which the goal's words give begins with `@`. */
export function slotsOf(template: string): string[] {
  return parseTemplate(template).flatMap((part) =>
    "slot" in part && !isWildcard(part.slot) ? part.slot.replace(/\|.*/s, "") : [],
  );
}

/** Joins what the functions make of each part. A part that has no function is written as it was. */
export function rewrite(
  template: string,
  { text = literal, slot = (name) => `{${name}}` }: Partial<Record<"text" | "slot", (part: string) => string>>,
): string {
  return parseTemplate(template)
    .map((part) => ("text" in part ? text(part.text) : slot(part.slot)))
    .join("");
}

/** Puts the values in. A slot without one, as a secret's is, stays as `{name}`. */
export function fill(template: string, values: Values): string {
  return rewrite(template, { text: String, slot: (name) => valueIn(values, name) ?? `{${name}}` });
}

/** The template that stands for exactly this text. */
export function literal(text: string): string {
  return text.replaceAll("{", "{{");
}

/** The template's own words, with `gap` in place of each slot. */
export function fixedTextOf(template: string, gap: string): string {
  return rewrite(template, { text: String, slot: () => gap });
}

/** Lets every number in a template's fixed words be any number. */
export function anyNumbers(template: string): string {
  return rewrite(template, { text: (text) => literal(text).replace(NUMBERS, "{#}") });
}

/** The reverse of `fill`: turns each value that the text holds, as whole words, into its slot. */
export function templateOf(text: string, values: Values, minLength: number = MIN_EMBEDDED_LENGTH): string {
  const found = Object.entries(values)
    .filter(([, value]) => value === text || value.trim().length >= minLength)
    .filter(([, value]) => value !== "" && text.includes(value))
    .sort(([, a], [, b]) => b.length - a.length);
  if (found.length === 0) return literal(text);
  if (found[0]?.[1] === text) return `{${found[0][0]}}`;
  const anyValue = new RegExp(`(${found.map(([, value]) => asWholeWords(value)).join("|")})`, "u");
  return text
    .split(anyValue)
    .map((piece, index) => (index % 2 ? `{${found.find(([, value]) => value === piece)?.[0]}}` : literal(piece)))
    .join("");
}

/** Values that leave each name's slot as it is, as a doer types a secret. */
export function placeholdersFor(names: string[]): Values {
  return Object.fromEntries(names.map((name) => [name, `{${name}}`]));
}

/** Whether the template is one value, and nothing else. */
export function isOneSlot(template: string): boolean {
  const [part, ...others] = parseTemplate(template);
  return others.length === 0 && part !== undefined && "slot" in part && !isWildcard(part.slot);
}

/** Whether `templateOf` would find the value in the text. */
export function mentionsValue(text: string, value: string): boolean {
  return templateOf(text, { value }) !== literal(text);
}

/** A test for texts that equal the filled template, give or take spacing. */
export function matcher(template: string, values: Values): (text: string) => boolean {
  const parts = parseTemplate(template);
  if (!parts.some((part) => "slot" in part && isWildcard(part.slot))) {
    const wanted = squash(fill(template, values));
    return (text) => text === wanted || squash(text) === wanted;
  }
  const pieces = [""];
  for (const part of parts) {
    if ("slot" in part && part.slot === "*") pieces.push("");
    else pieces.push(pieces.pop() + patternOf(part, values));
  }
  // Each piece between two `{*}` is taken where it first fits, and never tried elsewhere: that could take years.
  const [first, ...middle] = pieces.map((piece) => piece.replace(/ +/g, " "));
  const last = middle.length > 0 ? `.*${middle.pop()}` : "";
  const between = middle.map((piece, index) => `(?=(?<p${index}>.*?${piece}))\\k<p${index}>`).join("");
  const pattern = new RegExp(`^${`${first}${between}${last}`.trim()}$`, "su");
  return (text) => pattern.test(squash(text));
}

function patternOf(part: Part, values: Values): string {
  if ("text" in part) return escapeRegExp(part.text.normalize()).replace(/\s+/g, " ");
  return part.slot === "#" ? NUMBER : escapeRegExp(squash(fill(`{${part.slot}}`, values)));
}

/** One spelling for texts that look the same. */
export function squash(text: string): string {
  // Most texts on a screen are plain already, and a look squashes every one.
  return UNSQUASHED.test(text) ? text.normalize().replace(/\s+/g, " ").trim() : text;
}

/** Only the letters and digits, in lower case: for comparing texts that an app may have reformatted. */
export function essence(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function hasWholeWords(text: string, words: string): boolean {
  // Compiling the pattern takes a millisecond, and this is asked of every text of a page.
  return words.trim() !== "" && text.includes(words) && new RegExp(asWholeWords(words), "u").test(text);
}

/** A pattern for the text where it does not run into a neighbouring word or number. */
export function asWholeWords(text: string): string {
  // Scripts that are written without spaces have no word edges to respect.
  const letter = String.raw`(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])`;
  const before = new RegExp(`^${letter}`, "u").test(text) ? `(?<!${letter})` : "";
  const after = new RegExp(`${letter}$`, "u").test(text) ? `(?!${letter})` : "";
  const noDigitsBefore = /^\d/.test(text) ? String.raw`(?<!\d[.,])` : "";
  const noDigitsAfter = /\d$/.test(text) ? String.raw`(?![.,]\d)` : "";
  return before + noDigitsBefore + escapeRegExp(text) + after + noDigitsAfter;
}

export function escapeRegExp(text: string): string {
  // An engine refuses a run of over 32,767 plain characters, so a long text goes in pieces.
  const pieces = text.length > MAX_RUN ? (text.match(new RegExp(`.{1,${MAX_RUN}}`, "gsu")) ?? []) : [text];
  return pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("(?=)");
}

export function isWildcard(slot: string): boolean {
  return slot === "#" || slot === "*";
}

function valueIn(values: Values, name: string): string | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
