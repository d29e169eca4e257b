// What a request can lose at either end and still be the same. Words are matched in lower case, a space between each.

const PLEASE =
  "please|pls|kindly|bitte|por favor|per favore|s ' il (?:vous|te) pla[îi]t|alsjeblieft|proszę|lütfen|пожалуйста|будь ласка|من فضلك|कृपया|בבקשה|tolong|alstublieft";
const THANKS =
  "(?:many )?thanks(?: a lot| in advance)?|thank you(?: very much| so much| in advance)?|danke|merci|gracias|grazie|obrigad[oa]|спасибо|谢 谢";
const QUESTION = "(?:can|could|would|will) you";
const OPENER = `veuillez|请 帮 我|请|請|麻 烦 你|${QUESTION}(?: possibly)?|go ahead and|i(?: ' d like| would like| want| need) you to|(?:hi|hello|hey)(?: there)? [,!]`;

const OPENING = new RegExp(`^(?:(?:${PLEASE}|${OPENER}|[.,?!¿¡]) )+`);
/** Set off by a mark, or "Reply with thanks" would lose its object. */
const CLOSING = new RegExp(`(?: (?:[.,?!] (?:${PLEASE}|${THANKS})|please|(?<=[てで] )く だ さ い|[.,?!]))+$`);
const ONLY_PLEASE = new RegExp(`^(?:${PLEASE.replaceAll(" ' ", "['’]")}|[\\p{P}\\s])*$`, "iu");
const ASKS = new RegExp(`^\\s*(?:please,? )?${QUESTION} `, "i");
/** How many words at each end are looked at. */
const REACH = 12;

/** `wordOf` gives nothing for an item that must stay. */
export function withoutCourtesies<T>(items: T[], wordOf: (item: T) => string | undefined): T[] {
  const spell = (some: T[]): string => some.map((item) => wordOf(item) ?? "{}").join(" ");
  const count = (found: RegExpExecArray | null): number => found?.[0].trim().split(" ").length ?? 0;
  const rest = items.slice(count(OPENING.exec(spell(items.slice(0, REACH)))));
  return rest.slice(0, rest.length - count(CLOSING.exec(spell(rest.slice(-REACH)))));
}

/** Whether the text has nothing but "please", in some language, and marks. */
export function isPlease(text: string): boolean {
  return ONLY_PLEASE.test(text);
}

/** Whether a request is put as a question, so that its question mark belongs to no value. */
export function isQuestion(goal: string): boolean {
  return ASKS.test(goal);
}
