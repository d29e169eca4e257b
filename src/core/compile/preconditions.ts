// What must show before a step, so that it acts on the right page and sends the right state.
import { CHROME, CONTROLS, DIALOGS, FIELDS, RECORDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Condition, Fact, Target } from "../skill.js";
import { isSetting, textsIn } from "../step.js";
import { anyNumbers, hasWholeWords, isOneSlot, literal, slotsOf } from "../template.js";
import { expectedWrites, pathPattern } from "../writes.js";
import { isSearch } from "./appearance.js";
import { anyOf, distinct, identityOnly, landmarksOf, placeOf } from "./conditions.js";
import { type Move, onlyIn, takesSuggestion } from "./moves.js";
import { aroundValues, besideValues } from "./patterns.js";
import { identify } from "./targets.js";
import type { Wording } from "./wording.js";

/** One may only echo the search. */
const MAX_RESULT_MARKS = 2;

/** What says whose page this is, and whom the element's dialog is asking about. */
export function pageIdentityOf({ before: tree, element }: Move, wording: Wording): Fact[] {
  const naming = (elements: readonly ScreenElement[], trim: (template: string) => string): Target[] =>
    elements.flatMap((each) => {
      const name = wording.shown(each.name, wording.naming);
      if (slotsOf(name).length === 0 || tree.closest(each, RECORDS)) return [];
      return [{ ...placeOf(tree, each), name: anyNumbers(trim(name)) }];
    });
  const dialog = element && tree.closest(element, DIALOGS);
  const headings = naming(tree.withRole("heading"), aroundValues);
  const inDialog = (role: string): ScreenElement[] =>
    dialog ? tree.subtree(dialog).filter((each) => each.role === role) : [];
  const asked = [...naming(inDialog("heading"), aroundValues), ...naming(inDialog("text"), besideValues)];
  // "Results for {name}" only echoes the search, so a heading that is just the value says more.
  const page = headings.find(({ name }) => isOneSlot(name ?? "")) ?? headings[0];
  return distinct([page, asked[0]].flatMap((target): Fact[] => (target ? [{ is: "shown", target }] : [])));
}

/** A search for "Acme Labs" may lead straight to "Acme Labs Europe". This is where the page says whom it has found. */
export function searchResultOf(move: Move, moves: Move[], wording: Wording): Fact[] {
  const tree = move.before;
  const search = searchBefore(move, moves, wording);
  if (!search) return [];
  // One row of a list may equal the search by chance. A row that is headed by a label is a field of the one record.
  const isOfPage = (element: ScreenElement): boolean => {
    const record = tree.closest(element, RECORDS);
    return record ? tree.children(record).some(({ role }) => role === "rowheader") : !tree.closest(element, CHROME);
  };
  const found = onlyIn(tree, search.before).flatMap((element): Fact[] => {
    const name = wording.shown(element.name, search.sought);
    const isNamed = element.role === "heading" ? slotsOf(name).length > 0 : isOneSlot(name.replace(/^[^{}:]+: /, ""));
    if (!isNamed || CONTROLS.has(element.role) || !isOfPage(element)) return [];
    return [{ is: "shown", target: { ...placeOf(tree, element), name: anyNumbers(aroundValues(name)) } }];
  });
  return distinct(found).slice(0, MAX_RESULT_MARKS);
}

/** The latest value that was typed to find a record, and that no target then picked: in a search, or never saved. */
function searchBefore(move: Move, moves: Move[], wording: Wording): { before: Tree; sought: Values } | undefined {
  const { values, naming } = wording;
  const saved = moves.flatMap(({ writes }) => expectedWrites(writes, values)).flatMap(({ carries }) => carries);
  const showsWhatIsSaved = move.action.type === "read" || moves.some(({ writes }) => writes.length > 0);
  for (const { action, element, before } of moves.slice(0, moves.indexOf(move)).toReversed()) {
    if (action.type !== "fill" || !element) continue;
    const name = Object.keys(values).find((each) => values[each] === action.text && !Object.hasOwn(naming, each));
    if (name && (isSearch(element) || (showsWhatIsSaved && !saved.includes(name))))
      return { before, sought: { [name]: action.text } };
  }
  return undefined;
}

/** With no `start`, the run carries on from whatever is showing, which had better be the right screen. */
export function startOf({ before }: Move, wording: Wording): Condition[] {
  const marks = landmarksOf(before, wording).filter((fact) => fact.is === "shown" && fact.target.role === "heading");
  return marks.length > 0
    ? [anyOf([{ is: "at", path: pathPattern(before.screen.location, wording.values) }, ...marks])]
    : [];
}

/** The first suggestion for "Acme Labs" may be "Acme Labs Europe". */
export function highlightedBefore(move: Move, wording: Wording): Fact[] {
  const tree = move.before;
  const [element, ...others] = takesSuggestion(move) ? tree.withRole("option").filter(({ selected }) => selected) : [];
  const target = element && others.length === 0 && identify({ tree, element, wording, nameValues: wording.values });
  const isNamed = target && textsIn(target).some((text) => slotsOf(text).length > 0);
  return isNamed ? [{ is: "set", target: identityOnly(target), selected: true }] : [];
}

/** What is as the goal wants it, though no step sets it so: by default, or by keys that only counted places. */
export function statesAskedFor({ before: tree }: Move, moves: Move[], wording: Wording): Fact[] {
  const set = moves.flatMap(({ action, element }) =>
    element && (isSetting(action) || action.type === "type") ? element.name : [],
  );
  // As a date field does after a click on the day in its picker.
  const followsValue = ({ ref, value = "" }: ScreenElement): boolean =>
    Object.values(wording.values).some((each) => hasWholeWords(value, each)) &&
    moves.some(({ before }) => (before.get(ref)?.value ?? value) !== value);
  return tree.screen.elements.flatMap((element): Fact[] => {
    const state = stateAskedOf(element, wording);
    if (!state || set.includes(element.name) || followsValue(element) || tree.closest(element, RECORDS)) return [];
    const target = identify({ tree, element, wording, nameValues: {} });
    return target ? [{ is: "set", target, ...state }] : [];
  });
}

function stateAskedOf(
  { role, name, checked, selected, value }: ScreenElement,
  wording: Wording,
): Pick<Extract<Fact, { is: "set" }>, "checked" | "selected" | "value"> | undefined {
  if (checked !== undefined) return wording.mentions(name) && (checked || role !== "radio") ? { checked } : undefined;
  if (role === "option" || role === "treeitem") return selected && wording.mentions(name) ? { selected } : undefined;
  if (!value || !FIELDS.has(role)) return undefined;
  // The state "IN" is not the goal's "in".
  const isAsked = value.length > 2 ? wording.mentions(value) : wording.quotes(value);
  return isAsked ? { value: literal(value) } : undefined;
}
