import { Unsupported } from "../../core/errors.js";
import type { Input, Modifier } from "./driver.js";

export const NAMED_KEYS: readonly string[] = [
  ..."Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown".split(" "),
  ..."ArrowUp ArrowDown ArrowLeft ArrowRight Alt Control Meta Shift".split(" "),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

const MODIFIERS: readonly string[] = ["Alt", "Control", "Meta", "Shift"];

/** The keys that these menu commands have by custom. Drivers do not report an app's real ones, so the gate tries them. */
const CUSTOMARY_KEYS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    new: "n",
    open: "o",
    save: "s",
    "save as": "Shift+s",
    quit: "q",
    cut: "x",
    copy: "c",
    paste: "v",
    "select all": "a",
    find: "f",
  }),
);

export function customaryKeys(command: string): string | undefined {
  const key = CUSTOMARY_KEYS.get(command.toLowerCase().replace(/(\.\.\.|…)$/, ""));
  return key && `ControlOrMeta+${key}`;
}

/** Reads a chord such as "Control+Shift+s". Drivers ignore a key that they do not know, so it is refused here. */
export function chordOf(keys: string, commandKey: Modifier): Input {
  const names = keys.split(/\+(?!$)/).map((name) => {
    if (name === "ControlOrMeta") return commandKey;
    if (name === " ") return "Space";
    return NAMED_KEYS.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  });
  const key = names.pop() ?? "";
  const isKnown = NAMED_KEYS.includes(key) || /^[!-~]$/.test(key);
  if (names.length === 0 && [...key].length === 1) return { type: "text", text: key };
  if (!isKnown || !names.every((name) => MODIFIERS.includes(name))) {
    throw new Unsupported(`"${keys}" is not a key. Use a character or one of: ${NAMED_KEYS.join(", ")}.`);
  }
  return { type: "key", key: key.length === 1 ? key.toLowerCase() : key, modifiers: names as Modifier[] };
}
