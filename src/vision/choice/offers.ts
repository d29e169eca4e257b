// What can be done on a screen, as a closed list in words.
import type { Action } from "../../core/action.js";
import { describeTarget } from "../../core/compile/intent.js";
import { labelOf, nameOf } from "../../core/locate/labels.js";
import { modalOver } from "../../core/locate/locate.js";
import { dataIn, dataOf, levelsAround } from "../../core/locate/records.js";
import { CONTROLS, isPassword, RECORDS, TEXT_FIELDS } from "../../core/locate/roles.js";
import type { Tree } from "../../core/locate/tree.js";
import type { ScreenElement } from "../../core/screen.js";

export interface Offer {
  label: string;
  /** Absent for saying that the task is done. */
  action?: Action;
}

const SCROLL_SHARE = 0.7;

/** `texts` is all that may be typed, since the model writes nothing. */
export function offersOn(tree: Tree, texts: string[]): Offer[] {
  const { elements, size } = tree.screen;
  const usable = elements.filter((each) => CONTROLS.has(each.role) && !each.disabled && !modalOver(tree, each));
  const offers = usable.flatMap((element) => offersFor(element, subjectOf(tree, element), texts));
  const counts = Map.groupBy(offers, ({ label }) => label);
  const scrolls = elements.some(({ attributes }) => attributes?.scrollable === "true") ? [1, -1] : [];
  const isTyping = usable.some(({ role, focused, value }) => TEXT_FIELDS.has(role) && focused && value);
  return [
    // Between twins the model could only guess.
    ...offers.filter(({ label }) => counts.get(label)?.length === 1),
    ...(isTyping ? [{ label: "Press Enter", action: { type: "key", keys: "Enter" } as const }] : []),
    ...scrolls.map((way): Offer => {
      const dy = Math.round(way * SCROLL_SHARE * size.height);
      return { label: `Scroll ${way > 0 ? "down" : "up"}`, action: { type: "scroll", dx: 0, dy } };
    }),
  ];
}

function offersFor(element: ScreenElement, subject: string, texts: string[]): Offer[] {
  const { role, value, options, checked } = element;
  const at = { ref: element.ref };
  if (options) {
    const others = options.filter((option) => option !== value);
    return others.map((option) => ({
      label: `Select "${option}" in ${subject}`,
      action: { type: "select", at, option },
    }));
  }
  if (TEXT_FIELDS.has(role)) {
    const others = texts.filter((text) => text !== value && !(isPassword(element) && value));
    const fills = others.map(
      (text): Offer => ({ label: `Fill ${subject} with "${text}"`, action: { type: "fill", at, text } }),
    );
    if (role !== "combobox") return fills;
    return [...fills, { label: `Click ${subject}`, action: { type: "click", at } }];
  }
  if (checked === undefined || role === "radio") return [{ label: `Click ${subject}`, action: { type: "click", at } }];
  return [{ label: `${checked ? "Untick" : "Tick"} ${subject}`, action: { type: "check", at, checked: !checked } }];
}

/** With its row or card, which is all that tells one "Delete" from the next. */
function subjectOf(tree: Tree, element: ScreenElement): string {
  const { role, name } = element;
  const hasTwins = tree.withRole(role).some((other) => other !== element && other.name === name);
  const record = tree.closest(element, RECORDS) ?? (hasTwins ? levelsAround(tree, element).next().value : undefined);
  const data = record ? dataIn(tree, record).filter((each) => tree.children(each).length === 0) : [];
  const has = data.map((each) => ({ text: dataOf(each) }));
  return describeTarget({
    role,
    name: nameOf(tree, element),
    label: labelOf(tree, element),
    record: { role: "row", has },
  });
}
