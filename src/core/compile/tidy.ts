// From what the doer did to what it meant: a model fumbles, scrolls and backtracks, and a skill should not.
import { COOKIES, isAnswer } from "../locate/dismiss.js";
import { counterpart } from "../locate/ground.js";
import { textOf } from "../locate/labels.js";
import { CONTROLS, DIALOGS, isPassword, TEXT_FIELDS, TOGGLES } from "../locate/roles.js";
import { signsOf } from "../locate/signs.js";
import { isDoubleClick, isSetting } from "../step.js";
import { looksLikeCommit, mayCommit, onlyDeclines } from "./commits.js";
import { changedScreen, elementAfter, type Move, onlyIn, selectsText, signsAround } from "./moves.js";

const EDITING_KEY = /^(Backspace|Delete|(Control|Meta|ControlOrMeta)\+Backspace)$/i;
const SELECT_ALL = /^(Control|Meta|ControlOrMeta)\+a$/i;
const CARET_KEY = /(^|\+)(Arrow\w+|Home|End)$/i;

export function tidy(moves: Move[], goal = ""): Move[] {
  const isAside = (move: Move, index: number): boolean =>
    !COOKIES.test(goal) && index < moves.length - 1 && answersCookieNotice(move, moves.slice(0, index));
  const meant = mergeTyping(
    moves
      .filter((move, index) => !isAside(move, index))
      .map(asSetting)
      .map(asChoice),
  );
  return dropDetours(meant.filter((move, index) => matters(move, meant.slice(0, index), meant.slice(index + 1))));
}

/** A click on a tick box means "make it so", whatever state the box is in next time. */
function asSetting(move: Move): Move {
  const { action, element } = move;
  const toggles =
    action.type === "click" ? !action.modifiers?.length : action.type === "key" && /^( |Space)$/.test(action.keys);
  if (!toggles || !element || !TOGGLES.has(element.role) || element.checked === undefined) return move;
  const checked = elementAfter(move)?.checked ?? (element.role === "radio" || !element.checked);
  return { ...move, action: { type: "check", at: { ref: element.ref }, checked } };
}

/** A key that steps through a drop-down means the option that it comes to, wherever that is next time. */
function asChoice(move: Move): Move {
  const { action, element } = move;
  if (action.type !== "key" || !element?.options) return move;
  const option = elementAfter(move)?.value;
  if (!option || option === element.value || !element.options.includes(option)) return move;
  return { ...move, action: { type: "select", at: { ref: element.ref }, option } };
}

/** Typing, selecting and deleting in one field become one `fill` with the text that they came to. */
function mergeTyping(moves: Move[]): Move[] {
  const merged: Move[] = [];
  moves.forEach((move, index) => {
    const open = merged.findLastIndex((earlier) => changedScreen(earlier) || earlier.action.type === "fill");
    const earlier = merged[open];
    const soFar = earlier?.action.type === "fill" && isOnSameElement(earlier, move) ? earlier.action.text : undefined;
    const text = textAfter(move, soFar, moves[index - 1]);
    if (text === undefined || !move.element) {
      merged.push(move);
      return;
    }
    const first = earlier && soFar !== undefined ? earlier : move;
    const writes = first === move ? move.writes : [...first.writes, ...move.writes];
    if (first !== move) merged.length = open;
    merged.push({ ...first, action: { type: "fill", at: { ref: move.element.ref }, text }, after: move.after, writes });
  });
  return merged;
}

/** All that the field holds after the move, if the doer typed all of it. */
function textAfter(move: Move, soFar: string | undefined, previous: Move | undefined): string | undefined {
  const { action, element } = move;
  if (action.type === "fill") return action.text;
  if (!element || !TEXT_FIELDS.has(element.role)) return undefined;
  const value = elementAfter(move)?.value;
  if (action.type === "key") {
    const isOwnText = value === "" || (soFar !== undefined && !isPassword(element));
    return EDITING_KEY.test(action.keys) && isOwnText ? value : undefined;
  }
  if (action.type !== "type") return undefined;
  const wasSelected = previous?.action.type === "key" && SELECT_ALL.test(previous.action.keys);
  if (!element.value || wasSelected || value === action.text) return action.text;
  if (soFar === undefined) return undefined;
  return isPassword(element) || value === undefined || value.endsWith(action.text) ? soFar + action.text : value;
}

