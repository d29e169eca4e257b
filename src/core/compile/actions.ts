// The action that each move stands for, with parameters in place of this run's values.

import type { Recording } from "../compiler.js";
import { columnOf } from "../locate/labels.js";
import { locate } from "../locate/locate.js";
import { CELLS, CONTROLS, LISTS, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import type { Values } from "../params.js";
import { hasPages } from "../readings.js";
import type { Step, Target } from "../skill.js";
import { outputOf, textEnteredBy } from "../step.js";
import { slotsOf } from "../template.js";
import { containerOf, isPickable } from "./appearance.js";
import { withoutBlanks } from "./blanks.js";
import { dropOf } from "./drops.js";
import { addressOf, forField, typedText } from "./entries.js";
import { type BareStep, intentOf } from "./intent.js";
import { type Move, selectsText } from "./moves.js";
import { daysIn, spellingsOf } from "./spellings.js";
import { identify } from "./targets.js";
import { isJudging, type Wording } from "./wording.js";
import { holdsPartOfValue, isDayOfCalendar } from "./worked-out.js";

export interface PlannedStep {
  step: Step;
  move: Move;
  /** With the outputs that have been read by then. */
  wording: Wording;
}

export function actionsOf(moves: Move[], base: Wording, recording: Recording): PlannedStep[] {
  const spelled = base.with(spellingsOf({ ...base.values, ...daysIn(base.fixedText) }, moves), {});
  let wording = spelled.with({}, namingValues(moves, spelled));
  /** By the name of each output: its latest value, and the spellings of that. */
  const reads = new Map<string, Values>();
  return moves.map((move, index) => {
    const action = actionOf(move, wording, moves.slice(0, index), recording);
    const bare = action && !freezesDay(action, wording) && !freezesRow(action, move, wording) ? action : question(move);
    const { type, ...rest } = withoutBlanks(bare);
    const planned = { step: { type, intent: intentOf(bare), ...rest } as Step, move, wording };
    const output = outputOf(planned.step);
    if (output && move.output && slotsOf(`{${output}}`).length > 0) {
      const read = { [output]: move.output };
      reads.set(output, { ...read, ...spellingsOf(read, moves.slice(index + 1)) });
      wording = spelled.with(Object.assign({}, ...[...reads.values()].toReversed()), wording.naming);
    }
    return planned;
  });
}

/** Gives nothing for a choice that only the doer can make. */
function actionOf(move: Move, wording: Wording, earlier: Move[], { start }: Recording): BareStep | undefined {
  const { action, element } = move;
  const target = element && targetFor(move, wording);
  switch (action.type) {
    case "click": {
      const { at, ...click } = action;
      // Inside a canvas or a bare container, it is the place that was clicked, and a place is no identity.
      const isPlace =
        !element ||
        element.attributes?.tag === "canvas" ||
        (!element.name && move.before.children(element).length > 0 && !CONTROLS.has(element.role) && !target?.record);
      return target && !isPlace ? { ...click, target } : undefined;
    }
    case "fill":
    case "type": {
      const text = typedText(action.text, move, wording, earlier);
      if (text === undefined || (element && !target)) return undefined;
      return action.type === "type" ? { type: "type", target, text } : target && { type: "fill", target, text };
    }
    case "key": {
      const needsFocus = TEXT_FIELDS.has(element?.role ?? "") || /(Enter|Space|Delete| )$/.test(action.keys);
      if (needsFocus && element && !target) return undefined;
      return { type: "key", target: needsFocus ? target : undefined, keys: action.keys };
    }
    case "select": {
      const option = wording.shown(action.option, forField(move, wording.values));
      const isOwnChoice = slotsOf(option).length === 0 && !wording.mentions(action.option);
      const mayDiffer = isOwnChoice && (wording.asksForJudgement || holdsPartOfValue(option, wording));
      return target && !mayDiffer ? { type: "select", target, option } : undefined;
    }
    case "check":
      return target && !wording.asksToToggle ? { type: "check", target, checked: action.checked } : undefined;
    case "hover":
      return target && { type: "hover", target };
    case "drag": {
      const drop = dropOf(move, action, wording);
      return target && drop && { type: "drag", target, ...drop };
    }
    case "upload":
      return target && { type: "upload", target, files: action.files.map((path) => wording.typed(path)) };
    case "download":
      return target && { type: "download", target, as: action.as };
    case "read": {
      // A doer that was content with one of several pages wants no more next time.
      const onePage = move.element && !wording.asksForAll && hasPages(move.before, move.element);
      return target && { type: "read", target, as: action.as, kind: action.kind, ...(onePage && { onePage }) };
    }
    case "open": {
      const address = addressOf(action.target, start, [...earlier, move], wording);
      return address === undefined ? undefined : { type: "open", address };
    }
    case "tool": {
      const args = Object.entries(action.args ?? {}).map(([name, text]) => [
        name,
        typedText(text, move, wording, earlier),
      ]);
      if (args.some(([, text]) => text === undefined)) return undefined;
      return { ...action, args: args.length > 0 ? Object.fromEntries(args) : undefined };
    }
    case "back":
    case "switch":
      return action;
    case "scroll":
    case "wait":
      return undefined;
  }
}

function freezesDay(step: BareStep, wording: Wording): boolean {
  if (step.type === "open") return isDayOfCalendar(step.address ?? "", wording);
  const picked = step.type === "click" || step.type === "check" ? step.target.name : undefined;
  const text = "option" in step ? step.option : "text" in step ? step.text : picked;
  return text !== undefined && isDayOfCalendar(text, wording);
}

/** "The oldest open ticket" is a choice even on a day when only one is open, and so is "every ticket". */
function freezesRow(step: BareStep, { element, before }: Move, wording: Wording): boolean {
  const isOpenEnded = wording.asksForJudgement || wording.asksForAll;
  if (!isOpenEnded || !element || (step.type !== "click" && step.type !== "check")) return false;
  const { name = "", record } = step.target;
  const names = [name, ...(record?.has.map(({ text }) => text) ?? [])];
  const isInTable = before.closest(element, CELLS) && columnOf(before, element);
  const isTicked = step.type === "check" && before.closest(element, RECORDS) && !wording.mentions(name);
  const isHeader = before.lineage(element).some(({ role }) => role === "columnheader");
  return Boolean(isInTable || isTicked) && !isHeader && !names.some((text) => slotsOf(text)[0] || isJudging(text));
}

function question({ action }: Move): BareStep {
  return { type: "ask", action: action.type, as: outputOf(action) };
}

function targetFor(move: Move, wording: Wording): Target | undefined {
  const { action, element, before: tree } = move;
  if (!element) return undefined;
  // A whole list is known by what it is, since what it holds is the answer.
  const list = action.type === "read" && LISTS.has(element.role) && containerOf(tree, element, wording);
  if (list && locate(tree, list, wording.values).length === 1) return list;
  // The note "Save" does not make the Save button a parameter.
  const isData = isPickable(tree, element) || (tree.closest(element, RECORDS) && element.role !== "button");
  const isNamed = slotsOf(wording.shown(element.name)).length > 0 || wording.mentions(element.name);
  return identify({
    tree,
    element,
    wording,
    nameValues: isData ? wording.values : wording.naming,
    isRead: action.type === "read" || (selectsText(move) && !isNamed),
  });
}

/** The values that name a record: those never typed into a form, and those that were typed to find one. */
function namingValues(moves: Move[], wording: Wording): Values {
  const entered = moves.flatMap(({ action }) => textEnteredBy(action) ?? []);
  const inTargets = moves.flatMap((move) => {
    const { name = "", label = "", record } = targetFor(move, wording.with({}, {})) ?? {};
    return [name, label, ...(record?.has.map(({ text }) => text) ?? [])].flatMap(slotsOf);
  });
  const names = ([name, value]: [string, string]): boolean =>
    inTargets.includes(name) || !entered.some((text) => text.includes(value));
  return Object.fromEntries(Object.entries(wording.values).filter(names));
}
