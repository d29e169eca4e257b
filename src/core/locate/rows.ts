// The rows of the list that a step is about.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { lookAlikes, namesRecord } from "./locate.js";
import { recordOf } from "./records.js";
import { CHROME, LISTS, RECORDS } from "./roles.js";
import type { Tree } from "./tree.js";

/** The row or card that the element is in: of the target's kind, or else the nearest. */
export function rowAround(tree: Tree, element: ScreenElement, { record }: Target): ScreenElement | undefined {
  return record ? recordOf(tree, element, record) : tree.closest(element, RECORDS);
}

/** The row or card that the element is in, if the host's values say which one is meant. */
export function namedRow(tree: Tree, element: ScreenElement, target: Target | undefined): ScreenElement | undefined {
  return target && namesRecord(target) ? rowAround(tree, element, target) : undefined;
}

/** A row of the list that is neither its header nor its footer. */
export function middleRow(tree: Tree, list: ScreenElement): ScreenElement | undefined {
  const rows = tree.subtree(list).filter((each) => RECORDS.has(each.role) && tree.closest(each, LISTS) === list);
  return rows[rows.length >> 1];
}

/** The records or options in which something stands where the target would in its own. */
export function peersOf(tree: Tree, target: Target, values: Values): ScreenElement[] {
  const alike = target.record ? lookAlikes(tree, target, values) : [];
  const kin = alike.length > 0 ? alike : lookAlikes(tree, { ...target, name: undefined, label: undefined }, values);
  const rowOf = (each: ScreenElement): ScreenElement | undefined =>
    /^(option|treeitem)$/.test(each.role) ? each : namedRow(tree, each, target);
  const rows = [...new Set(kin.flatMap((each) => rowOf(each) ?? []))];
  const data = rows.filter((row) => !tree.closest(row, CHROME));
  return data.length > 0 ? data : rows;
}
