// Which record an element belongs to, and which of the goal's words and values name that record.
import { dataIn, dataOf, fieldOf, levelsAround, recordOf, rivalsOf } from "../locate/records.js";
import { CELLS, CHROME, DIALOGS, FIELDS, LISTS, PRESSABLES, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { ScreenElement } from "../screen.js";
import type { RecordIdentity } from "../skill.js";
import { anyNumbers, isOneSlot, slotsOf } from "../template.js";
import { containerOf, isComposite, type Subject } from "./appearance.js";
import { withoutBlanks } from "./blanks.js";
import { aroundValues } from "./patterns.js";

/** How many nested containers may be the card that an element belongs to. */
const MAX_DEPTH = 3;

type Key = RecordIdentity["has"][number];

interface Candidate {
  record: ScreenElement;
  identity: RecordIdentity;
}

/** What may be the element's record, the likeliest first. */
export function recordsAround(tree: Tree, element: ScreenElement): Candidate[] {
  if (tree.closest(element, CHROME)?.role === "navigation" || isInNumberGrid(tree, element)) return [];
  const lineage = tree.lineage(element);
  const marked = lineage
    .filter((record) => RECORDS.has(record.role) && lineage.find(({ role }) => role === record.role) === record)
    .map((record) => ({ record, identity: { role: record.role, has: [] } }));
  const cards: Candidate[] = [];
  for (const record of levelsAround(tree, element)) {
    if (cards.length === MAX_DEPTH || DIALOGS.has(record.role) || LISTS.has(record.role)) break;
    cards.push({ record, identity: { role: record.role, depth: cards.length + 1, has: [] } });
  }
  return [...marked, ...cards];
}

/** The records around the element that the goal's words or values name. */
export function recordIdentities(subject: Subject): RecordIdentity[] {
  const { tree, element, wording } = subject;
  return recordsAround(tree, element).flatMap((candidate) => {
    const keys = dataIn(tree, candidate.record).flatMap((datum) => keyOf(subject, candidate, datum) ?? []);
    // A text that is just the value names the record. One that only contains it, such as an email address, does not.
    const has = keys.some(isBareValue)
      ? keys.filter((key) => isBareValue(key) || slotsOf(key.text).length === 0)
      : keys;
    const list = tree.closest(candidate.record, LISTS);
    if (has.length === 0) return [];
    return [withoutBlanks({ ...candidate.identity, has, list: list && containerOf(tree, list, wording) })];
  });
}

/**
 * Whether this is one card of a list that will hold others next time. Unless it was searched for, one with a heading or
 * a field is more likely a page, whose heading the step checks.
 */
export function isLoneCard({ tree, element, wording }: Subject, identity: RecordIdentity): boolean {
  const card = recordOf(tree, element, identity);
  const names = identity.has.filter(isBareValue).flatMap(({ text }) => slotsOf(text));
  if (card?.role !== "generic" || names.length === 0 || TEXT_FIELDS.has(element.role)) return false;
  const parts = tree.subtree(card);
  const seeks = ({ role, value }: ScreenElement): boolean =>
    TEXT_FIELDS.has(role) &&
    names.some((name) => value && wording.values[name]?.toLowerCase().includes(value.toLowerCase()));
  if (tree.screen.elements.some(seeks) && !parts.some(seeks)) return true;
  return identity.depth === 1 && !parts.some(({ role }) => FIELDS.has(role) || role === "heading");
}

/** What one piece of a record's data says about which record is meant, if anything. */
function keyOf(subject: Subject, { record, identity }: Candidate, datum: ScreenElement): Key | undefined {
  const { tree, element, wording, nameValues, isRead } = subject;
  const isCard = identity.depth !== undefined;
  const isOwn =
    tree.lineage(element).includes(datum) || (!isComposite(tree, element) && tree.lineage(datum).includes(element));
  const isDerived = tree.children(datum).length > 0 && (datum !== record || datum === element);
  const isInput = FIELDS.has(datum.role) && (isCard || datum === element);
  if (isDerived || isInput || (isOwn && (isRead || isCard))) return undefined;

  const data = dataOf(datum);
  const isOwnName = isOwn && datum !== record;
  const text = wording.shown(data, isOwnName ? nameValues : wording.values);
  const key = (parts: Key): Key => {
    const field = fieldOf(tree, datum);
    const among = field === undefined ? [] : rivalsOf(tree, record, datum).map((each) => fieldOf(tree, each) ?? "");
    return withoutBlanks({ ...parts, field, among: among.length > 1 ? among : undefined });
  };
  if (slotsOf(text).length > 0)
    return key({ text: anyNumbers(aroundValues(text, (piece) => wording.mentions(piece))) });
  const recased = Object.keys(wording.values).find(
    (name) => wording.values[name]?.toLowerCase() === data.toLowerCase(),
  );
  if (recased && !isOwn) return key({ text: `{${recased}}`, anyCase: true });
  return !isOwnName && wording.mentions(data) ? key({ text }) : undefined;
}

/** A row of a calendar or a keypad is no record: each cell is a choice like the next, whatever its column. */
function isInNumberGrid(tree: Tree, element: ScreenElement): boolean {
  const cell = tree.closest(element, CELLS);
  if (!cell || !(PRESSABLES.has(element.role) || element.role === "gridcell")) return false;
  const named = tree.siblings(cell).flatMap((each) => tree.subtree(each).filter(({ name }) => name));
  return named.length > 1 && named.every(({ role, name }) => role === element.role && /^\d{1,2}$/.test(name));
}

function isBareValue({ text }: Key): boolean {
  return isOneSlot(text);
}
