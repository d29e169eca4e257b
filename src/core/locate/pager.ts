// The controls that show another part of a list. A wizard's "Next" may commit, so a bare word is not enough.
import type { ScreenElement } from "../screen.js";
import { CHROME, DIALOGS, LISTS, PRESSABLES } from "./roles.js";
import type { Tree } from "./tree.js";

const PLAINLY = /^((go to )?next page|(load|show) more( results| items| rows)?)\W*$/i;
const ONWARD = /^(next\W*|[›>→])$/i;
const BACK = /^(\W*(go to )?prev(ious)?( page)?\W*|[‹<←])$/i;
const ELSEWHERE = /^(\W*(first|last)( page)?\W*|[«»]|((go to )?page )?\d+)$/i;
const PAGING = /pagina|pager|paging/i;
const POSITION = /^page \d+\b|\d+\s*(-|–|to)\s*\d+ of \d+/i;
const PAGE_LINK = /[?&#/](p|page|offset|start|cursor|after)[=/]/i;
/** How many containers may lie between a pager's control and what marks it as one. */
const REACH = 3;

export function isPagerControl(tree: Tree, element: ScreenElement): boolean {
  const { role, name } = element;
  if (!PRESSABLES.has(role)) return false;
  if (PLAINLY.test(name) || /^(go to )?previous page$/i.test(name)) return true;
  return (ONWARD.test(name) || BACK.test(name) || ELSEWHERE.test(name)) && isInPager(tree, element);
}

/** The control that turns a page of the row's list. Of two pagers, the one below it counts. */
export function pageControl(tree: Tree, row: ScreenElement, way: "next" | "previous"): ScreenElement | undefined {
  const controls = tree.screen.elements.filter((each) => isPagerControl(tree, each) && isUsable(tree, each));
  const own = controls.filter((control) => isPagerOf(tree, control, row));
  const isNamed = ({ name }: ScreenElement): boolean =>
    way === "next" ? PLAINLY.test(name) || ONWARD.test(name) : BACK.test(name);
  return own.findLast(isNamed) ?? own.findLast((each) => isBesideCurrent(tree, each, way === "next" ? 1 : -1));
}

function isUsable(tree: Tree, control: ScreenElement): boolean {
  return !control.disabled && !hasStyle([control, entryOf(tree, control)], /disabled/i);
}

/** Not if it is in another dialog or in one row of the list, nor if a table or a like list lies between them. */
function isPagerOf(tree: Tree, control: ScreenElement, row: ScreenElement): boolean {
  if (tree.closest(row, CHROME) || tree.closest(row, DIALOGS) !== tree.closest(control, DIALOGS)) return false;
  const { elements } = tree.screen;
  const [list, line] = [tree.closest(row, LISTS), tree.lineage(control)];
  if (line.includes(row)) return false;
  const [from, to] = [elements.indexOf(row), elements.indexOf(control)].sort((a, b) => a - b);
  const isOther = (each: ScreenElement): boolean =>
    (each.role === list?.role || /table|grid/.test(each.role)) &&
    !tree.closest(each, CHROME) &&
    !tree.lineage(row).includes(each) &&
    !(list && tree.lineage(each).includes(list)) &&
    !tree.subtree(each).some((part) => isPagerControl(tree, part));
  return !elements.slice(from, to).some(isOther);
}

function isInPager(tree: Tree, element: ScreenElement): boolean {
  const isMarked = ({ name, attributes }: ScreenElement): boolean =>
    PAGING.test(`${name} ${attributes?.class} ${attributes?.id}`);
  return (
    PAGE_LINK.test(element.attributes?.href ?? "") ||
    tree
      .lineage(element)
      .slice(0, REACH + 1)
      .some(isMarked) ||
    // The buttons may be a group of their own, beside the position.
    tree
      .lineage(element)
      .slice(0, 2)
      .flatMap((each) => tree.siblings(each))
      .some(({ role, name }) => role === "text" && POSITION.test(name))
  );
}

/** In a row of page numbers, the current one is marked, or cannot be pressed. */
function isBesideCurrent(tree: Tree, control: ScreenElement, offset: number): boolean {
  const entry = entryOf(tree, control);
  const siblings = tree.siblings(entry);
  const neighbour = siblings[siblings.indexOf(entry) - offset];
  const parts = neighbour ? tree.subtree(neighbour) : [];
  const isCurrent =
    hasStyle(parts, /active|current|selected/i) ||
    parts.every(({ role, disabled, selected }) => !PRESSABLES.has(role) || disabled || selected);
  const numberOf = ({ name }: ScreenElement): number => Number(/^(?:(?:go to )?page )?(\d+)\b/i.exec(name)?.[1]);
  return isCurrent && parts.some((part) => numberOf(part) + offset === numberOf(control));
}

/** A pager is often a list, with each control in an item that carries its state. */
function entryOf(tree: Tree, control: ScreenElement): ScreenElement {
  const parent = tree.get(control.parent);
  return parent?.role === "listitem" ? parent : control;
}

function hasStyle(elements: ScreenElement[], style: RegExp): boolean {
  // Utility classes such as "disabled:opacity-50" say how it would look, and not how it is.
  const names = elements.flatMap(({ attributes }) => attributes?.class?.split(" ") ?? []);
  return names.some((name) => style.test(name) && !name.includes(":"));
}
