// What a `read` gives: text, unless it asks for a number, a list or a table.
import type { ReadKind } from "./action.js";
import { PreactError } from "./errors.js";
import { columnOf, textOf } from "./locate/labels.js";
import { pageControl } from "./locate/pager.js";
import { CELLS, LISTS, RECORDS } from "./locate/roles.js";
import type { Tree } from "./locate/tree.js";
import type { Json } from "./params.js";
import { numberIn } from "./rules.js";
import type { ScreenElement } from "./screen.js";

/** Throws `condition_failed` if the element holds no such thing. */
export function readingOf(tree: Tree, element: ScreenElement, kind: ReadKind | undefined): Json {
  const text = textOf(tree, element);
  if (kind === undefined) return text;
  const reading = kind === "number" ? numberIn(text) : kind === "list" ? itemsIn(tree, element) : rowsIn(tree, element);
  if (reading !== undefined) return reading;
  const wanted = { number: "one number, written like 1,250.50", list: "a list", table: "a table with headers" }[kind];
  throw new PreactError("condition_failed", `the ${element.role} that was read is not ${wanted}.`);
}

/** Whether the list shows only some of its rows, and has a pager for the others. */
export function hasPages(tree: Tree, list: ScreenElement): boolean {
  const row = recordsIn(tree, list).at(-1);
  return row !== undefined && (pageControl(tree, row, "next") ?? pageControl(tree, row, "previous")) !== undefined;
}

function itemsIn(tree: Tree, list: ScreenElement): string[] | undefined {
  if (list.options) return list.options;
  return LISTS.has(list.role) ? recordsIn(tree, list).map((item) => textOf(tree, item)) : undefined;
}

/** Each row by its columns' headers. A row of one cell across them, such as "Nothing here", is no record. */
export function rowsIn(
  tree: Tree,
  table: ScreenElement,
  rows: ScreenElement[] = recordsIn(tree, table),
): Record<string, string>[] | undefined {
  const headers = tree.subtree(table).filter(({ role, name }) => role === "columnheader" && name);
  if (!LISTS.has(table.role) || headers.length === 0) return undefined;
  return rows
    .map((row) => tree.children(row).filter(({ role }) => CELLS.has(role)))
    .filter((cells) => cells.length >= Math.min(2, headers.length))
    .map((cells) =>
      Object.fromEntries(
        cells.flatMap((cell) => {
          const column = columnOf(tree, cell);
          return column ? [[column, textOf(tree, cell)]] : [];
        }),
      ),
    );
}

export function recordsIn(tree: Tree, list: ScreenElement): ScreenElement[] {
  const isHeader = (row: ScreenElement): boolean => tree.children(row).some(({ role }) => role === "columnheader");
  return tree
    .subtree(list)
    .filter(
      (each) =>
        (RECORDS.has(each.role) || each.role === "option") && tree.closest(each, LISTS) === list && !isHeader(each),
    );
}
