// What a person would read in and around an element.
import type { ScreenElement } from "../screen.js";
import { CELLS, CONTROLS, DIALOGS, FIELDS, isPassword, LISTS, RECORDS, TEXT_FIELDS } from "./roles.js";
import type { Tree } from "./tree.js";

const headerRows = new WeakMap<ScreenElement, readonly ScreenElement[]>();

/** What a `read` of the element gives. */
export function textOf(tree: Tree, element: ScreenElement): string {
  if (element.value !== undefined) return isPassword(element) ? "•".repeat(element.value.length) : element.value;
  if (element.checked !== undefined) return String(element.checked);
  const children = tree.children(element);
  if (children.length === 0) return element.name;
  return (
    children
      .map((child) => textOf(tree, child))
      .filter(Boolean)
      .join(" ") || element.name
  );
}

/** A dialog without a name goes by its heading. */
export function titleOf(tree: Tree, element: ScreenElement): string {
  if (element.name || !DIALOGS.has(element.role)) return element.name;
  return tree.subtree(element).find(({ role }) => role === "heading")?.name ?? "";
}

/** The element's column header, or else the text next to it, or the field that it serves. */
export function labelOf(tree: Tree, element: ScreenElement): string | undefined {
  return columnOf(tree, element) ?? neighbourOf(tree, element) ?? fieldBefore(tree, element)?.name;
}

/** The named field that a button stands after, as "Add" does after "New tag". */
export function fieldBefore(tree: Tree, element: ScreenElement): ScreenElement | undefined {
  if (element.role !== "button") return undefined;
  const siblings = tree.siblings(element);
  const field = siblings.slice(0, siblings.indexOf(element)).findLast(({ role }) => role !== "button");
  return field?.name && TEXT_FIELDS.has(field.role) ? field : undefined;
}

export function columnOf(tree: Tree, element: ScreenElement): string | undefined {
  const cell = tree.closest(element, CELLS);
  const table = cell && tree.closest(cell, LISTS);
  if (!cell || !table || cell.role === "columnheader") return undefined;
  const headers = headersOf(tree, table);
  const cells = tree.siblings(cell);
  const middle = (): number => cell.box.x + cell.box.width / 2;
  const header =
    headers.length === cells.length
      ? headers[cells.indexOf(cell)]
      : headers.find(({ box }) => box.x <= middle() && middle() < box.x + box.width);
  return header?.name || undefined;
}

/** The text just before the element, or just after a tick box. */
export function neighbourOf(tree: Tree, element: ScreenElement): string | undefined {
  for (const at of tree.lineage(element).slice(0, 2)) {
    if (RECORDS.has(at.role)) return undefined;
    const siblings = tree.siblings(at);
    const index = siblings.indexOf(at);
    const sides = element.checked === undefined ? [index - 1] : [index + 1, index - 1];
    const text = sides.map((side) => siblings[side]).find((other) => other?.name && !CONTROLS.has(other.role));
    if (text || index > 0) return text?.name;
  }
  return undefined;
}

/** The element in words, for intents and errors. */
export function nameOf(tree: Tree, element: ScreenElement): string {
  return titleOf(tree, element) || (FIELDS.has(element.role) && labelOf(tree, element)) || "";
}

function headersOf(tree: Tree, table: ScreenElement): readonly ScreenElement[] {
  let headers = headerRows.get(table);
  if (!headers) {
    const own = tree.withRole("columnheader").findLast((header) => tree.closest(header, LISTS) === table);
    headers = own ? tree.siblings(own) : [];
    headerRows.set(table, headers);
  }
  return headers;
}
