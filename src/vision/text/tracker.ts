// Following the texts of a screen from frame to frame, so that each keeps its ID as it moves or changes.

import { UNREADABLE } from "../../core/locate/crops.js";
import { FIELDS, isPassword } from "../../core/locate/roles.js";
import { Tree } from "../../core/locate/tree.js";
import type { Box, Point, Screen, ScreenElement } from "../../core/screen.js";
import { MIN_MOVE, type TextFrame, type TextItem } from "../../core/screen-text.js";
import { median, overlaps } from "../../pictures/boxes.js";

interface Seen {
  text: string;
  box: Box;
}

/** `item` is where it was last said to be, which a small shift leaves as it is. */
interface Tracked extends Seen {
  item: TextItem;
}

const MAX_REMEMBERED = 3000;

export class Tracker {
  #shown: Tracked[] = [];
  /** A text that comes back to its place gets its ID back. */
  #gone: Tracked[] = [];
  #lastId = 0;

  frameOf(screen: Screen, ms: number): TextFrame {
    const seen = textsOf(screen);
    const scroll = scrollBetween(this.#shown, seen);
    const free = new Set(this.#shown);
    const gone = new Set(this.#gone);
    const pairs = new Map<Seen, Tracked>();
    const pair = (pool: Set<Tracked>, keyOf: (each: Seen) => string, fits: (old: Box, now: Box) => boolean): void => {
      const candidates = Map.groupBy(pool, keyOf);
      for (const now of seen.filter((each) => !pairs.has(each))) {
        const old = candidates.get(keyOf(now))?.find((each) => pool.has(each) && fits(each.box, now.box));
        if (old && pool.delete(old)) pairs.set(now, old);
      }
    };
    const byText = ({ text }: Seen): string => text;
    pair(free, byText, (old, now) => overlaps({ ...old, x: old.x + scroll.x, y: old.y + scroll.y }, now));
    pair(free, byText, overlaps);
    pair(free, byText, () => true);
    pair(gone, byText, overlaps);
    pair(free, () => "", overlaps);

    this.#gone = [...free, ...gone].slice(0, MAX_REMEMBERED);
    this.#shown = seen.map((now) => {
      const [x, y] = [Math.round(now.box.x), Math.round(now.box.y)];
      const old = pairs.get(now)?.item;
      const hasStayed = old && Math.max(Math.abs(x - old.x), Math.abs(y - old.y)) < MIN_MOVE;
      return { ...now, item: { id: old?.id ?? ++this.#lastId, x, y, ...(hasStayed && old), text: now.text } };
    });
    return { ms: Math.round(ms), size: screen.size, items: this.#shown.map(({ item }) => item) };
  }
}

/** What a person could read on the screen, each piece once. */
function textsOf(screen: Screen): Seen[] {
  const tree = Tree.of(screen);
  const textOf = (element: ScreenElement): string => {
    const { role, name, value = "", checked } = element;
    if (checked !== undefined) return checked ? "[x]" : "[ ]";
    if (FIELDS.has(role)) return isPassword(element) ? "•".repeat(value.length) : value;
    return name === UNREADABLE || tree.children(element).length > 0 ? "" : name;
  };
  return screen.elements
    .map((element) => ({ text: textOf(element), box: element.box }))
    .filter(({ text, box }) => text !== "" && overlaps(box, { x: 0, y: 0, ...screen.size }));
}

/** How far most of the texts that show once in both frames have moved. */
function scrollBetween(before: Seen[], after: Seen[]): Point {
  const [old, now] = [Map.groupBy(before, ({ text }) => text), Map.groupBy(after, ({ text }) => text)];
  const shifts = [...now].flatMap(([text, [to, ...twins]]) => {
    const [from, ...others] = old.get(text) ?? [];
    if (!from || !to || twins.length + others.length > 0) return [];
    return { x: to.box.x - from.box.x, y: to.box.y - from.box.y };
  });
  return { x: median(shifts.map(({ x }) => x)), y: median(shifts.map(({ y }) => y)) };
}
