// Days as people write them. Only spellings with one meaning are read: 03/04/2030 has two.

const MONTHS = "January February March April May June July August September October November December".split(" ");
const NAMED_DAYS: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1, "day after tomorrow": 2 };
const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")})`;
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const SPAN = "(?:day|week(?:end)?|fortnight|month|quarter|year)";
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
  const vague = `tonight|(?:next|last|this|current|of the) ${SPAN}|in \\w+ ${SPAN}s?|${SPAN}s? (?:ago|from)|${WEEKDAY}`;
  return new RegExp(`\\b(?:${RELATIVE}|${vague})\\b`, "i").test(text);
}

/** Whether the text could be a part of a date, as in a calendar. */
export function mayBeOfDate(text: string): boolean {
  return new RegExp(`^\\d{1,4}$|\\b(?:${MONTH}|${WEEKDAY})\\b`, "i").test(text.trim());
}

export function parseDate(text: string, today: Temporal.PlainDate): Temporal.PlainDate | undefined {
  const whole = (source: string): RegExpExecArray | null => new RegExp(`^(?:${source})$`, "i").exec(text.trim());
  const [phrase, ahead, unitAhead, back, unitBack] = whole(RELATIVE) ?? [];
  if (phrase) {
    const count = NAMED_DAYS[phrase.toLowerCase()] ?? (ahead ? Number(ahead) : -Number(back));
    return today.add(/week/i.test(unitAhead ?? unitBack ?? "") ? { weeks: count } : { days: count });
  }
  const { year, month = "", day } = ABSOLUTE.map(whole).find(Boolean)?.groups ?? {};
  const named = MONTHS.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase())) + 1;
  try {
    return day ? new Temporal.PlainDate(Number(year), named || Number(month), Number(day)) : undefined;
  } catch {
    // There is no such day, as with the 30th of February.
    return undefined;
  }
}

/** The format's letters are YYYY, YY, MMMM, MMM, MM, M, DD and D. */
export function formatDate(date: Temporal.PlainDate, format: string): string {
  const numbers: Record<string, number> = { Y: date.year, M: date.month, D: date.day };
  const month = MONTHS[date.month - 1] ?? "";
  return format.replace(/YYYY|YY|M{1,4}|DD?/g, (letters) => {
    if (letters.startsWith("MMM")) return letters === "MMM" ? month.slice(0, 3) : month;
    const digits = String(numbers[letters.charAt(0)]).padStart(letters.length, "0");
    return letters === "YY" ? digits.slice(-2) : digits;
  });
}

/** Rewrites a time of day. The format's letters are HH, h, mm and A. "4:05" may be either half of the day, and is not read. */
export function formatTime(text: string, format: string): string | undefined {
  const [, digits = "", minutes, half] = /^(\d\d?):([0-5]\d)(?: ?([ap])\.?m\.?)?$/i.exec(text.trim()) ?? [];
  const given = Number(digits);
  if (!minutes || (half ? given < 1 || given > 12 : digits.length < 2 || given > 23)) return undefined;
  const hour = half ? (given % 12) + (half.toLowerCase() === "p" ? 12 : 0) : given;
  const parts = {
    HH: String(hour).padStart(2, "0"),
    h: String(hour % 12 || 12),
    mm: minutes,
    A: hour < 12 ? "AM" : "PM",
  };
  return format.replace(/HH|h|mm|A/g, (letters) => parts[letters as keyof typeof parts]);
}
