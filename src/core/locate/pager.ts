// The controls that show another part of a list. A wizard's "Next" may commit, so a bare word is not enough.
import type { ScreenElement } from "../screen.js";
import { PRESSABLES } from "./roles.js";
import type { Tree } from "./tree.js";

const PLAINLY = /^((go to )?next page|(load|show) more( results| items| rows)?)\W*$/i;
const ONWARD = /^(next\W*|[›>→])$/i;
const ELSEWHERE = /^(\W*(prev(ious)?|first|last)( page)?\W*|[‹<←«»]|((go to )?page )?\d+)$/i;
const PAGING = /pagina|pager|paging/i;
const POSITION = /^page \d+\b|\d+\s*(-|–|to)\s*\d+ of \d+/i;
const PAGE_LINK = /[?&#/](p|page|offset|start|cursor|after)[=/]/i;
/** How many containers may lie between a pager's control and what marks it as one. */
const REACH = 3;

export function isPagerControl(tree: Tree, element: ScreenElement): boolean {
  const { role, name } = element;
  if (!PRESSABLES.has(role)) return false;
  return PLAINLY.test(name) || ((ONWARD.test(name) || ELSEWHERE.test(name)) && isInPager(tree, element));
}

/** The control that leads on. With several lists to page through, there is no telling which. */
export function nextPageControl(tree: Tree): ScreenElement | undefined {
  const controls = tree.screen.elements.filter((element) => !element.disabled && isPagerControl(tree, element));
  const onward = controls.filter(({ name }) => PLAINLY.test(name) || ONWARD.test(name));
  const [first, ...others] = onward.length > 0 ? onward : controls.filter((each) => followsCurrent(tree, each));
  const href = first?.attributes?.href;
  return others.every(({ attributes }) => href !== undefined && attributes?.href === href) ? first : undefined;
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
    tree.siblings(element).some(({ role, name }) => role === "text" && POSITION.test(name))
  );
}

/** In a row of page numbers, the current one is the one that cannot be pressed. */
function followsCurrent(tree: Tree, element: ScreenElement): boolean {
  const siblings = tree.siblings(element);
  const before = siblings[siblings.indexOf(element) - 1];
  const isCurrent = before && (!PRESSABLES.has(before.role) || before.disabled || before.selected);
  return Boolean(isCurrent) && Number(before?.name) + 1 === Number(element.name);
}
