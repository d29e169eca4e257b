// Which actions change something for good. Where writes can be seen, they decide; elsewhere the screen has to.
import type { Action } from "../action.js";
import { isDeclining } from "../locate/dismiss.js";
import { destinationOf } from "../locate/locate.js";
import { DIALOGS, FIELDS, MESSAGES, TEXT_FIELDS } from "../locate/roles.js";
import type { ScreenElement } from "../screen.js";
import { elementAfter, type Move, onlyIn, selectsText, signsAround } from "./moves.js";

const CHOOSERS: ReadonlySet<string> = new Set([...FIELDS, "tab", "option"]);
const OPENABLES: ReadonlySet<string> = new Set(["menu", "listbox", "menuitem", "option"]);
const NAVIGATION = /^(open|view|show|details|more|back|search|find)\b/i;
const HARMLESS_KEY = /^((Shift\+)?(Tab|Arrow\w+|Home|End|Page\w+)|Escape|(Control|Meta|ControlOrMeta)\+[acf])$/i;

/** Whether an action might be a commit, judging before it is made. */
export function mayCommit(action: Action, element: ScreenElement | undefined): boolean {
  if (["tool", "drag", "upload", "download"].includes(action.type)) return true;
  if (action.type === "click") return !CHOOSERS.has(element?.role ?? "") && !destinationOf(element);
  if (action.type !== "key" || HARMLESS_KEY.test(action.keys)) return false;
  if (element?.role === "searchbox") return false;
  return !TEXT_FIELDS.has(element?.role ?? "") || /Enter$|^(Control|Meta|ControlOrMeta)\+[^vxz]/i.test(action.keys);
}

/** Whether an action that sent no write counts as a commit all the same. */
export function looksLikeCommit(move: Move): boolean {
  if (move.action.type === "download" || selectsText(move)) return false;
  return mayCommit(move.action, move.element) && !onlyOpens(move) && !onlyDeclines(move);
}

/** It closed a dialog or left a form by its "Cancel". */
export function onlyDeclines(move: Move): boolean {
  const { action, element, before } = move;
  const declines = action.type === "key" ? action.keys === "Escape" : element !== undefined && isDeclining(element);
  if (!declines || !element) return declines;
  const isWayOut = before.closest(element, DIALOGS) !== undefined || /^cancel$/i.test(element.name);
  return isWayOut && !elementAfter(move) && !onlyIn(move.after, before).some(({ role }) => MESSAGES.has(role));
}

function onlyOpens(move: Move): boolean {
  const { element, before, after } = move;
  const added = onlyIn(after, before);
  if (move.action.type === "tool" || added.some(({ role, value }) => MESSAGES.has(role) && value === undefined))
    return false;
  const [then, now] = signsAround(move);
  // A dialog with one button reports something. One that asks has a choice or a field.
  const asks = added.filter(({ role }) => role === "button").length > 1 || added.some(({ role }) => FIELDS.has(role));
  if (now.dialogs > then.dialogs) return asks;
  if (now.dialogs < then.dialogs) return false;

  const hasSubmitted = before.screen.elements.some(
    (field) => TEXT_FIELDS.has(field.role) && field.role !== "searchbox" && field.value && isEmptied(field, move),
  );
  if (hasSubmitted) return false;
  if (added.some(({ role }) => OPENABLES.has(role) || TEXT_FIELDS.has(role))) return true;
  return added.length > 0 && NAVIGATION.test(element?.name ?? "");
}

function isEmptied(field: ScreenElement, move: Move): boolean {
  return elementAfter({ ...move, element: field })?.value !== field.value;
}
