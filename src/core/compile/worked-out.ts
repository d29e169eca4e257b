// Texts that the doer worked out or copied by eye. They will differ next time, so they are never kept.
import { datesIn, isRelative, mayBeOfDate } from "../dates.js";
import { CONTROLS } from "../locate/roles.js";
import { numberIn } from "../rules.js";
import { asWholeWords, mentionsValue, parseTemplate, slotsOf } from "../template.js";
import type { Move } from "./moves.js";
import type { Wording } from "./wording.js";

const DATE_OR_TIME = /\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d/g;
const FIGURES = /\d+(?:[.,]\d+)*/g;
const ARITHMETIC =
  /%|\b(sum|total|average|count|how many|number of|difference|double|twice|half|halve|times|plus|minus|percent|calculate|compute|solve|convert)\b/i;
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** Whether the template's fixed words hold a date or a time that the goal does not give. */
export function holdsDate(template: string, wording: Wording): boolean {
  return fixedIn(template)
    .flatMap((piece) => [...(piece.match(DATE_OR_TIME) ?? []), ...datesIn(piece, "absolute")])
    .some((date) => !wording.mentions(date));
}

/** In a calendar, tomorrow is the 6th only today. */
export function isDayOfCalendar(template: string, wording: Wording): boolean {
  if (!isRelative(wording.fixedText)) return false;
  const isPart = slotsOf(template).length === 0 && mayBeOfDate(template) && !wording.mentions(template);
  return isPart || holdsDate(template, wording);
}

/** Whether a figure beside the template's slots is one that a screen showed, as in "Dear {name}, you owe 412". */
export function holdsCopiedFigure(template: string, moves: Move[], wording: Wording): boolean {
  return fixedIn(template)
    .flatMap((piece) => piece.match(FIGURES) ?? [])
    .some((figure) => !wording.mentions(figure) && shownIn(moves).some((text) => mentionsValue(text, figure)));
}

/** Whether a text that the goal does not give comes from a screen, an output or a sum. The last move types it. */
export function isWorkedOut(text: string, moves: Move[], wording: Wording): boolean {
  const outputs = moves.slice(0, -1).flatMap(({ output }) => output ?? []);
  const isCopied =
    shownIn(moves).some((shown) => shown === text || (/\d/.test(text) && mentionsValue(shown, text))) ||
    outputs.some((output) => text.trim() !== "" && new RegExp(asWholeWords(text), "u").test(output));
  const figure = numberIn(text);
  if (isCopied || figure === undefined) return isCopied;
  if (wording.mentions(NUMBER_WORDS[figure] ?? "")) return false;
  const replacesFigure = Boolean(numberIn(moves.at(-1)?.element?.value ?? ""));
  const mayBeOfValue = figure > 1 && Object.values(wording.values).some((value) => numberIn(value) !== undefined);
  return outputs.length > 0 || replacesFigure || mayBeOfValue || ARITHMETIC.test(wording.fixedText);
}

function fixedIn(template: string): string[] {
  return parseTemplate(template).flatMap((part) => ("text" in part ? part.text : []));
}

function shownIn(moves: Move[]): string[] {
  return moves
    .flatMap(({ before }) => before.screen.elements)
    .flatMap(({ role, name, value }) => (CONTROLS.has(role) ? [] : value === undefined ? name : [name, value]));
}
