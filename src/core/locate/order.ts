// A text with no header or label goes by its place, and a redesign may swap a customer's with a reseller's. So a target
// keeps, among its hints, short hashes of some texts that stood in that place and of some that stood beside it.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { slotsOf } from "../template.js";
import { dataIn, dataOf, fieldOf, isLabelled, keyMatcher, recordOf, SEPARATOR } from "./records.js";
import { hash } from "./signs.js";
import type { Tree } from "./tree.js";

export const ORDER_HINT = "order-";
const MAX_MARKS = 6;
const MARK_RANGE = 36 ** 4;

/** A place in a record. Where one text holds several pieces, as "Acme – Leeds" does, `piece` says which. */
interface Place {
  hint: string;
  record: ScreenElement;
  field: string | undefined;
  piece?: number;
  /** Nothing but its position says what it is. */
  isBare: boolean;
}

/** The texts that the records of a list have in a place, and elsewhere. The place's own record comes first. */
interface Sample {
  own: string[];
  others: string[];
}

export function orderHints(tree: Tree, element: ScreenElement, target: Target, values: Values): Record<string, string> {
  const hints = placesOf(tree, element, target, values).map((place) => {
    const marks = marksOf(sampleAt(tree, place));
    return [place.hint, marks.map((side) => [...side].slice(0, MAX_MARKS).join(" ")).join("/")];
  });
  return Object.fromEntries(hints);
}

/** Whether the texts have changed places, or place alone would decide between two records and nothing vouches for it. */
export function isOrderInDoubt(tree: Tree, element: ScreenElement, target: Target, values: Values): boolean {
  return placesOf(tree, element, target, values).some((place) => {
    const sample = sampleAt(tree, place);
    const [own, others] = marksOf(sample);
    const [wasOwn = [], wereOthers = []] = target.hints?.[place.hint]?.split("/").map((side) => side.split(" ")) ?? [];
    const count = (then: string[], now: Set<string>): number => then.filter((mark) => now.has(mark)).length;
    const kept = count(wasOwn, own);
    const swapped = count(wasOwn, others) + count(wereOthers, own);
    return swapped > kept || (kept === 0 && place.isBare && sample.others.includes(sample.own[0] ?? ""));
  });
}

/** The unlabelled places that the step depends on: those of its record's name, and that of a text read beside one. */
function placesOf(tree: Tree, element: ScreenElement, target: Target, values: Values): Place[] {
  const record = target.record && recordOf(tree, element, target.record);
  const keys = (record ? (target.record?.has ?? []) : []).flatMap((key, index): Place[] => {
    if (!record || slotsOf(key.text).length === 0) return [];
    const matches = keyMatcher(key, values);
    const found = dataIn(tree, record).filter((each) => matches(dataOf(each)));
    const isInField = (each: ScreenElement): boolean => fieldOf(tree, each) === key.field;
    const datum = found.find(isInField) ?? found[0] ?? dataIn(tree, record).find(isInField);
    if (!datum || isLabelled(tree, datum)) return [];
    const field = fieldOf(tree, datum);
    const pieces = key.text.includes("{*}") ? key.text.split(SEPARATOR) : undefined;
    const piece = pieces?.findIndex((each) => slotsOf(each).length > 0);
    const isGuess = field !== key.field || pieces !== undefined || / of \d+$/.test(field ?? "");
    return [{ hint: `${ORDER_HINT}${index + 1}`, record, field, piece, isBare: isGuess && found.length > 0 }];
  });
  const around = tree.get(element.parent);
  const isBeside = target.name === undefined && slotsOf(target.label ?? "").length > 0 && !isLabelled(tree, element);
  if (!isBeside || !around) return keys;
  return [...keys, { hint: `${ORDER_HINT}read`, record: around, field: fieldOf(tree, element), isBare: false }];
}

function sampleAt(tree: Tree, { record, field, piece }: Place): Sample {
  const sample: Sample = { own: [], others: [] };
  const peers = tree.siblings(record).filter((each) => each !== record && each.role === record.role);
  for (const peer of [record, ...peers]) {
    const data = dataIn(tree, peer).filter((each) => each === peer || tree.children(each).length === 0);
    const inField = data.filter((each) => fieldOf(tree, each) === field);
    // A row of another shape, such as one that the pointer is not over, says nothing about this place.
    for (const datum of inField.length > 0 ? data : []) {
      const isInField = inField.includes(datum);
      if (datum === peer && !isInField) continue;
      const texts = isInField && piece !== undefined ? dataOf(datum).split(SEPARATOR) : [dataOf(datum)];
      for (const [at, text] of texts.entries())
        (isInField && at === (piece ?? 0) ? sample.own : sample.others).push(text);
    }
  }
  return sample;
}

/** Without digits, so that one amount or date stands for any other. A mark that is on both sides says nothing. */
function marksOf({ own, others }: Sample): [own: Set<string>, others: Set<string>] {
  const markOf = (text: string): string => (hash(text, undefined, true) % MARK_RANGE).toString(36);
  const [a, b] = [new Set(own.map(markOf)), new Set(others.map(markOf))];
  return [a.difference(b), b.difference(a)];
}
