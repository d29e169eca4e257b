// Rules that reformat a value on its way: `{name|lower}`, `{due|date:DD/MM/YYYY}`, `{total|number:1,234.00}`, and
// `{@tomorrow|date:YYYY-MM-DD}` for a day that the goal's own words give. The whole slot is the name of the result.
import { formatDate, formatTime, parseDate } from "./dates.js";
import { PreactError } from "./errors.js";
import type { Params, Values } from "./params.js";
import { isSecret } from "./secret.js";
import { textsIn } from "./step.js";
import { parseTemplate } from "./template.js";

const CASES: Record<string, (text: string) => string> = {
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  title: (text) => text.toLowerCase().replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (initial) => initial.toUpperCase()),
};

const EXAMPLES: Record<string, string> = {
  date: "2030-03-25, 25 March 2030 or tomorrow",
  time: "16:05 or 4:05 PM",
  number: "1,250.50",
};

/** An amount with a decimal point. "1.250", "1,25" and "0,125" are read in other ways elsewhere, so they are not taken. */
const AMOUNT = /^(-?)\p{Sc}? ?([1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.(\d{1,2}|\d{4,}))? ?\p{Sc}?$/u;
/** A number's format is how it writes 1234: its separator for thousands, its decimal mark, and `0`s or a `#` for places. */
const NUMBER_FORMAT = /^1(\D?)234(\D)(0+|#)$/;

/** Gives nothing for a value that the rule cannot read, or could only write by changing it. */
export function applyRule(rule: string, value: string, today: Temporal.PlainDate): string | undefined {
  const [, kind = rule, format = ""] = /^(date|number|time):(.*)$/s.exec(rule) ?? [];
  if (kind === "number") return formatAmount(value, format);
  if (kind === "time") return formatTime(value, format);
  if (kind !== "date") return CASES[kind]?.(value);
  const date = parseDate(value, today);
  return date && formatDate(date, format);
}

/** The amount that is all of the text, give or take a currency sign. */
export function numberIn(text: string): number | undefined {
  const amount = formatAmount(text, "1234.#");
  // A number would round a longer one, such as an account's.
  return amount === undefined || Math.abs(Number(amount)) > Number.MAX_SAFE_INTEGER ? undefined : Number(amount);
}

function formatAmount(value: string, format: string): string | undefined {
  const [, sign, whole, fraction = ""] = AMOUNT.exec(value.trim()) ?? [];
  const [, separator = "", mark, places] = NUMBER_FORMAT.exec(format) ?? [];
  const digits = fraction.replace(/0+$/, "");
  if (!whole || !places || (places !== "#" && digits.length > places.length)) return undefined;
  const decimals = places === "#" ? digits : digits.padEnd(places.length, "0");
  return sign + whole.replaceAll(",", "").replace(/\B(?=(\d{3})+$)/g, () => separator) + (decimals && mark + decimals);
}

/** The slots with a rule, in any piece of a skill. */
export function ruledSlotsIn(data: unknown): string[] {
  const parts = textsIn(data)
    .filter((text) => text.includes("|"))
    .flatMap(parseTemplate);
  return [...new Set(parts.flatMap((part) => ("slot" in part && part.slot.includes("|") ? part.slot : [])))];
}

/** The values, and what the slots' rules make of them. Throws if one cannot be made. */
export function withRules(values: Values, slots: Iterable<string>, today?: Temporal.PlainDate): Values {
  const made = [...slots].flatMap((slot) => {
    const [, name = "", rule = ""] = /^([^|]*)\|(.*)$/s.exec(slot) ?? [];
    const value = name.startsWith("@") ? name.slice(1) : Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined) return [];
    const result = applyRule(rule, value, today ?? Temporal.Now.plainDateISO());
    if (result !== undefined) return [[slot, result]];
    const example = EXAMPLES[rule.replace(/:.*/s, "")];
    throw new PreactError(
      "refused",
      `{${name}} is "${value}", which cannot be written as ${rule}. Give it like ${example}.`,
    );
  });
  return { ...values, ...Object.fromEntries(made) };
}

/** Throws if a rule cannot take a parameter, or an item of one. */
export function checkRules(data: unknown, params: Params): void {
  const slots = ruledSlotsIn(data);
  if (slots.length === 0) return;
  for (const [name, value] of Object.entries(params)) {
    if (!isSecret(value)) for (const item of [value].flat()) withRules({ [name]: String(item) }, slots);
  }
}
