// Values that are found both in the goal and in the run are parameters.

import { columnOf, nameOf } from "../locate/labels.js";
import { dataIn, dataOf } from "../locate/records.js";
import { FIELDS, RECORDS } from "../locate/roles.js";
import { wordsOf } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import { asWholeWords, literal, rewrite } from "../template.js";
import { isPickable } from "./appearance.js";
import { namedDrop } from "./drops.js";
import type { Move } from "./moves.js";
import { recordsAround } from "./records.js";
import { enteredIn, figureShownIn, sourceOf } from "./spellings.js";
import { sharesOf } from "./targets.js";
import type { Wording } from "./wording.js";

const MAX_NAME_WORDS = 3;

/** Finds further parameters in the goal's words, and gives the goal with slots for them. */
export function inferParameters(
  goal: string,
  moves: Move[],
  wording: Wording,
  taken: string[],
): { goal: string; values: Values } {
  // A later use names a value best: it was typed into "Search", and then picked from the column "Customer".
  const labels = new Map(
    moves.flatMap((move) => candidatesOf(move, wording)).filter(([value]) => wording.quotes(value)),
  );
  const values: Values = {};
  let template = goal;
  for (const [value, label] of [...labels].sort(([a], [b]) => b.length - a.length)) {
    const name = uniqueName(label, [...taken, ...Object.keys(values)]);
    const slotted = withSlot(template, value, name);
    if (slotted !== template) values[name] = value;
    template = slotted;
  }
  return { goal: template, values };
}

/** A parameter's name, made from the label of its field or column. */
export function uniqueName(label: string, taken: string[]): string {
  const stem =
    wordsOf(label)
      .slice(0, MAX_NAME_WORDS)
      .join("_")
      .replace(/^[\p{N}_]+/u, "") || "value";
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}_${count}`;
  return name;
}

function candidatesOf(move: Move, wording: Wording): [value: string, label: string][] {
  const { action, element, before } = move;
  const asked = (text: string): string => (wording.quotes(text) ? text : (sourceOf(text, wording.fixedText) ?? text));
  if (action.type === "tool") return Object.entries(action.args ?? {}).map(([name, value]) => [asked(value), name]);
  const label = element ? nameOf(before, element) : "";
  const found = enteredIn(move).map((text): [string, string] => [asked(text), label]);
  if (action.type === "upload") found.push(...action.files.map((path): [string, string] => [path, "file"]));
  if (action.type === "drag") found.push([namedDrop(move, action, wording)?.name ?? "", "destination"]);
  if (!element) return found;

  const isPicked = action.type !== "read" && isPickable(before, element) && wording.quotes(element.name);
  const key = isPicked && sharesOf(before, element).length === 1 ? element : rarestKey(before, element, wording);
  const named = key ?? (isPicked ? element : undefined);
  if (named) found.push([dataOf(named), columnOf(before, named) ?? groupOf(before, named) ?? "name"]);
  const record = wording.asksForJudgement ? undefined : before.closest(element, RECORDS);
  for (const datum of record ? dataIn(before, record) : []) {
    const figure = datum !== element && figureShownIn(dataOf(datum), wording.fixedText);
    if (figure) found.push([figure, columnOf(before, datum) ?? "value"]);
  }
  return found;
}

/** Of the goal's words that name the element's record, those that the fewest records share. */
function rarestKey(tree: Tree, element: ScreenElement, wording: Wording): ScreenElement | undefined {
  for (const { record, identity } of recordsAround(tree, element)) {
    if (identity.depth && sharesOf(tree, element).length === 1) break;
    const keys = dataIn(tree, record).filter(
      (each) => each !== element && !FIELDS.has(each.role) && wording.quotes(dataOf(each)),
    );
    const countOf = (key: ScreenElement): number => sharesOf(tree, key).length;
    const [rarest] = keys.sort((a, b) => countOf(a) - countOf(b) || b.name.length - a.name.length);
    if (rarest) return rarest;
  }
  return undefined;
}

function groupOf(tree: Tree, element: ScreenElement): string | undefined {
  return tree
    .lineage(element)
    .slice(1)
    .find(({ role, name }) => name && /group|listbox/.test(role))?.name;
}

export function withSlot(template: string, value: string, name: string): string {
  const occurrence = new RegExp(asWholeWords(value), "u");
  return rewrite(template, { text: (text) => text.split(occurrence).map(literal).join(`{${name}}`) });
}
