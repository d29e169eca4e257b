// What a wait is looking for, as words. A row that lacks them cannot hold any of its targets, and need not be read.
import { factsOf } from "../../../core/locate/conditions.js";
import { DIALOGS, FIELDS, MESSAGES, RECORDS } from "../../../core/locate/roles.js";
import type { Probe } from "../../../core/locate/watch.js";
import type { Values } from "../../../core/params.js";
import type { Target } from "../../../core/skill.js";
import { targetOf } from "../../../core/step.js";
import { fill } from "../../../core/template.js";

/** For each target, a test of a row's markup and role. It may say yes in vain, and never no. */
export type Scope = ((markup: string, role: string) => boolean)[];

/** A row that has one of these is always read, since signs and fingerprints take in all of them. */
export const SINGULAR_ROLES: ReadonlySet<string> = new Set([
  ...FIELDS,
  ...DIALOGS,
  ...MESSAGES,
  "heading",
  "progressbar",
]);

const WILDCARD = /[\p{L}\p{N}]*\{[#*]\}[\p{L}\p{N}]*/gu;
const MAX_WORDS = 8;
const MAX_WORD_LENGTH = 40;

/** Nothing if the wait needs the whole page. */
export function scopeOf({ last, next, values, calm }: Probe): Scope | undefined {
  const facts = [...(last?.conditions ?? []), ...(next?.before ?? []), ...(next?.after ?? [])].flatMap(factsOf);
  if (calm === "all" || facts.some(({ is }) => is === "changed")) return undefined;
  const targets = [
    last?.own,
    next && targetOf(next),
    ...facts.map((fact) => ("target" in fact ? fact.target : undefined)),
  ];
  const distinct = new Map(targets.flatMap((each) => (each ? [[JSON.stringify(each), each] as const] : [])));
  // Cards without a role are counted out by the text around them, and all of that counts.
  if ([...distinct.values()].some(({ record }) => record && (record.depth || !RECORDS.has(record.role))))
    return undefined;
  return [...distinct.values()].map((target) => testFor(target, values));
}

function testFor({ role, name, record }: Target, values: Values): Scope[number] {
  const keys = record?.has.map(({ text }) => wordsIn(text, values)) ?? [];
  const named = wordsIn(name ?? "", values);
  const says = (markup: string, words: RegExp[]): boolean => words.every((word) => word.test(markup));
  const mayHold = (markup: string): boolean => !SINGULAR_ROLES.has(role) && says(markup, named);
  if (!record) return mayHold;
  const all = keys.flat();
  // A row of another kind may be inside the record, and then has only some of what that shows.
  return (markup, rowRole) =>
    rowRole === record.role
      ? says(markup, all) && says(markup, named)
      : mayHold(markup) || keys.some((words) => says(markup, words));
}

/** The longest first, as those are the rarest. A search may have highlighted part of one, so tags may split it. */
function wordsIn(template: string, values: Values): RegExp[] {
  const text = fill(template, values).replace(WILDCARD, " ").normalize().toLowerCase();
  const words = (text.match(/[\p{L}\p{N}]+/gu) ?? []).filter(({ length }) => length <= MAX_WORD_LENGTH);
  return words
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS)
    .map((word) => new RegExp(`(?<![a-z0-9])${[...word].join("(?:<[^>]*>)*")}(?![a-z0-9])`));
}
