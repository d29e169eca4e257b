// What one finger does.
import type { Box, Point } from "../../core/screen.js";

/** A tap has no `ms`, and a long press ends where it began. */
export interface Stroke {
  from: Point;
  to: Point;
  ms: number;
}

/** In pixels a millisecond. A faster swipe flings the list on, past rows that nobody has seen. */
const SCROLL_SPEED = 1;
const MIN_SWIPE_MS = 300;
/** A swipe keeps this far from its box's edges, where the system has gestures of its own. */
const MARGIN = 0.15;

export function touch(point: Point, ms = 0): Stroke {
  return { from: point, to: point, ms };
}

export function swipe(from: Point, to: Point): Stroke {
  return { from, to, ms: Math.max(MIN_SWIPE_MS, Math.hypot(to.x - from.x, to.y - from.y) / SCROLL_SPEED) };
}

/** The finger moves against the scroll, by as much of it as fits in the box. */
export function scrolling({ x, y, width, height }: Box, dx: number, dy: number): Stroke {
  const half = (distance: number, room: number): number =>
    Math.sign(distance) * Math.min(Math.abs(distance) / 2, room * (0.5 - MARGIN));
  const end = (side: number): Point => ({
    x: x + width / 2 + side * half(dx, width),
    y: y + height / 2 + side * half(dy, height),
  });
  return swipe(end(1), end(-1));
}

export function commandFor({ from, to, ms }: Stroke): string {
  const numbers = (...all: number[]): string => all.map(Math.round).join(" ");
  return ms ? `input swipe ${numbers(from.x, from.y, to.x, to.y, ms)}` : `input tap ${numbers(from.x, from.y)}`;
}
