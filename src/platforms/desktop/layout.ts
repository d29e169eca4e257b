// From a window's tree of widgets to the elements that a person would see, in the order that they would read them.
import { contains } from "../../core/locate/ground.js";
import { LISTS } from "../../core/locate/roles.js";
import type { Box, Point, ScreenElement } from "../../core/screen.js";
import { around, intersection, overlaps, runsOf } from "../../pictures/boxes.js";
import type { Front, Widget } from "./driver.js";
import { customaryKeys } from "./keys.js";

const TURNED_BY_WHEEL = /^(combobox|spinbutton|slider)$/;
const EDGE = 3;

export type Placed = Omit<Widget, "children"> & { box: Box; children: Placed[]; isScrollable?: boolean };

export interface Layout {
  elements: ScreenElement[];
  /** The widget behind each ref. */
  widgets: Map<string, Placed>;
  /** The refs of the menus and pop-ups that lie over the window. */
  overlays: string[];
}

export function layOut(front: Front | undefined): Layout {
  const menus: Placed[] = [];
  const [root] = front ? place(front.window, undefined, menus) : [];
  const layout: Layout = { elements: [], widgets: new Map(), overlays: [] };
  if (!front || !root) return layout;
  const isDialog = root.role.endsWith("dialog");

  for (const popup of front.popups) {
    const shown = place(popup, undefined, menus);
    menus.push(...(popup.role === "application" ? shown.flatMap(({ children }) => children) : shown));
  }
  // Menus come last, since they lie over the rest. GTK lists each twice: under its opener, and as a window.
  const overlays = new Map(menus.map((menu) => [JSON.stringify((menu.children[0] ?? menu).box), menu]));
  // A main window's title changes with its document, so it is a heading in the window and not the window's name.
  const title: Placed[] =
    isDialog || !root.name ? [] : [{ role: "heading", name: root.name, box: { ...root.box, height: 1 }, children: [] }];
  const children = [...title, ...root.children, ...overlays.values()];
  list({ ...root, name: isDialog ? root.name : "", children }, undefined, layout);
  const above = new Set(overlays.values());
  return { ...layout, overlays: [...layout.widgets].flatMap(([ref, widget]) => (above.has(widget) ? [ref] : [])) };
}

/** What stands for a widget in its parent. Open menus go to `menus` instead. */
function place(widget: Widget, clip: Box | undefined, menus: Placed[]): Placed[] {
  const isMenu = widget.role === "menu";
  const box = widget.box && (isMenu || !clip ? widget.box : intersection(widget.box, clip));
  if (box && isEmpty(box)) return [];
  const inner = isMenu ? undefined : widget.scrolls ? (box ?? clip) : clip;
  const isOpener = isMenu && widget.name !== "";
  const at = menus.length;
  const lines = inLines(widget.children.flatMap((child) => place(child, inner, menus)));
  const children = widget.role === "table" ? lines.flatMap(asRow) : lines.flat();
  if (!box) return children;

  if (isMenu || (widget.role === "menuitem" && children.some(({ role }) => role.startsWith("menuitem")))) {
    if (children.length > 0) menus.splice(at, 0, { role: "menu", name: "", box: around(children), children });
    return isMenu && !isOpener ? [] : [{ ...widget, role: "menuitem", box, children: [] }];
  }
  // A tab's page lies beside the tab, and a click in the page is no click on the tab.
  if (widget.role === "tab")
    return [{ ...widget, box, children: [] }, ...children.filter((c) => c.name !== widget.name || c.role !== "text")];
  if (widget.scrolls && goesOn(widget, box)) return [{ ...widget, box, children, isScrollable: true }];
  const isWrapper = widget.role === "generic" && !widget.name && children.length <= 1;
  const isBlank = (widget.role === "text" || widget.role === "img") && !widget.name && children.length === 0;
  if (isWrapper || isBlank) return children;
  // GTK makes one cell of several, such as an icon and a file's name.
  if (widget.role === "cell" && !widget.name && children.every(({ role }) => role === "cell"))
    return [{ ...widget, box, name: [...new Set(children.map(({ name }) => name))].join(" ").trim(), children: [] }];
  return [{ ...widget, box, children }];
}

/** Whether there is more above or below what a pane shows. */
function goesOn({ role, box, hasHidden, children }: Widget, pane: Box): boolean {
  const sticksOut = box !== undefined && box.height > pane.height;
  return sticksOut || (hasHidden === true && LISTS.has(role)) || children.some((child) => goesOn(child, pane));
}

/** Toolkits list children in any order: a GTK grid's come last to first. */
function inLines(widgets: Placed[]): Placed[][] {
  const downward = widgets.toSorted((a, b) => a.box.y - b.box.y);
  const lines = runsOf(downward, (line, next) => line.every(({ box }) => next.box.y < box.y + box.height / 2));
  return lines.map((line) => line.sort((a, b) => a.box.x - b.box.x));
}

/** Many tables list their cells with no rows, and a row is what ties a cell to its record. */
function asRow(line: Placed[]): Placed[] {
  return line.some(({ role }) => role === "row")
    ? line
    : [{ role: "row", name: "", box: around(line), children: line }];
}

function list(widget: Placed, parent: string | undefined, layout: Layout): void {
  const { children, isPassword, isMultiline, scrolls, isScrollable, hasHidden, setText, ...shown } = widget;
  const ref = `e${layout.elements.length}`;
  // GTK's file chooser calls itself a dialog inside the real one, whose buttons it would then seem to cover.
  if (parent && shown.role === "dialog" && layout.elements[0]?.role === "dialog") shown.role = "group";
  const element: ScreenElement = { ...shown, ref, parent };
  const keyshortcuts = shown.role === "menuitem" && customaryKeys(shown.name);
  if (keyshortcuts) element.attributes = { keyshortcuts };
  if (isScrollable) element.attributes = { scrollable: "true" };
  if (isPassword) element.attributes = { type: "password" };
  layout.elements.push(element);
  layout.widgets.set(ref, widget);
  for (const child of children) list(child, ref, layout);
}

/** Whether a click at the point would go to a menu or pop-up that the element is no part of. */
export function isCovered({ elements, overlays }: Layout, ref: string, point: Point): boolean {
  const later = elements.slice(elements.findIndex((element) => element.ref === ref) + 1);
  return later.some((other) => overlays.includes(other.ref) && contains(other.box, point));
}

/** Where to turn the wheel: clear of the controls whose value it would change, also as they move up or down. */
export function wheelPoint({ elements }: Layout, box: Box): Point | undefined {
  const controls = elements.filter((each) => TURNED_BY_WHEEL.test(each.role) && overlaps(each.box, box));
  const isClear = (x: number): boolean => controls.every((each) => x < each.box.x || x > each.box.x + each.box.width);
  const x = [box.x + box.width / 2, box.x + EDGE, box.x + box.width - EDGE].find(isClear);
  return x === undefined ? undefined : { x, y: box.y + box.height / 2 };
}

function isEmpty({ width, height }: Box): boolean {
  return width <= 0 || height <= 0;
}

/** GTK parks what it is not showing, such as the items of a closed menu, at the least coordinate there is. */
export function isParked({ x }: Box): boolean {
  return x < -1_000_000;
}
