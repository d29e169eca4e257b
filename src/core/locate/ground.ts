// From what a doer points at to an element.
import type { Box, Point, ScreenElement } from "../screen.js";
import { isLike } from "./crops.js";
import { labelOf } from "./labels.js";
import { modalOver } from "./locate.js";
import { dataIn, levelsAround } from "./records.js";
import { CONTROLS, DIALOGS, RECORDS, TEXT_FIELDS } from "./roles.js";
import { signsOf } from "./signs.js";
import type { Tree } from "./tree.js";

/** What a click at the point would hit, as far as boxes can tell. */
export function elementAt(tree: Tree, point: Point): ScreenElement | undefined {
  const under = tree.screen.elements.filter(({ box }) => contains(box, point));
  const reachable = under.filter((element) => !modalOver(tree, element));
  const area = ({ box }: ScreenElement): number => box.width * box.height;
  return (
    reachable.findLast(({ role }) => CONTROLS.has(role)) ?? reachable.reverse().sort((a, b) => area(a) - area(b))[0]
  );
}

/** The dialog that keeps input from the element: one that shuts it out, or one that only lies over it. */
export function coverOf(tree: Tree, element?: ScreenElement): ScreenElement | undefined {
  const modal = modalOver(tree, element);
  if (modal || !element) return modal;
  const { elements } = tree.screen;
  return elements
    .slice(elements.indexOf(element) + 1)
    .findLast(
      (other) =>
        DIALOGS.has(other.role) && contains(other.box, centreOf(element.box)) && !tree.lineage(other).includes(element),
    );
}

/** The control that an element is part of, as an icon is of its button; else the element itself. */
export function controlOf(tree: Tree, element: ScreenElement): ScreenElement {
  return tree.lineage(element).find(({ role }) => CONTROLS.has(role) && role !== "listbox") ?? element;
}

/** The same element on another screen. Refs may be reused for other things, so they alone never decide. */
export function counterpart(from: Tree, element: ScreenElement, to: Tree): ScreenElement | undefined {
  if (signsOf(from).content === signsOf(to).content) return to.screen.elements[from.screen.elements.indexOf(element)];
  const namesakes = (tree: Tree): ScreenElement[] =>
    tree
      .withRole(element.role)
      .filter(({ name, attributes }) => name === element.name && isLike(attributes?.crop, element));
  const [then, now] = [namesakes(from), namesakes(to)];
  if (then.length === 1 && now.length === 1 && !from.closest(element, RECORDS)) return now[0];

  const surroundings = (tree: Tree, each: ScreenElement): string => {
    const record = tree.closest(each, RECORDS) ?? levelsAround(tree, each).next().value;
    // A field counts as data only once it is filled, and it is the same field before and after.
    const data = record ? dataIn(tree, record).filter(({ role }) => !TEXT_FIELDS.has(role)) : [];
    return [labelOf(tree, each), ...data.map(({ name }) => name)].join("\n");
  };
  const wanted = surroundings(from, element);
  const same = now.filter((each) => surroundings(to, each) === wanted);
  return same.length === 1 ? same[0] : same.find(({ ref }) => ref === element.ref);
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function contains({ x, y, width, height }: Box, point: Point): boolean {
  return x <= point.x && point.x < x + width && y <= point.y && point.y < y + height;
}
