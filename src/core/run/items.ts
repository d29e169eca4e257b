// What a loop goes through.
import { PreactError } from "../errors.js";
import type { Json, Params, Values } from "../params.js";
import type { Skill, Step } from "../skill.js";
import { fill, matcher, slotsOf, squash } from "../template.js";
import { outputText } from "./attempt.js";

export type Loop = Extract<Step, { type: "forEach" }>;

const MAX_QUOTED = 5;

/** The parameters for which the skill takes one value, and is given none or several. */
export function listsForOne({ params: types }: Pick<Skill, "params">, params: Params): string[] {
  return Object.keys(types).filter((name) => {
    const value = params[name];
    return Array.isArray(value) && value.length !== 1 && types[name]?.type !== "list";
  });
}

/** The values of each round. A parameter that is no list is a list of one. */
export function itemsOf({ list, columns = {}, where = {} }: Loop, source: unknown, values: Values): Values[] {
  return [source]
    .flat()
    .filter((row) => Object.entries(where).every(([column, text]) => isText(text, cellOf(row, column, list), values)))
    .map((row) => ({
      [list]: outputText(row),
      ...Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, cellOf(row, column, list)])),
    }));
}

/** Throws unless it is certain that no row is meant: a word that no row has may have been renamed, or mistyped. */
export function checkNoneMeant({ list, where = {}, others = {} }: Loop, source: unknown, values: Values): void {
  for (const [column, text] of Object.entries(where)) {
    const shown = [...new Set([source].flat().map((row) => cellOf(row, column, list)))];
    if (shown.some((each) => isText(text, each, values))) continue;
    const strange = shown.filter((each) => !others[column]?.some((other) => isText(other, each, values)));
    if (strange.length === 0) continue;
    const problem = `No row has "${fill(text, values)}" under ${column}, which shows "${strange.slice(0, MAX_QUOTED).join('", "')}".`;
    throw slotsOf(text).length > 0
      ? new PreactError("not_found", `${problem} Correct the value, or pass a verifier if there may be no such row.`)
      : new PreactError(
          "condition_failed",
          `${problem} If the app has renamed the word, teach the task again. If not, pass a verifier, or add what it shows to the loop's \`others\`.`,
        );
  }
}

function cellOf(row: unknown, column: string, list: string): string {
  if (typeof row === "object" && row !== null && Object.hasOwn(row, column))
    return outputText((row as Record<string, Json>)[column]);
  throw new PreactError(
    "condition_failed",
    `The rows of {${list}} have no column "${column}". Correct the skill's loop.`,
  );
}

/** A row that is passed over is never missed, so the letter case may not decide it. */
function isText(text: string, shown: string, values: Values): boolean {
  return matcher(text, values)(shown) || squash(fill(text, values)).toLowerCase() === squash(shown).toLowerCase();
}
