// Texts that the doer worked out or copied by eye. They will differ next time, so they are never kept.
import { datesIn, isRelative, mayBeOfDate } from "../dates.js";
import { labelOf, textOf } from "../locate/labels.js";
import { CONTROLS, DIALOGS, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import { wordsOf } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import { piecesOf } from "../route.js";
import { numberIn } from "../rules.js";
import type { ScreenElement } from "../screen.js";
import { hasWholeWords, literal, mentionsValue, parseTemplate, slotsOf } from "../template.js";
import type { Move } from "./moves.js";
import { enteredIn } from "./spellings.js";
import { Wording } from "./wording.js";

const DATE_OR_TIME = /\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d/g;
const FIGURES = /\d+(?:[.,]\d+)*/g;
const ARITHMETIC =
  /%|\b(sum|total|average|count|how many|number of|difference|double|twice|half|halve|times|plus|minus|percent|calculate|compute|solve|convert)\b/i;
const COMPOSING =
  /\b(translate|summari[sz]e|summary|initials|abbreviate|rewrite|rephrase|paraphrase|describe|reply|respond|answer|reverse|generate|random|unique)\b/i;
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
/** What counting or judging comes to, and what many an element shows by chance. */
const TALLY = new RegExp(`^(?:\\d{1,3}|${NUMBER_WORDS.join("|")}|none|yes|no|true|false)$`, "i");
/** Words that put a question, and say nothing of what it is about. */
const ASKING = new Set(
  `a an the of for in on at to from with by is are was were be do does did has have had there s what which how many much
  number count tell give show get read find look up me us my our i we please now current currently`.split(/\s+/),
);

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

/** Whether the template's fixed words hold a record's text that a screen showed, as in "Ask Bo Chan". */
export function holdsCopiedName(template: string, moves: Move[], wording: Wording): boolean {
  const fixed = fixedIn(template).filter((piece) => /\p{L}/u.test(piece) && !wording.mentions(piece));
  const isCopied = (name: string): boolean =>
    fixed.some((piece) => mentionsValue(piece, name)) && !wording.mentions(name);
  // A file dialog lists the folders of a path, wherever that path came from.
  const folders = wording.asksForJudgement ? [] : template.split(/[/\\]/).slice(1, -1);
  return moves.some(({ before }) =>
    before.screen.elements.some((element) => {
      const { role, name } = element;
      if (!isCopied(name) || role === "columnheader" || (CONTROLS.has(role) && role !== "link")) return false;
      if (folders.includes(name) && before.closest(element, DIALOGS)) return false;
      // Outside a record, a lone word is more likely a label.
      return wordsOf(name).length > 1 || before.closest(element, RECORDS) !== undefined;
    }),
  );
}

/** Whether they hold what the app had put in a field, as when a line is added to a note. The last move types them. */
export function holdsOldContent(template: string, moves: Move[], wording: Wording): boolean {
  const own = moves.slice(0, -1).flatMap(enteredIn);
  const pieces = fixedIn(template);
  return moves
    .flatMap(({ before }) => before.screen.elements)
    .flatMap(({ role, value }) => (TEXT_FIELDS.has(role) && value?.trim()) || [])
    .filter((content) => pieces.some((piece) => mentionsValue(piece, content)))
    .some((content) => !wording.mentions(content) && !own.some((text) => text.includes(content)));
}

/** Whether the template's fixed words hold a part of a value, as "Dear Ann" and "ann.lee@" do of "Ann Lee". */
export function holdsPartOfValue(template: string, wording: Wording): boolean {
  const isList = (value: string): boolean => value.startsWith("[");
  const parts = new Set(Object.values(wording.values).flatMap((value) => (isList(value) ? [] : wordsOf(value))));
  return fixedIn(template)
    .flatMap(wordsOf)
    .some((word) => parts.has(word) && !wording.mentions(word));
}

/** Whether a route names today's record, by a part of a value or by an id. What `start` has is the host's own. */
export function leadsToTodaysRecord(route: string, start: string, moves: Move[], wording: Wording): boolean {
  const isShown = (id: string): boolean =>
    moves.some(({ before }) => before.screen.elements.some(({ name }) => mentionsValue(name, id)));
  const isChosenId = (piece: string): boolean =>
    /\d/.test(piece) &&
    !/^v\d$/.test(piece) &&
    !wording.mentions(piece) &&
    (wording.asksForJudgement || isShown(piece));
  return piecesOf(route)
    .filter((piece) => slotsOf(piece).length === 0 && !piecesOf(start).includes(piece))
    .some((piece) => isChosenId(piece) || holdsPartOfValue(piece, wording));
}

/** Whether a text that the goal does not give comes from a screen, an output, a sum or a composition. The last move types it. */
export function isWorkedOut(text: string, moves: Move[], wording: Wording): boolean {
  const outputs = moves.slice(0, -1).flatMap(({ output }) => output ?? []);
  const isCopied =
    shownIn(moves).some((shown) => shown === text || (/\d/.test(text) && mentionsValue(shown, text))) ||
    outputs.some((output) => hasWholeWords(output, text));
  if (isCopied || COMPOSING.test(wording.fixedText)) return true;
  const figure = numberIn(text);
  if (figure === undefined) return false;
  if (wording.mentions(NUMBER_WORDS[figure] ?? "")) return false;
  const replacesFigure = Boolean(numberIn(moves.at(-1)?.element?.value ?? ""));
  const mayBeOfValue = figure > 1 && Object.values(wording.values).some((value) => numberIn(value) !== undefined);
  return outputs.length > 0 || replacesFigure || mayBeOfValue || ARITHMETIC.test(wording.fixedText);
}

/**
 * Whether an element that shows the answer is where it came from. A count or a sum may match any figure by chance, so the
 * element's label must be what the goal asks for, and the goal may ask nothing that its record and headings do not say.
 */
export function isSourceOf(answer: string, goal: string, tree: Tree, element: ScreenElement): boolean {
  if (!TALLY.test(answer) && !(/\d/.test(answer) && ARITHMETIC.test(goal))) return true;
  const asked = wordsOf(goal).filter((word) => !ASKING.has(word));
  const label = `${labelOf(tree, element) ?? ""} ${element.name}`;
  const record = tree.closest(element, RECORDS);
  const headings = tree.withRole("heading").map(({ name }) => name);
  const shown = new Wording(literal([label, record ? textOf(tree, record) : "", ...headings].join(" ")), {}, []);
  // To the letter, since the column "Invoice" does not count invoices.
  const isLabelled = wordsOf(label).some((word) => word !== answer.toLowerCase() && asked.includes(word));
  return isLabelled && asked.every((word) => shown.mentions(word));
}

function fixedIn(template: string): string[] {
  return parseTemplate(template).flatMap((part) => ("text" in part ? part.text : []));
}

function shownIn(moves: Move[]): string[] {
  return moves
    .flatMap(({ before }) => before.screen.elements)
    .flatMap(({ role, name, value }) => (CONTROLS.has(role) ? [] : value === undefined ? name : [name, value]));
}
