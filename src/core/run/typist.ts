// What a doer types: secrets go in by name, and whatever it types into a password field becomes one.
import type { Action } from "../action.js";
import { uniqueName } from "../compile/parameters.js";
import { nameOf } from "../locate/labels.js";
import { isPassword } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { ScreenElement } from "../screen.js";
import { fill, placeholdersFor, templateOf } from "../template.js";
import type { Attempt } from "./attempt.js";

export class Typist {
  readonly #attempt: Attempt;
  /** The secret made for each password field, by the field's label. */
  readonly #made = new Map<string, { name: string; value: string }>();

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** The action as it may be recorded. */
  record(action: Action, field: ScreenElement | undefined, tree: Tree): Action {
    const isCharacter = action.type === "key" && [...action.keys].length === 1;
    if (isCharacter && field && isPassword(field)) return this.record({ type: "type", text: action.keys }, field, tree);
    if (!("text" in action)) return action;
    const { text } = action;
    const { run, paramValues } = this.#attempt;
    const { vault } = run;
    const masked = vault.mask(text);
    const isHidden = vault.names.some((name) => masked.includes(`{${name}}`));
    if (!field || !isPassword(field) || text === "") return { ...action, text: masked };

    const label = nameOf(tree, field) || "password";
    const made = this.#made.get(label);
    const goesOn = made !== undefined && action.type === "type" && field.value?.length === made.value.length;
    if (isHidden && !goesOn) return { ...action, text: masked };

    const value = goesOn ? made.value + text : text;
    const given = Object.keys(paramValues).find((name) => paramValues[name] === value);
    const name = given ?? made?.name ?? uniqueName(label, [...vault.names, ...Object.keys(paramValues)]);
    this.#made.set(label, { name, value });
    vault.hide(name, value);
    return goesOn ? { type: "fill", at: { ref: field.ref }, text: `{${name}}` } : { ...action, text: `{${name}}` };
  }

  /** The text to send. A value that merely contains "{password}" stays as it is. */
  async reveal(text: string, field?: ScreenElement): Promise<string> {
    const { run, paramValues } = this.#attempt;
    const template = templateOf(text, { ...paramValues, ...placeholdersFor(run.vault.names) });
    return fill(template, await run.valuesFor(template, paramValues, field));
  }
}
