// The DOM as one tree, across shadow roots and same-origin frames.
import type { Box, Point } from "../../../core/screen.js";

export function isElement(node: Node): node is HTMLElement {
  return node.nodeType === Node.ELEMENT_NODE;
}

/** The document of a frame that this page may look into. */
export function documentIn(element: Element): Document | undefined {
  return element.localName === "iframe" ? ((element as HTMLIFrameElement).contentDocument ?? undefined) : undefined;
}

/** The window, and those of its frames that it may look into. */
export function windowsIn(view: Window): Window[] {
  const frames: Window[] = Array.prototype.slice.call(view);
  // Another origin's window has no prototype to show.
  return [view, ...frames.filter((frame) => Object.getPrototypeOf(frame) !== null).flatMap(windowsIn)];
}

/** The children as they are rendered. */
export function childrenOf(element: Element): Node[] {
  if (element.localName === "slot") return (element as HTMLSlotElement).assignedNodes({ flatten: true });
  const body = documentIn(element)?.body;
  if (body) return [body];
  // Several times quicker than `childNodes`, which is a live list of its own for each element.
  const children: Node[] = [];
  for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

/** The node, then the elements around it from the nearest. */
export function lineageOf(node: Node): Node[] {
  const line: Node[] = [];
  for (let at: Node | null | undefined = node; at;) {
    line.push(at);
    at =
      (at as Element).assignedSlot ??
      at.parentNode ??
      (at as ShadowRoot).host ??
      (at as Document).defaultView?.frameElement;
  }
  return line;
}

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  return getComputedStyle(element).display === "contents" && element.parentElement?.localName !== "details";
}

/** A rectangle of some frame, in the top page's viewport. */
export function boxOf({ x, y, width, height }: DOMRect, owner: Document): Box {
  const origin = originOf(owner);
  return { x: x + origin.x, y: y + origin.y, width, height };
}

export function hitAt(point: Point): Element | undefined {
  let hit = document.elementFromPoint(point.x, point.y);
  while (hit) {
    const root = hit.shadowRoot ?? documentIn(hit);
    const origin = originOf(documentIn(hit) ?? hit.ownerDocument);
    const inner = root?.elementFromPoint(point.x - origin.x, point.y - origin.y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit ?? undefined;
}

export function focusedElement(): Element | undefined {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = (inner.shadowRoot ?? documentIn(inner))?.activeElement ?? null)
    focused = inner;
  return focused ?? undefined;
}

function originOf(owner: Document): Point {
  const frame = owner === document ? undefined : owner.defaultView?.frameElement;
  return frame ? cornerOf(frame) : { x: 0, y: 0 };
}

/** Where a frame's content begins. */
export function cornerOf(frame: Element): Point {
  const { x, y } = boxOf(frame.getBoundingClientRect(), frame.ownerDocument);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: y + frame.clientTop + Number.parseFloat(paddingTop),
  };
}
