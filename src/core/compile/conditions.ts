// What must show after a step, derived from what changed between screens. Each is tried on the recording before it is kept.
import { baselineFor, effectOf, isSet, pathOf } from "../locate/conditions.js";
import { patchOf, shapeOf } from "../locate/crops.js";
import { titleOf } from "../locate/labels.js";
import { CONTROLS, DIALOGS, isProgress, MESSAGES } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import { isMet, sceneOf } from "../locate/watch.js";
import type { ScreenElement } from "../screen.js";
import type { Condition, Fact, Target } from "../skill.js";
import { isDoubleClick } from "../step.js";
import { anyNumbers, essence, fill, fixedTextOf, slotsOf } from "../template.js";
import { pathPattern } from "../writes.js";
import { changedScreen, elementAfter, type Move, onlyIn, takesSuggestion } from "./moves.js";
import { aroundValues } from "./patterns.js";
import type { Wording } from "./wording.js";

const MAX_ALTERNATIVES = 3;
const MAX_TEXT_LENGTH = 160;
/** How many changed elements are considered as evidence. A new page has thousands. */
const MAX_CANDIDATES = 12;
const TIME_WORDS =
  /\b(ago|today|yesterday|now|(mon|tues|wednes|thurs|fri|satur|sun)day)\b|\d:\d\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

export interface Outlook {
  wording: Wording;
  /** The texts that were read, which will differ next time. */
  readings: string[];
  /** Nothing but the screen can show that this commit went through. */
  isBlindCommit: boolean;
  isCommit: boolean;
  next?: Target;
  own?: Target;
}

/** That the field or box holds what the step gave it, if it did in the recording. */
export function stateAfter(move: Move, text: string | undefined, wording: Wording): Fact | undefined {
  const { action } = move;
  const element = elementAfter(move);
  if (action.type === "check")
    return element?.checked === undefined ? undefined : { is: "set", checked: action.checked };
  if (action.type === "click") return element && selectionAfter(move, element, wording);
  if (text === undefined || element?.value === undefined) return undefined;
  const hasSecret = slotsOf(text).some((name) => !Object.hasOwn(wording.values, name));
  if (hasSecret || isSet({ is: "set", value: text }, element, wording.values)) return { is: "set", value: text };
  const isReformatted = essence(element.value) === essence(fill(text, wording.values));
  return isReformatted ? { is: "set", value: text, reformatted: true } : undefined;
}

/** A click on a tab or a toggle button means "make it so". Pressing "Star" again would take the star away. */
function selectionAfter(
  { element: before }: Move,
  { name, selected }: ScreenElement,
  wording: Wording,
): Fact | undefined {
  const isTab = before?.role === "tab" && selected;
  const isToggle =
    before?.role === "button" && before.name === name && before.selected === !selected && !wording.asksToToggle;
  return isTab || (isToggle && selected !== undefined) ? { is: "set", selected } : undefined;
}

/** The evidence that a move had its effect. */
export function effectsOf(move: Move, outlook: Outlook): Condition[] {
  if (!changedScreen(move)) return [];
  const { wording, isBlindCommit, isCommit, next, own } = outlook;
  const { before, after } = move;
  const about = (is: "shown" | "gone", elements: ScreenElement[]): Fact[] =>
    elements.flatMap((element) => {
      const target = describe(is === "shown" ? after : before, element, outlook);
      return target ? [{ is, target }] : [];
    });
  const proving = (facts: Fact[]): Fact[] =>
    distinct(facts)
      .slice(0, MAX_CANDIDATES)
      .filter((fact) => proves(fact, move, wording));

  const added = onlyIn(after, before);
  const shown = about("shown", added);
  const withValues = proving(shown.filter((fact) => "target" in fact && slotsOf(fact.target?.name ?? "").length > 0));
  const landmarks = proving(about("shown", added.filter(isLandmark))).slice(0, 2);
  const arrival = proving([{ is: "at", path: pathPattern(after.screen.location, wording.values) }]);
  const nextShown = proving(next ? [{ is: "shown", target: identityOnly(next) }] : []);
  const recordGone = isCommit && own?.record ? proving(about("gone", removedNames(move, wording))).slice(0, 1) : [];

  // A last step, one that only the screen can vouch for, and one that takes what is highlighted must show its values.
  const mustShowValues = (isBlindCommit || (!next && !isCommit) || takesSuggestion(move)) && withValues.length > 0;
  const ofCommit = isBlindCommit ? landmarks : [...landmarks, ...withValues, ...arrival];
  // The first half of a double click may change the address or the heading, which says nothing of the second.
  const ofMove = isDoubleClick(move.action) ? nextShown : [...nextShown, ...landmarks, ...arrival];
  const strong = mustShowValues ? withValues : isCommit ? ofCommit : ofMove;
  if (strong.length > 0) return [anyOf(strong), ...recordGone];
  if (recordGone.length > 0) return recordGone;

  const controls = added.filter(({ role }) => CONTROLS.has(role));
  const weaker = [
    nextShown,
    proving(about("shown", controls)),
    proving(own ? [{ is: "gone", target: identityOnly(own) }] : []),
    proving(shown),
    arrival,
  ];
  return [anyOf(weaker.find((facts) => facts.length > 0) ?? [{ is: "changed" }])];
}

