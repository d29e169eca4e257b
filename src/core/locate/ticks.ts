// The ticked rows of a list, which a bulk action takes all at once.
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { dataIn, dataOf } from "./records.js";
import { LISTS } from "./roles.js";
import { rowAround } from "./rows.js";
import type { Tree } from "./tree.js";

/** The row or card that a tick box stands for. A header's box stands for none. */
export function rowOfBox(tree: Tree, box: ScreenElement, target: Target): ScreenElement | undefined {
  const row = rowAround(tree, box, target);
  return row && !tree.children(row).some(({ role }) => role === "columnheader") ? row : undefined;
}

/** The first text of each other row of the box's list that has the same box ticked. */
export function otherTickedRows(tree: Tree, box: ScreenElement, target: Target): string[] {
  const own = rowOfBox(tree, box, target);
  if (!own) return [];
  const boxesIn = (row: ScreenElement): ScreenElement[] => tree.subtree(row).filter(({ role }) => role === box.role);
  const place = boxesIn(own).indexOf(box);
  const list = tree.closest(own, LISTS);
  // Cards that no list holds are known as peers by lying equally deep.
  const isPeer = (row: ScreenElement): boolean =>
    tree.closest(row, LISTS) === list && (list !== undefined || tree.lineage(row).length === tree.lineage(own).length);
  return tree.withRole(box.role).flatMap((other) => {
    const row = other.checked && other !== box && rowOfBox(tree, other, target);
    if (!row || !isPeer(row) || boxesIn(row)[place] !== other) return [];
    const first = dataIn(tree, row).find((datum) => tree.children(datum).length === 0);
    return first ? dataOf(first) : other.name;
  });
}
