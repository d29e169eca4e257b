// Summaries of a screen, for telling what an action did to it.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import { templateOf } from "../template.js";
import { patchOf } from "./crops.js";
import { nameOf, textOf } from "./labels.js";
import { dataIn, dataOf, levelsAround } from "./records.js";
import { CONTROLS, DIALOGS, FIELDS, isProgress, MESSAGES } from "./roles.js";
import type { Tree } from "./tree.js";

export interface Signs {
  /** Differs whenever anything but focus or layout has changed. */
  content: number;
  /** The same, but blind to digits, so that a ticking clock does not keep a screen from being quiet. */
  shape: number;
  spinners: number;
  dialogs: number;
  alerts: string[];
  invalid: { name: string; value: string }[];
}

const ERROR_STYLE = /error|danger|invalid/i;
const REJECTION =
  /\b(required|invalid|must|already|wrong|incorrect|denied|rejected|not (allowed|permitted|valid)|too (long|short|large|small|many)|correct the)/i;
const TROUBLE = /\b(error|fail(ed|ure)?|went wrong|could ?n[o']t|can ?n[o']t|unable|lost|timed? out|try again)\b/i;

const ROWS: ReadonlySet<string> = new Set(["row", "listitem"]);

const known = new WeakMap<Tree, Signs>();

export function signsOf(tree: Tree): Signs {
  const signs = known.get(tree) ?? readSigns(tree);
  known.set(tree, signs);
  return signs;
}

function readSigns(tree: Tree): Signs {
  const { location, elements } = tree.screen;
  const signs: Signs = { content: hash(location), shape: 0, spinners: 0, dialogs: 0, alerts: [], invalid: [] };
  for (const element of elements) {
    if (patchOf(element)) continue;
    const { role, name, value = "" } = element;
    const { checked, selected, disabled, invalid } = element;
    const hasState = (checked ?? selected ?? disabled ?? invalid) !== undefined;
    const state = hasState ? `${role}${checked}${selected}${disabled}${invalid}` : role;
    signs.content = hash(state, hash(element.attributes?.crop ?? value, hash(name, signs.content)));
    signs.shape = hash(state, hash(value, hash(name, signs.shape, true), true));
    if (isProgress(element)) signs.spinners++;
    if (DIALOGS.has(role)) signs.dialogs++;
    if (element.invalid) signs.invalid.push({ name: nameOf(tree, element), value });
    if (isAlert(element)) signs.alerts.push(textOf(tree, element));
  }
  return signs;
}

/** What the app complains of in these alerts. "rejected" means that it plainly turned the input down. */
export function complaintIn(alerts: string[], values: Values): { text: string; rejected: boolean } | undefined {
  // A value that the app only echoes, such as the note "fix error 5", is not its complaint.
  const ownWords = (text: string): string => templateOf(text, values).replace(/\{[^{}]*\}/g, "");
  const trouble = alerts.find((text) => TROUBLE.test(ownWords(text)));
  const rejection = alerts.find((text) => REJECTION.test(ownWords(text)) && !/went wrong|lost|timed? out/i.test(text));
  const text = rejection ?? trouble;
  return text === undefined ? undefined : { text, rejected: rejection !== undefined };
}

/** Equal for two presses that would make the same commit: the same control, record and values. */
export function fingerprint(tree: Tree, element: ScreenElement): string {
  const record = subjectOf(tree, element);
  const isField = ({ role }: ScreenElement): boolean => FIELDS.has(role) && role !== "searchbox";
  const form = tree.lineage(element).find(({ role }) => role === "form");
  const fields = (form ? tree.subtree(form) : tree.screen.elements).filter(isField);
  const data = record ? dataIn(tree, record).filter((each) => !MESSAGES.has(each.role) && !isAlert(each)) : [];
  // A dialog says whom it is about before its form begins.
  const dialog = tree.closest(element, DIALOGS);
  const subject =
    dialog && tree.subtree(dialog).find((each) => each.role === "text" && !isAlert(each) && !isProgress(each));
  const parts = [
    subject?.name,
    `${element.role} ${element.name}`,
    ...tree.withRole("heading").map(({ name }) => name),
    ...data.map(dataOf),
    ...fields.map(({ value, checked }) => `${value}${checked}`),
  ];
  return hash(parts.join("\n")).toString(36);
}

/** The row or card that a press on the element is about. */
export function subjectOf(tree: Tree, element: ScreenElement): ScreenElement | undefined {
  return tree.closest(element, ROWS) ?? levelsAround(tree, element).next().value;
}

/** FNV-1a. */
export function hash(text: string, seed = 0x811c9dc5, skipDigits = false): number {
  let sum = seed;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (!skipDigits || code < 48 || code > 57) sum = Math.imul(sum ^ code, 0x01000193);
  }
  return Math.imul(sum ^ 0xff, 0x01000193) >>> 0;
}

function isAlert({ role, value, attributes }: ScreenElement): boolean {
  if (MESSAGES.has(role)) return value === undefined;
  return !CONTROLS.has(role) && attributes?.class !== undefined && ERROR_STYLE.test(attributes.class);
}
