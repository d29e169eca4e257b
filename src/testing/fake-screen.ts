// Lays widgets out as a screen: one to a line, in reading order.
import { isPassword } from "../core/locate/roles.js";
import type { ScreenElement } from "../core/screen.js";
import type { Content, Form, Widget } from "./widgets.js";

export const WIDTH = 800;
export const LINE_HEIGHT = 20;

export interface Placed {
  element: ScreenElement;
  widget: Widget;
}

/** Each ref begins with `tag`, so that one from an earlier look names nothing. */
export function layOut(contents: Content[], tag: string, form: Form, focus: string | undefined): Placed[] {
  const placed: Placed[] = [];

  function place(content: Content, parent?: string): void {
    if (!content) return;
    const widget: Widget = typeof content === "string" ? { role: "text", name: content } : content;
    const { children = [], onPress, onCheck, name = "", ...state } = widget;
    const line = placed.length;
    const box = { x: 0, y: line * LINE_HEIGHT, width: WIDTH, height: LINE_HEIGHT };
    const element: ScreenElement = { ...state, ref: `${tag}-${line}`, name, box, ...(parent && { parent }) };
    if (widget.value !== undefined) {
      const value = form[name] ?? widget.value;
      element.value = isPassword(element) ? "•".repeat(value.length) : value;
      element.focused = name === focus;
    }
    placed.push({ element, widget });
    for (const child of children) place(child, element.ref);
    box.height = (placed.length - line) * LINE_HEIGHT;
  }

  for (const content of contents) place(content);
  return placed;
}
