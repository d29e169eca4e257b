// Layers that act as dialogs, whatever their markup says.
import { isAnswer } from "../../../core/locate/dismiss.js";
import type { Item } from "./item.js";

/** Those that were found covering a target. They are reported as modal dialogs. */
export const overlays = new WeakSet<Element>();

/** Whether an element that speaks of cookies is a notice about them, and not the app itself. `item` is what it shows. */
export function isNotice(element: Element, item: Item): boolean {
  const hasAnswer = (each: Item): boolean => isAnswer(each) || each.children.some(hasAnswer);
  return (
    getComputedStyle(element).position === "fixed" &&
    !element.querySelector("main, nav, table, textarea, input:not([type=checkbox], [type=button], [type=hidden])") &&
    item.children.some(hasAnswer)
  );
}
