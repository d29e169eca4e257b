// Bringing an element into view, and finding a point at which a click would hit it.
import type { Box, Point } from "../../../core/screen.js";
import { boxOf, focusedElement, hitAt, isElement, isRendered, lineageOf } from "./dom.js";
import { goToEnd, inputOf, isEditor } from "./editors.js";
import type { Item } from "./item.js";
import { overlays } from "./overlays.js";

/** Where in an element to try, as shares of its size. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;
const CONTROL = "a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [onclick]";
const DIALOG = "dialog, [role$=dialog]";
const ASSIGNED_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;

/** Whether an event or hit at this node goes to the item, and not to another control that sits inside it. */
export function belongsTo(item: Item, node: Node): boolean {
  if (isCaptionOf(item, node) || node === inputOf(item.element)) return true;
  for (const at of lineageOf(node)) {
    if (at === item.element || (at as HTMLLabelElement).control === item.element) return true;
    if (isElement(at) && at.matches(CONTROL) && !at.matches("[role=presentation], [role=none]")) return false;
  }
  return false;
}

/** In a diagram, the words on a shape often let the pointer through to it. */
function isCaptionOf({ element }: Item, node: Node): boolean {
  if (!/^(text|tspan)$/.test(element.localName) || getComputedStyle(element).pointerEvents !== "none") return false;
  return element.closest("g:has(> :is(rect, circle, ellipse, path, polygon))")?.contains(node) ?? false;
}

/** Gives nothing if the item is covered, and then marks what covers it as an overlay. */
export function pointOn(item: Item): Point | undefined {
  const labels = [...((item.element as HTMLInputElement).labels ?? [])];
  const find = (): Point | undefined =>
    [item.box, ...[item.element, ...labels].flatMap(linesOf)].flatMap(spotsIn).find((point) => {
      const hit = hitAt(point);
      return hit !== undefined && belongsTo(item, hit);
    });
  let point = find();
  // The middle of the window is clear of sticky bars, unless the page ends first.
  for (const block of ["center", "start", "end"] as const) {
    if (point) return point;
    (isRendered(item.element) ? item.element : (labels[0] ?? item.element)).scrollIntoView({
      block,
      inline: "center",
      behavior: "instant",
    });
    point = find();
  }
  const layer = point ? undefined : overlayAbove(item);
  if (layer)
    overlays.add(layer.matches(DIALOG) ? layer : ([...layer.querySelectorAll(DIALOG)].findLast(isRendered) ?? layer));
  return point;
}

/** Gives the item focus, as a click on it would if nothing lies over it. */
export function focus(item: Item, caret: "all" | "end" | "keep"): boolean {
  const element = inputOf(item.element);
  // An editor may keep its real field out of sight, so only an overlay counts as covering it.
  if (!pointOn(item) && overlayAbove(item)) return false;
  const hadFocus = focusedElement() === element;
  if (!hadFocus) element.focus({ preventScroll: true });
  if (element !== item.element) {
    if (caret === "end" && !hadFocus) goToEnd(item.element);
  } else if (caret === "all" || (caret === "end" && !hadFocus)) {
    const selection = element.ownerDocument.getSelection();
    if (element.isContentEditable) selection?.selectAllChildren(element);
    else (element as HTMLInputElement).select?.();
    if (caret === "end") selection?.modify("move", "forward", "documentboundary");
  }
  return focusedElement() === element;
}

export function isAssigned({ element }: Item): boolean {
  return (
    element.localName === "select" || isEditor(element) || ASSIGNED_TYPES.test((element as HTMLInputElement).type ?? "")
  );
}

/** The pinned layer that lies over the item. Where that is a bare backdrop, the panel that goes with it. */
function overlayAbove(item: Item): Element | undefined {
  const [middle] = spotsIn(item.box);
  const hit = middle && hitAt(middle);
  const own = lineageOf(item.element);
  const isPinned = (node: Node): node is HTMLElement =>
    isElement(node) && !own.includes(node) && getComputedStyle(node).position === "fixed";
  const layer = hit && lineageOf(hit).filter(isPinned).at(-1);
  if (!layer || layer.querySelector(CONTROL)) return layer;
  return (
    [...(layer.parentElement?.children ?? [])].findLast(
      (other) => isPinned(other) && isRendered(other) && other.querySelector(CONTROL),
    ) ?? layer
  );
}

function linesOf(element: Element): Box[] {
  return [...element.getClientRects()].map((rect) => boxOf(rect, element.ownerDocument));
}

function spotsIn({ x, y, width, height }: Box): Point[] {
  return width > 0 && height > 0
    ? SPOTS.map(([across, down]) => ({ x: x + width * across, y: y + height * down }))
    : [];
}

/** The item that a node shows as. The point chooses between the texts of one element. */
export function itemAt(items: Item[], hit: Node, point?: Point): Item | undefined {
  const isUnder = ({ box }: Item): boolean =>
    point !== undefined &&
    point.x >= box.x &&
    point.x <= box.x + box.width &&
    point.y >= box.y &&
    point.y <= box.y + box.height;
  const caption = items.find((item) => isCaptionOf(item, hit) && isUnder(item));
  if (caption) return caption;
  for (const node of lineageOf(hit).filter(isElement)) {
    const element = (node as HTMLLabelElement).control ?? node;
    const own = items.filter((item) => item.element === element);
    const item = own.find((each) => each.run && isUnder(each)) ?? own.find((each) => !each.run);
    if (item) return item;
    // The padding of a wrapper around one thing stands for that thing.
    const inside = items.filter((each) => element.contains(each.element));
    if (inside.length === 1 && inside[0]?.role === "text") return inside[0];
  }
  return undefined;
}
