// A recorded moment, made ready for the compiler's questions.
import type { Action } from "../action.js";
import type { Moment, Recording } from "../compiler.js";
import type { Write } from "../executor.js";
import { UNREADABLE } from "../locate/crops.js";
import { counterpart } from "../locate/ground.js";
import { TEXT_FIELDS } from "../locate/roles.js";
import { type Signs, signsOf } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import type { Screen, ScreenElement } from "../screen.js";

export interface Move {
  action: Action;
  /** What it was aimed at, in `before`. */
  element?: ScreenElement;
  before: Tree;
  after: Tree;
  writes: Write[];
  usedSocket?: boolean;
  output?: string;
}

export function movesOf({ moments, end }: Recording): Move[] {
  return moments.map((moment, index) => moveOf(moment, moments[index + 1]?.before ?? end));
}

/** `later` is the screen when the doer next looked, which has had longer to settle. */
export function moveOf({ ref, before, after, writes = [], ...rest }: Moment, later: Screen = after): Move {
  const tree = Tree.of(before);
  const hasReverted = signsOf(Tree.of(later)).content === signsOf(tree).content;
  return { ...rest, element: tree.get(ref), before: tree, after: Tree.of(hasReverted ? after : later), writes };
}

export function signsAround({ before, after }: Move): [Signs, Signs] {
  return [signsOf(before), signsOf(after)];
}

export function changedScreen(move: Move): boolean {
  const [before, after] = signsAround(move);
  return before.content !== after.content;
}

/** A triple click selects a paragraph, whatever its words. */
export function selectsText({ action, element }: Pick<Move, "action" | "element">): boolean {
  return action.type === "click" && action.count === 3 && element?.role === "text";
}

/** The key takes whichever suggestion of a list is highlighted. */
export function takesSuggestion({ action, element, before }: Move): boolean {
  const isTaking = action.type === "key" && /^(Enter|Tab)$/.test(action.keys);
  return isTaking && TEXT_FIELDS.has(element?.role ?? "") && before.withRole("option").length > 0;
}

/** The move's element as it stands afterwards. */
export function elementAfter({ element, before, after }: Move): ScreenElement | undefined {
  return element && counterpart(before, element, after);
}

/** The elements of `tree` beyond those of the same role and name in `other`. */
export function onlyIn(tree: Tree, other: Tree): ScreenElement[] {
  const counts = new Map<string, number>();
  // A text that was in doubt and no longer is has not appeared.
  const keyOf = ({ role, name, attributes }: ScreenElement): string =>
    `${role} ${attributes?.crop ?? name.replace(UNREADABLE, "")}`;
  for (const element of other.screen.elements) counts.set(keyOf(element), (counts.get(keyOf(element)) ?? 0) + 1);
  return tree.screen.elements.filter((element) => {
    const left = counts.get(keyOf(element)) ?? 0;
    counts.set(keyOf(element), left - 1);
    return left <= 0;
  });
}
