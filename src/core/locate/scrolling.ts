// Comparing two views of one list. Refs cannot: a list that scrolls reuses its rows.
import type { ScreenElement } from "../screen.js";
import { signsOf } from "./signs.js";
import type { Tree } from "./tree.js";

/** The nearest container around the element that holds more than it shows. With no element, the largest. */
export function scrollerOf(tree: Tree, element?: ScreenElement): ScreenElement | undefined {
  const area = ({ box }: ScreenElement): number => box.width * box.height;
  const candidates = element ? tree.lineage(element) : tree.screen.elements.toSorted((a, b) => area(b) - area(a));
  return candidates.find(({ attributes }) => attributes?.scrollable === "true");
}

/** One number that changes in its place is a clock, and no sign that the list has moved. */
export function hasScrolled(before: Tree, after: Tree): boolean {
  const placed = ({ name, value, box }: ScreenElement): string => `${box.y} ${name} ${value}`;
  const known = new Set(before.screen.elements.map(placed));
  const news = after.screen.elements.filter((element) => !known.has(placed(element)));
  return news.length > 1 || signsOf(before).shape !== signsOf(after).shape;
}

/** Whether `now` is where `seen` has got to, going by how far the other rows have moved. In doubt, it is not. */
export function isSameAfterScroll(before: Tree, seen: ScreenElement, after: Tree, now: ScreenElement): boolean {
  const [old, current] = [landmarks(before, seen), landmarks(after, now)];
  const shifts = [...current].map(([name, y]) => y - (old.get(name) ?? y)).filter((shift) => shift < 0);
  const shift = shifts.sort((a, b) => a - b)[Math.floor(shifts.length / 2)];
  return isLevel(seen, now, shift ?? Number.NaN);
}

/** How far down each text is that shows only once. Those beside `row` are left out, since a twin has them too. */
function landmarks({ screen }: Tree, row: ScreenElement): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name } of screen.elements) counts.set(name, (counts.get(name) ?? 0) + 1);
  const marks = screen.elements.filter((each) => each.name && counts.get(each.name) === 1 && !isLevel(each, row));
  return new Map(marks.map(({ name, box }) => [name, box.y]));
}

function isLevel({ box: a }: ScreenElement, { box: b }: ScreenElement, shift = 0): boolean {
  const overlap = Math.min(a.y + shift + a.height, b.y + b.height) - Math.max(a.y + shift, b.y);
  return overlap > Math.min(a.height, b.height) / 2;
}
