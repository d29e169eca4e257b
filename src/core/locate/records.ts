// A record is the row, list item or card that an element belongs to. It is what tells one "Delete" from the next.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { RecordIdentity } from "../skill.js";
import { fill, matcher, squash } from "../template.js";
import { columnOf, neighbourOf } from "./labels.js";
import { CELLS, CONTROLS, RECORDS, TEXT_FIELDS } from "./roles.js";
import type { Tree } from "./tree.js";

/** What stands between pieces of data that share one text. */
export const SEPARATOR = /( [-–—|·•/] |[:,] | ?[()] ?)/;

/**
 * The containers around an element that each add some text, from the nearest. Wrappers add none, so a redesign that
 * only nests things differently leaves these as they were.
 */
export function* levelsAround(tree: Tree, element: ScreenElement): Generator<ScreenElement> {
  // What is typed into a field must not move it to another record.
  const isOtherData = (each: ScreenElement): boolean =>
    each !== element && isData(each) && dataOf(each) !== element.name;
  let known = 0;
  for (const container of tree.lineage(element)) {
    const count = tree.subtree(container).filter(isOtherData).length;
    if (count > known) yield container;
    known = count;
  }
}

export function recordOf(
  tree: Tree,
  element: ScreenElement,
  { role, depth }: Pick<RecordIdentity, "role" | "depth">,
): ScreenElement | undefined {
  if (depth === undefined) return tree.lineage(element).find((container) => container.role === role);
  let level = 0;
  for (const container of levelsAround(tree, element)) if (++level === depth) return container;
  return undefined;
}

/** The elements that carry a record's own data. A record nested in it, such as a reply, has its own. */
export function dataIn(tree: Tree, record: ScreenElement): ScreenElement[] {
  return tree.subtree(record, ({ role }) => role === record.role && RECORDS.has(role)).filter(isData);
}

export function dataOf(element: ScreenElement): string {
  return TEXT_FIELDS.has(element.role) ? (element.value ?? "") : (element.value ?? element.name);
}

/**
 * Which part of its record a text is, so that a customer's name is not mistaken for a reseller's: its column, its label,
 * a class of its own or, failing those, its place among its neighbours.
 */
export function fieldOf(tree: Tree, element: ScreenElement): string | undefined {
  const column = columnOf(tree, element);
  if (column) return column;
  const label = neighbourOf(tree, element);
  if (label?.endsWith(":")) return label;
  if (RECORDS.has(element.role)) return undefined;

  const part = tree.closest(element, CELLS) ?? element;
  const parts = tree.siblings(part);
  const style = element.attributes?.class;
  const hasStyle = (other: ScreenElement): boolean =>
    other !== part && tree.subtree(other).some(({ attributes }) => attributes?.class === style);
  if (style && !parts.some(hasStyle)) return `.${style}`;
  return part.role === "heading" ? part.role : `${part.role} ${parts.indexOf(part) + 1} of ${parts.length}`;
}

/**
 * A test for records that show every text of the identity, each in its field. `ifUnsure` is the answer for a text that
 * may or may not be in its field, after a redesign.
 */
export function recordMatcher(
  tree: Tree,
  { has }: RecordIdentity,
  values: Values,
  ifUnsure = false,
): (record: ScreenElement) => boolean {
  const keys = has.map((key) => ({ key, matches: keyMatcher(key, values) }));
  return (record) => {
    const data = dataIn(tree, record);
    return keys.every(({ key: { field, among = [] }, matches }) => {
      const found = data.filter((each) => matches(dataOf(each)));
      if (found.length === 0 || field === undefined) return found.length > 0;
      const isInField = (each: ScreenElement): boolean => fieldOf(tree, each) === field;
      if (found.some(isInField)) return true;
      if (tree.subtree(record).some(isInField)) return false;
      return found.some((datum) => isFieldRenamed(tree, record, datum, field, among) ?? ifUnsure);
    });
  };
}

/** The texts of a record that could be taken for this one, itself included: words for words, and figures for figures. */
export function rivalsOf(tree: Tree, record: ScreenElement, datum: ScreenElement): ScreenElement[] {
  const hasWords = (each: ScreenElement): boolean => /\p{L}/u.test(dataOf(each));
  const isValue = (each: ScreenElement): boolean => tree.children(each).length === 0 && !each.name.endsWith(":");
  return dataIn(tree, record).filter((each) => each === datum || (isValue(each) && hasWords(each) === hasWords(datum)));
}

/** Whether the datum is in what has become of a field that the record no longer has. Nothing if that cannot be told. */
function isFieldRenamed(
  tree: Tree,
  record: ScreenElement,
  datum: ScreenElement,
  field: string,
  among: string[],
): boolean | undefined {
  const now = fieldOf(tree, datum) ?? "";
  if (among.includes(now)) return false;
  const rivals = rivalsOf(tree, record, datum);
  const fields = rivals.map((each) => fieldOf(tree, each) ?? "");
  // Every other text is where one was before, and no other field has gone that this one could be.
  const isLeftOver = fields.every((each) => each === now || among.includes(each));
  if (isLeftOver && among.every((each) => each === field || fields.includes(each))) return true;
  // With no header or label to say what a text is, its place does.
  const place = Math.max(0, among.indexOf(field));
  const isInPlace = rivals[place] === datum && (place === 0 || rivals.length === among.length);
  return (isInPlace && !isLabelled(tree, datum)) || undefined;
}

export function isLabelled(tree: Tree, datum: ScreenElement): boolean {
  return columnOf(tree, datum) !== undefined || neighbourOf(tree, datum)?.endsWith(":") === true;
}

export function keyMatcher(
  { text, anyCase }: RecordIdentity["has"][number],
  values: Values,
): (data: string) => boolean {
  const filled = squash(fill(text, values));
  if (anyCase) return (data) => squash(data).toLowerCase() === filled.toLowerCase();
  const matches = matcher(text, values);
  if (!text.includes("{*}")) return matches;
  // A wildcard stands for one piece, or "Acme, Inc., Leeds" would pass for Acme's "{name}, {*}".
  const pieces = filled.split(SEPARATOR).length;
  return (data) => matches(data) && squash(data).split(SEPARATOR).length === pieces;
}

function isData(element: ScreenElement): boolean {
  const { role } = element;
  return (!CONTROLS.has(role) || role === "link" || TEXT_FIELDS.has(role)) && dataOf(element) !== "";
}
