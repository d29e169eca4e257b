// Whether what stands in a slot may be more than a value, or less.
import type { Phrasing } from "../skill.js";
import { holdsClause, isJoint } from "./clauses.js";
import { isPlease, isQuestion } from "./courtesy.js";
import { QUOTED, type Reading, tailOf, textOf } from "./readings.js";
import type { Sentence } from "./tokens.js";

export function isDoubtful(part: Reading[number], reading: Reading, goal: Sentence, phrasing: Phrasing): boolean {
  const text = textOf(part, goal);
  const quote = goal.tokens[part.first - 1]?.word;
  if ((quote === '"' || quote === "'") && goal.tokens[part.last + 1]?.word === quote) {
    const hasInnerQuote = goal.tokens.slice(part.first, part.last + 1).some(({ word }) => word === quote);
    return hasInnerQuote && holdsClause(text);
  }
  if (QUOTED.test(text)) return false;
  const mayBeginEarlier = part.first === 0 && !isPlease(goal.text.slice(0, goal.tokens[0]?.from));
  const isLast = part.last === goal.tokens.length - 1;
  if (mayBeginEarlier || (isLast && mayGoOn(goal, phrasing))) return true;
  const next = goal.tokens[part.last + 1]?.word ?? "";
  // An "and" that more fixed words follow leads to the rest of the request, and not to a last item.
  const leadsOn = isJoint(next) && !reading.some(({ first }) => first === part.last + 2);
  const before = goal.tokens[part.first - 1]?.word;
  return holdsClause(text, { before, after: leadsOn ? undefined : next, isAtAnEnd: isLast || part.first === 0 });
}

/** In "Post hello!", "Post call me please" or "Post well done, thanks", the ending may well belong to the value. */
function mayGoOn(goal: Sentence, phrasing: Phrasing): boolean {
  const tail = tailOf(goal);
  if (phrasing.text.trimEnd().endsWith(tail) || (tail === "?" && isQuestion(goal.text))) return false;
  return /^\s*([\p{L}?!？！؟…]|\.\.)/u.test(tail) || !isPlease(tail);
}