/** The names of records that the move took off a screen that it stayed on. */
function removedNames({ before, after }: Move, { naming }: Wording): ScreenElement[] {
  const namesRecord = ({ name }: ScreenElement): boolean => Object.values(naming).includes(name);
  const hasStayed = pathOf(before.screen.location) === pathOf(after.screen.location);
  return hasStayed && !onlyIn(after, before).some(namesRecord) ? onlyIn(before, after).filter(namesRecord) : [];
}

function isLandmark({ role }: ScreenElement): boolean {
  return role === "heading" || DIALOGS.has(role) || MESSAGES.has(role);
}

/** What marks a screen as the one it is, for a step whose effect was seen without the screen before it. */
export function landmarksOf(tree: Tree, wording: Wording): Fact[] {
  const marks = tree.screen.elements.filter(isLandmark);
  const outlook: Outlook = { wording, readings: [], isBlindCommit: false, isCommit: false };
  return marks.flatMap((element): Fact[] => {
    const target = describe(tree, element, outlook);
    return target ? [{ is: "shown", target }] : [];
  });
}

export function anyOf(facts: Fact[]): Condition {
  const of = distinct(facts).slice(0, MAX_ALTERNATIVES);
  return of.length === 1 ? (of[0] as Fact) : { is: "any", of };
}

/** A fact needs a target's identity, and not the hints that heal it. */
export function identityOnly({ hints, ...identity }: Target): Target {
  return identity;
}

export function distinct(facts: Fact[]): Fact[] {
  return [...new Map(facts.map((fact) => [JSON.stringify(fact), fact])).values()];
}

function proves(fact: Fact, { before, after }: Move, { values }: Wording): boolean {
  if ("target" in fact && patchOf(fact.target)) return false;
  const baseline = baselineFor([fact], sceneOf(before.screen, values));
  return isMet(effectOf([fact], baseline, sceneOf(after.screen, values)));
}

function describe(tree: Tree, element: ScreenElement, { wording, readings }: Outlook): Target | undefined {
  const shape = shapeOf(element);
  if (shape) return { ...placeOf(tree, element), crop: { shape } };
  const text = titleOf(tree, element);
  if (isProgress(element) || readings.includes(text) || (element.value !== undefined && !CONTROLS.has(element.role)))
    return undefined;
  const template = wording.shown(
    text,
    CONTROLS.has(element.role) && element.role !== "link" ? wording.naming : wording.values,
  );
  const fixed = fixedTextOf(template, " ");
  const hasValue = slotsOf(template).length > 0;
  // A lone "2" that equals the number of the chosen record is more likely some counter.
  if (/^\d\d?$/.test(text) && Object.values(wording.naming).includes(text)) return undefined;
  if (fixed.length > MAX_TEXT_LENGTH || TIME_WORDS.test(fixed) || !(hasValue || /\p{L}/u.test(fixed))) return undefined;
  return { ...placeOf(tree, element), name: anyNumbers(hasValue ? aroundValues(template) : template) };
}

export function placeOf(tree: Tree, element: ScreenElement): Target {
  const dialog = DIALOGS.has(element.role) ? undefined : tree.closest(element, DIALOGS);
  return dialog ? { role: element.role, within: { role: dialog.role } } : { role: element.role };
}
