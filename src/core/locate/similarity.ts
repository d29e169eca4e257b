// Recognising a target after a redesign. Similarity never chooses a record, and it abstains when in doubt.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { essence, fill, slotsOf, squash } from "../template.js";
import { nameOf } from "./labels.js";
import { inRecord, placeMatcher } from "./locate.js";
import { FIELDS, TEXT_FIELDS } from "./roles.js";
import type { Tree } from "./tree.js";

/** How much each kind of agreement counts when candidates are ranked. */
const WEIGHTS = { words: 4, hint: 3, role: 2, kinRole: 1, record: 2 };

/** Attributes that developers choose and seldom change. */
export const STABLE_ATTRIBUTES: readonly string[] = ["data-testid", "name", "id", "href"];

const KIN: readonly ReadonlySet<string>[] = [
  new Set(["button", "link", "menuitem", "tab"]),
  TEXT_FIELDS,
  new Set(["checkbox", "switch"]),
];

/** A new label with one of these words, which the old one lacked, may mean the opposite. */
const REVERSING =
  /\b(not?|never|don['’]t|without|delete|remove|discard|cancel|clear|reset|disable|stop|reject|all|un\p{L}+)\b/giu;

/** The one element that is plainly the target under a new look, if there is one. */
export function recognise(tree: Tree, target: Target, values: Values, isCommit: boolean): ScreenElement | undefined {
  const label = target.name || target.label;
  if (label === undefined) return undefined;
  const old = fill(label, values);
  const isData = slotsOf(label).length > 0;
  const isWithin = placeMatcher(tree, target, values);

  const candidates = tree.screen.elements.filter((element) => {
    if (!isKin(element.role, target.role) || !isWithin(element)) return false;
    const name = nameOf(tree, element);
    const hints = agreement(element, target);
    if (isData ? squash(name) === squash(old) : plain(name) === plain(old)) {
      return hints > 0 || (!isData && !target.attributes && (element.role === target.role || !isCommit));
    }
    return hints > 0 && !isData && !isCommit && element.role === target.role && keepsMeaning(element, old, name);
  });
  const [only, ...others] = inRecord(tree, candidates, target, values);
  return others.length === 0 ? only : undefined;
}

/** The elements most like the target, best first: for errors, and for a model to choose among. */
export function nearest(tree: Tree, target: Target, values: Values, count: number): ScreenElement[] {
  const words = wordsOf(fill(target.name || target.label || "", values));
  const kin = tree.screen.elements.filter(({ role }) => isKin(role, target.role));
  const inTheRecord = new Set(target.record ? inRecord(tree, kin, target, values) : []);
  const score = (element: ScreenElement): number => {
    const own = wordsOf(nameOf(tree, element));
    const shared = own.filter((word) => words.includes(word)).length / Math.max(1, own.length, words.length);
    return (
      WEIGHTS.words * shared +
      (agreement(element, target) > 0 ? WEIGHTS.hint : 0) +
      (element.role === target.role ? WEIGHTS.role : WEIGHTS.kinRole) +
      (inTheRecord.has(element) ? WEIGHTS.record : 0)
    );
  };
  return kin
    .map((element) => ({ element, score: score(element) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ element }) => element);
}

/** How many hints the element shares with the target; none if it is plainly another field. */
function agreement({ attributes = {} }: ScreenElement, { hints = {} }: Target): number {
  const differs = (key: string): boolean => key in hints && key in attributes && hints[key] !== attributes[key];
  if (["data-testid", "name", "href"].some(differs)) return 0;
  return Object.entries(hints).filter(([key, value]) => attributes[key] === value).length;
}

export function keepsMeaning({ role }: ScreenElement, old: string, name: string): boolean {
  // "Annual report 2019" is not "Annual report", though "Note (optional)" is still the note.
  const isNarrower = !FIELDS.has(role) && essence(name).includes(essence(old));
  return !isNarrower && reversalsIn(old) === reversalsIn(name);
}

export function reversalsIn(text: string): string {
  return [...text.toLowerCase().matchAll(REVERSING)].join();
}

function isKin(a: string, b: string): boolean {
  return a === b || KIN.some((family) => family.has(a) && family.has(b));
}

function plain(label: string): string {
  return squash(label)
    .toLowerCase()
    .replace(/[\s:*.…]+$/, "");
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
