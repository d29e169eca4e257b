// The geometry of boxes, and grouping things by it.
import type { Box } from "../core/screen.js";

export const right = ({ x, width }: Box): number => x + width;
export const bottom = ({ y, height }: Box): number => y + height;
export const areaOf = ({ width, height }: Box): number => width * height;

/** The space between two boxes from side to side. Negative where they overlap. */
export function gapAcross(a: Box, b: Box): number {
  return Math.max(a.x, b.x) - Math.min(right(a), right(b));
}

export function gapDown(a: Box, b: Box): number {
  return Math.max(a.y, b.y) - Math.min(bottom(a), bottom(b));
}

export function overlaps(a: Box, b: Box): boolean {
  return gapAcross(a, b) < 0 && gapDown(a, b) < 0;
}

/** What two boxes share. It has no width or height above zero if they do not overlap. */
export function intersection(a: Box, b: Box): Box {
  return { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y), width: -gapAcross(a, b), height: -gapDown(a, b) };
}

export function scaled({ x, y, width, height }: Box, by: number): Box {
  return { x: x * by, y: y * by, width: width * by, height: height * by };
}

export function encloses(outer: Box, inner: Box): boolean {
  return outer.x <= inner.x && outer.y <= inner.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

/** The smallest box around those of the items. */
export function around(items: readonly { box: Box }[]): Box {
  let [x, y, farRight, farDown] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { box } of items) {
    [x, y] = [Math.min(x, box.x), Math.min(y, box.y)];
    [farRight, farDown] = [Math.max(farRight, right(box)), Math.max(farDown, bottom(box))];
  }
  return { x, y, width: farRight - x, height: farDown - y };
}

/** Splits items, kept in order, wherever `belongs` says that the next one is no part of the group so far. */
export function runsOf<T>(items: readonly T[], belongs: (group: T[], next: T) => boolean): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && belongs(group, item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
