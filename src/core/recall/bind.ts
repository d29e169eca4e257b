// Binding a phrasing's slots to the values in a goal: in exactly one clean way, or not at all.
import { digest } from "../digest.js";
import type { Params } from "../params.js";
import { isSecret, plainValues, secret } from "../secret.js";
import type { Param, Phrasing } from "../skill.js";
import { isDoubtful } from "./doubt.js";
import { MAX_READINGS, QUOTED, type Reading, readingsOf, tailOf, textOf } from "./readings.js";
import { type PatternPart, patternOf, type Sentence } from "./tokens.js";

export type Binding =
  | { params: Params; inferred: string[]; isLesson: boolean; problem?: undefined }
  /** The words fit, and the values are in doubt. */
  | { problem: string };

/** Its full stop is the value's, even at the end of a sentence. */
const ABBREVIATED = /(?:\b(?:Inc|Ltd|Corp|Co|Jr|Sr)|(?<!\S)\p{L}(?:\.\p{L})+)\.$/u;
const FIGURE = String.raw`[-+#]?\p{Sc}?\s?\p{Nd}[\p{Nd}.,]*\s?[%\p{Sc}]?`;
const NUMBER = new RegExp(`^${FIGURE}(?:\\s?[-–/:]${FIGURE})*$`, "u");
/** Where a year stood, "May 2023" may stand next. */
const YEAR = /^(19|20)\d\d$/;

const patterns = new WeakMap<Phrasing, PatternPart[]>();

export function patternFor(phrasing: Phrasing): PatternPart[] {
  return patterns.getOrInsertComputed(phrasing, ({ text }) => patternOf(text));
}

/** The `lesson` of a phrasing that was learned with these values. */
export function lessonOf(values: Params, types: Record<string, Param>): string {
  return digest(
    Object.fromEntries(Object.entries(plainValues(values)).filter(([name]) => types[name]?.type !== "secret")),
  );
}

/** Gives nothing if the goal's words are not the phrasing's. `given` are the host's parameters. */
export function bind(
  phrasing: Phrasing,
  types: Record<string, Param>,
  goal: Sentence,
  given: Params,
): Binding | undefined {
  const readings = readingsOf(patternFor(phrasing), goal.tokens);
  const bindings = readings.flatMap((reading) => {
    const plain = valuesOf(reading, goal, given);
    if (!plain) return [];
    // "Yahoo!" ends with what looks like the sentence's closing mark. Only the lesson can say that it is not.
    const whole = valuesOf(reading, goal, given, true) ?? plain;
    const learned = [plain, whole].find((params) => lessonOf(params, types) === phrasing.lesson);
    const keepsStop = tailOf(goal) === "." && ABBREVIATED.test(goal.text.trimEnd());
    return [{ reading, params: learned ?? (keepsStop ? whole : plain), isLesson: learned !== undefined }];
  });
  if (bindings.length === 0) return undefined;

  const quoted = bindings.flatMap(({ reading }) => reading).filter((part) => QUOTED.test(textOf(part, goal)));
  const cutsQuote = ({ last }: Reading[number]): boolean => quoted.some((q) => q.first <= last && last < q.last);
  const fitting = bindings.filter(
    ({ reading, params }) => !reading.some((part) => misfits(part, params) || cutsQuote(part)),
  );
  const [only, ...others] =
    [bindings.filter(({ isLesson }) => isLesson), fitting].find((some) => some.length > 0) ?? [];
  if (!only) return { problem: "a value is not of the kind that the skill takes" };
  const hasRivals = others.length > 0 || readings.length >= MAX_READINGS;
  if (hasRivals && !only.isLesson) return { problem: "its values can be read in more than one way" };

  const inferred = only.reading.filter(({ first }) => !goal.tokens[first]?.given);
  const texts = only.isLesson ? [] : inferred.filter(({ slot }) => types[slot]?.type !== "number");
  const doubtful = texts.find((part) => isDoubtful(part, only.reading, goal, phrasing));
  if (doubtful) return { problem: `what stands for {${doubtful.slot}} may be more than a value` };

  const params = Object.fromEntries(
    Object.entries(only.params).map(([name, value]) => [name, asType(value, types[name])]),
  );
  return { params, inferred: inferred.map(({ slot }) => slot), isLesson: only.isLesson };

  function misfits({ slot, first }: Reading[number], params: Params): boolean {
    const source = goal.tokens[first]?.given?.name;
    const type = types[slot]?.type;
    if (source === undefined) return !isOfType(String(params[slot]), types[slot]);
    const takesAnothersName = source !== slot && isSecret(given[slot]);
    return isSecret(given[source]) && (type !== "secret" || takesAnothersName);
  }
}

/** The type for a parameter that was learned with this value. */
export function typeOf(value: string): Param {
  return { type: NUMBER.test(value) && !YEAR.test(value) ? "number" : "text" };
}

export function isOfType(value: string, param: Param | undefined): boolean {
  return param?.type !== "number" || NUMBER.test(value);
}

export function asType(value: Params[string], param: Param | undefined): Params[string] {
  return param?.type === "secret" && !isSecret(value) ? secret(String(value)) : value;
}

/** Gives nothing if a slot that comes twice would take two values. */
function valuesOf(reading: Reading, goal: Sentence, given: Params, toTheEnd = false): Params | undefined {
  const params: Params = {};
  for (const part of reading) {
    const source = goal.tokens[part.first]?.given;
    const text =
      toTheEnd && part.last === goal.tokens.length - 1 ? textOf(part, goal) + tailOf(goal) : textOf(part, goal);
    const quoted = QUOTED.exec(text);
    const value = (source && given[source.name]) ?? (toTheEnd ? text : (quoted?.[1] ?? quoted?.[2] ?? text));
    if (Object.hasOwn(params, part.slot) && String(params[part.slot]) !== String(value)) return undefined;
    params[part.slot] = value;
  }
  return params;
}
