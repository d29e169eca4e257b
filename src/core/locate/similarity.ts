// Recognising a target after a redesign. Similarity never chooses a record, and it abstains when in doubt.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { essence, fill, slotsOf, squash } from "../template.js";
import { nameOf } from "./labels.js";
import { inRecord, placeMatcher } from "./locate.js";
import { FIELDS, TEXT_FIELDS } from "./roles.js";
import type { Tree } from "./tree.js";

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

/** How many stable attributes the element shares with the target; none if it is plainly another field. */
function agreement({ attributes = {} }: ScreenElement, { hints = {} }: Target): number {
  const differs = (key: string): boolean => key in hints && key in attributes && hints[key] !== attributes[key];
  if (["data-testid", "name", "href"].some(differs)) return 0;
  return STABLE_ATTRIBUTES.filter((key) => key in hints && attributes[key] === hints[key]).length;
}

export function keepsMeaning({ role }: ScreenElement, old: string, name: string): boolean {
  // "Annual report 2019" is not "Annual report", though "Note (optional)" is still the note.
  const isNarrower = !FIELDS.has(role) && essence(name).includes(essence(old));
  // "Order 1077" is another record than "Order 1041", and "Pay 500" another deed than "Pay 50".
  const numbers = (text: string): string => text.match(/\d+/g)?.join() ?? "";
  return !isNarrower && reversalsIn(old) === reversalsIn(name) && numbers(old) === numbers(name);
}

export function reversalsIn(text: string): string {
  return [...text.toLowerCase().matchAll(REVERSING)].join();
}

export function isKin(a: string, b: string): boolean {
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
