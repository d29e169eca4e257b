// What a loop goes through.
import { PreactError } from "../errors.js";
import type { Json, Params, Values } from "../params.js";
import type { Skill, Step } from "../skill.js";
import { fill, matcher, squash } from "../template.js";
import { outputText } from "./attempt.js";

type Loop = Extract<Step, { type: "forEach" }>;

/** The parameters for which the skill takes one value, and is given none or several. */
export function listsForOne({ params: types }: Pick<Skill, "params">, params: Params): string[] {
  return Object.keys(types).filter((name) => {
    const value = params[name];
    return Array.isArray(value) && value.length !== 1 && types[name]?.type !== "list";
  });
}

/** The values of each round. A parameter that is no list is a list of one. */
export function itemsOf({ list, columns = {}, where = {} }: Loop, source: unknown, values: Values): Values[] {
  const items: unknown[] = Array.isArray(source) ? source : [source];
  const cell = (row: unknown, column: string): string => {
    if (typeof row === "object" && row !== null && Object.hasOwn(row, column))
      return outputText((row as Record<string, Json>)[column]);
    throw new PreactError(
      "condition_failed",
      `The rows of {${list}} have no column "${column}". Correct the skill's loop.`,
    );
  };
  // A row that is passed over is never missed, so the letter case may not decide it.
  const isText = (text: string, shown: string): boolean =>
    matcher(text, values)(shown) || squash(fill(text, values)).toLowerCase() === squash(shown).toLowerCase();
  return items
    .filter((row) => Object.entries(where).every(([column, text]) => isText(text, cell(row, column))))
    .map((row) => ({
      [list]: outputText(row),
      ...Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, cell(row, column)])),
    }));
}
