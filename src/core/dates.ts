// Days as people write them. Only spellings with one meaning are read: 03/04/2030 has two.

const MONTHS = "January February March April May June July August September October November December".split(" ");
const NAMED_DAYS: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1, "day after tomorrow": 2 };
const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")})`;
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const ABSOLUTE = [
  String.raw`(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)`,
  String.raw`${DAY} (?:of )?${MONTH},? (?<year>\d{4})`,
  String.raw`${MONTH} ${DAY},? (?<year>\d{4})`,
];
const RELATIVE = String.raw`day after tomorrow|yesterday|today|tomorrow|in (\d{1,3}) (day|week)s?|(\d{1,3}) (day|week)s? ago`;

/** The phrases of a text that name a day. */
export function datesIn(text: string, kind: "absolute" | "relative"): string[] {
  return (kind === "relative" ? [RELATIVE] : ABSOLUTE).flatMap(
    (source) => text.match(new RegExp(`\\b(?:${source})\\b`, "gi")) ?? [],
  );
}

/** Whether the text speaks of a time whose date depends on when it is said. */
export function isRelative(text: string): boolean {
  const vague = String.raw`tonight|(?:next|last|this) (?:week(?:end)?|month|year)|${WEEKDAY}`;
  return new RegExp(`\\b(?:${RELATIVE}|${vague})\\b`, "i").test(text);
}

/** Whether the text could be a part of a date, as in a calendar. */
export function mayBeOfDate(text: string): boolean {
  return new RegExp(`^\\d{1,4}$|\\b(?:${MONTH}|${WEEKDAY})\\b`, "i").test(text.trim());
}

/** A day in the local time zone. */
export function parseDate(text: string, today: Date): Date | undefined {
  const whole = (source: string): RegExpExecArray | null => new RegExp(`^(?:${source})$`, "i").exec(text.trim());
  const relative = whole(RELATIVE);
  if (relative) {
    const [phrase, ahead, unitAhead, back, unitBack] = relative;
    const count = (ahead ? Number(ahead) : -Number(back)) * (/week/i.test(unitAhead ?? unitBack ?? "") ? 7 : 1);
    return new Date(
      today.getFullYear(),
      today.getMonth(),
      today.getDate() + (NAMED_DAYS[phrase.toLowerCase()] ?? count),
    );
  }
  const { year, month, day } = ABSOLUTE.map(whole).find(Boolean)?.groups ?? {};
  if (!month) return undefined;
  const index = /\d/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase()));
  const date = new Date(Number(year), index, Number(day));
  return date.getMonth() === index && date.getFullYear() === Number(year) ? date : undefined;
}

/** The format's letters are YYYY, YY, MMMM, MMM, MM, M, DD and D. */
export function formatDate(date: Date, format: string): string {
  const numbers: Record<string, number> = { Y: date.getFullYear(), M: date.getMonth() + 1, D: date.getDate() };
  const month = MONTHS[date.getMonth()] ?? "";
  return format.replace(/YYYY|YY|M{1,4}|DD?/g, (letters) => {
    if (letters.startsWith("MMM")) return letters === "MMM" ? month.slice(0, 3) : month;
    const digits = String(numbers[letters.charAt(0)]).padStart(letters.length, "0");
    return letters === "YY" ? digits.slice(-2) : digits;
  });
}