function matters(move: Move, earlier: Move[], later: Move[]): boolean {
  const { action, element } = move;
  const next = later.find(({ action }) => action.type !== "scroll");
  const revealsNext = next?.element !== undefined && !counterpart(next.before, next.element, move.before);
  if (action.type === "scroll") return false;
  if (action.type === "hover") return revealsNext;
  if (action.type === "select" && element?.role === "combobox" && element.options && move.writes.length === 0)
    return !(next?.action.type === "select" && isOnSameElement(move, next));
  if (action.type !== "click" && action.type !== "key") return true;

  const isRepeated = later.some((other) => other.action.type === action.type && isOnSameElement(move, other));
  const [before, after] = signsAround(move);
  const wasRefused = move.writes.length > 0 && move.writes.every(({ status }) => Number(status) >= 400);
  if (isRepeated && (wasRefused || after.invalid.length > before.invalid.length)) return false;
  if (move.writes.length > 0) return true;
  if ((later.length > 0 && isInterruption(move, earlier)) || onlySelected(move, later)) return false;

  const isOnField = TEXT_FIELDS.has(element?.role ?? "");
  if (isOnField && action.type === "click" && next && isSetting(next.action) && isOnSameElement(move, next))
    return false;
  if (changedScreen(move)) return true;
  // Typing at the caret needs the keys and clicks that put it there.
  if (next?.action.type === "type") return true;
  // No tree shows what is selected, and the next step may copy, cut or format it.
  const selects =
    action.type === "key"
      ? SELECT_ALL.test(action.keys) || (isOnField && CARET_KEY.test(action.keys))
      : (isOnField && (action.count ?? 1) > 1) || selectsText(move);
  if (selects && next && !isSetting(next.action)) return true;
  if (action.type === "key") return !isRepeated && (mayCommit(action, element) || /\+[cv]$/i.test(action.keys));
  return !isRepeated && mayCommit(action, element) && (CONTROLS.has(element?.role ?? "") || later.length === 0);
}

/** A double click that a busy app took for two single ones, and that opened its item when it was made again. */
function onlySelected(move: Move, [again, next]: Move[]): boolean {
  if (!again || !next?.element || move.element?.role === "button") return false;
  const hasOpened = !counterpart(next.before, next.element, again.before);
  return isDoubleClick(move.action) && isDoubleClick(again.action) && isOnSameElement(move, again) && hasOpened;
}

/** The doer turned down a pop-up that it had not asked for. Replay deals with those when they come. */
function isInterruption(move: Move, earlier: Move[]): boolean {
  if (!move.element || !move.before.closest(move.element, DIALOGS) || !onlyDeclines(move)) return false;
  return isUnasked(earlier);
}

/** The notice will not be there once it has been answered, so its answer cannot be a step. */
function answersCookieNotice(move: Move, earlier: Move[]): boolean {
  const { action, element, before } = move;
  const notice = element && before.closest(element, DIALOGS);
  if (action.type !== "click" || !notice || !isAnswer(element)) return false;
  return COOKIES.test(textOf(before, notice)) && !elementAfter(move) && isUnasked(earlier);
}

/** Whether the dialog that is showing came with its page, and not from one of these moves. */
function isUnasked(earlier: Move[]): boolean {
  const opener = earlier.findLast((other) => onlyIn(other.after, other.before).some(({ role }) => DIALOGS.has(role)));
  return !opener || opener.before.screen.location !== opener.after.screen.location;
}

/** Drops each stretch that came back to where it began and left nothing behind. */
function dropDetours(moves: Move[]): Move[] {
  for (const [from, first] of moves.entries()) {
    const start = signsOf(first.before).content;
    const to = moves.findLastIndex(({ after }, index) => index > from && signsOf(after).content === start);
    const stretch = moves.slice(from, to + 1);
    if (to > from && to < moves.length - 1 && changedScreen(first) && isDetour(stretch)) {
      return dropDetours(moves.toSpliced(from, stretch.length));
    }
  }
  return moves;
}

function isDetour(stretch: Move[]): boolean {
  const leavesTrace = (move: Move): boolean =>
    move.writes.length > 0 || move.output !== undefined || move.action.type === "switch" || looksLikeCommit(move);
  if (stretch.some(leavesTrace)) return false;
  // A switch that is flipped on another screen stays flipped, unless that screen was cancelled.
  const last = stretch.at(-1);
  const isCancelled = last !== undefined && onlyDeclines(last) && /^cancel$/i.test(last.element?.name ?? "");
  return isCancelled || stretch.every(({ action }) => !isSetting(action) && action.type !== "type");
}

function isOnSameElement(earlier: Move, later: Move): boolean {
  if (!earlier.element || !later.element) return earlier.element === later.element;
  return counterpart(earlier.before, earlier.element, later.before) === later.element;
}
