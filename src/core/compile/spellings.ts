// Finding the rule by which a value was reformatted on its way into the app.
import { datesIn, parseDate } from "../dates.js";
import { dataIn, dataOf } from "../locate/records.js";
import { RECORDS } from "../locate/roles.js";
import type { Values } from "../params.js";
import { applyRule } from "../rules.js";
import { textEnteredBy } from "../step.js";
import { asWholeWords, mentionsValue } from "../template.js";
import type { Move } from "./moves.js";

const CASES = ["lower", "upper", "title"];
const WORDED_DATES = ["YYYY-MM-DD", "YYYY/MM/DD", "YYYYMMDD"].concat(
  ["D MMMM YYYY", "MMMM D, YYYY", "D MMMM", "MMMM D"].flatMap((format) => [format, format.replace("MMMM", "MMM")]),
);
const FIGURED_DATES = ["YYYY", "YY"].flatMap((year) =>
  ["DD MM", "MM DD", "D M", "M D"].flatMap((order) =>
    [..."/.-"].map((mark) => `${order} ${year}`.replaceAll(" ", mark)),
  ),
);
const PLAIN_NUMBERS = ["1234.00", "1234,00", "1234.#", "1234,#"];
const GROUPED_NUMBERS = ["1,234.00", "1.234,00", "1 234,00", "1,234.#"];
/** Without its currency sign, which stays in the phrasing: an amount in another currency is another goal. */
const AMOUNTS = /\d+(?:[.,]\d+)*/g;

/** The texts that a move puts into the app. */
export function enteredIn({ action }: Move): string[] {
  if (action.type === "tool") return Object.values(action.args ?? {});
  const text = textEnteredBy(action);
  return text === undefined ? [] : [text];
}

/** The other spellings that the moves use of the values, each under the slot that makes it: `due|date:DD/MM/YYYY`. */
export function spellingsOf(values: Values, moves: Move[]): Values {
  const entered = [...moves.flatMap(enteredIn), ...moves.flatMap(figuresOpenedIn)];
  const picked = moves.flatMap(pickedIn);
  const spellings = Object.entries(values).flatMap(([name, value]) => {
    const typed = entered.flatMap((text) => respelling(value, text, [...CASES, ...figureRules(value, false)]));
    // A figure that was entered is not what picked a record: a quantity of 5 may well stand beside a price of 5.00.
    const isUsed = typed.length > 0 || [...entered, ...picked].some((text) => mentionsValue(text, value));
    const found = isUsed ? typed : picked.flatMap((text) => respelling(value, text, figureRules(value, true)));
    return found.map(({ rule, made }): [string, string] => [`${name}|${rule}`, made]);
  });
  return Object.fromEntries(spellings.filter(([, made]) => !Object.values(values).includes(made)));
}

/** The template for a text that is nothing but values with marks between them, as a date given in parts is. */
export function assembled(text: string, values: Values): string | undefined {
  const pieces = text.split(/([-/.: ]+)/).map((piece, index) => {
    if (index % 2) return piece;
    const [name, other] = Object.keys(values).filter((each) => values[each] === piece);
    return name && !other ? `{${name}}` : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

/** The days that a goal's own words give, such as "tomorrow", as values. */
export function daysIn(words: string): Values {
  return Object.fromEntries(datesIn(words, "relative").map((phrase) => [`@${phrase.toLowerCase()}`, phrase]));
}

/** The piece of the goal's words that a rule makes this whole text from. */
export function sourceOf(text: string, words: string): string | undefined {
  // The first word is the goal's verb, whose capital says nothing.
  const recased = text.trim() ? new RegExp(`(?<=.)${asWholeWords(text)}`, "isu").exec(words)?.[0] : undefined;
  return [...figuresIn(words), recased ?? ""].find(
    (piece) => piece && respelling(piece, text, [...CASES, ...figureRules(piece, false)])[0]?.made === text,
  );
}

/** The date or amount of the goal's words that this text shows in another spelling. */
export function figureShownIn(text: string, words: string): string | undefined {
  return figuresIn(words).find((piece) => respelling(piece, text, figureRules(piece, true)).length > 0);
}

function figuresIn(words: string): string[] {
  const dates = datesIn(words, "absolute");
  return [...dates, ...(dates.reduce((rest, date) => rest.replace(date, ""), words).match(AMOUNTS) ?? [])];
}

/** The rule that accounts for most of the text, if that is more than the value does as it stands. */
function respelling(value: string, text: string, rules: string[]): { rule: string; made: string }[] {
  const today = Temporal.Now.plainDateISO();
  const least = mentionsValue(text, value) ? value.length : 0;
  return rules
    .map((rule) => ({ rule, made: applyRule(rule, value, today) ?? "" }))
    .filter(({ made }) => made.length > least && mentionsValue(text, made))
    .sort((a, b) => b.made.length - a.made.length)
    .slice(0, 1);
}

/** Below a thousand both kinds of number fit. Screens mostly group their digits, and fields mostly do not. */
function figureRules(value: string, isShown: boolean): string[] {
  const day = parseDate(value, Temporal.Now.plainDateISO());
  if (day) {
    // 03/03/2030 does not tell which comes first.
    const isTelling = day.day !== day.month;
    return [...WORDED_DATES, ...(isTelling ? FIGURED_DATES : [])].map((format) => `date:${format}`);
  }
  if (value.includes(":")) return ["time:HH:mm", "time:h:mm A"];
  const formats = isShown ? [...GROUPED_NUMBERS, ...PLAIN_NUMBERS] : [...PLAIN_NUMBERS, ...GROUPED_NUMBERS];
  return formats.map((format) => `number:${format}`);
}

function figuresOpenedIn({ action }: Move): string[] {
  return action.type === "open" ? action.target.split(/[/?&=#]/).filter((piece) => /^\d[\d.-]*$/.test(piece)) : [];
}

/** The texts by which a move's element may have been chosen. */
function pickedIn({ action, element, before }: Move): string[] {
  if (!element) return [];
  const record = before.closest(element, RECORDS);
  const data = record ? dataIn(before, record).filter((each) => each !== element) : [];
  return [...(action.type === "read" ? [] : [element.name]), ...data.map(dataOf)];
}
