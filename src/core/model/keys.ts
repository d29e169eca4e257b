// Every vendor has its own names for keys. These are the executors'.
import type { ClickOptions } from "../action.js";

type Modifier = NonNullable<ClickOptions["modifiers"]>[number];

const MODIFIERS: readonly Modifier[] = ["Alt", "Control", "Meta", "Shift"];

const ALIASES: Record<string, string> = {
  Alt: "option altl altr",
  Control: "ctrl controll controlr",
  Meta: "cmd command super win windows superl",
  Shift: "shiftl shiftr",
  Enter: "return kpenter",
  Escape: "esc",
  Backspace: "",
  Delete: "del",
  Insert: "ins",
  Tab: "",
  Space: "spacebar",
  Home: "",
  End: "",
  PageUp: "pgup prior",
  PageDown: "pgdn next",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  CapsLock: "",
  "+": "plus",
  "-": "minus",
  "=": "equal equals",
  ",": "comma",
  ".": "period",
  "/": "slash",
};

const NAMES = new Map(
  Object.entries(ALIASES).flatMap(([name, aliases]) =>
    [name.toLowerCase(), ...aliases.split(" ")].filter(Boolean).map((alias) => [alias, name] as const),
  ),
);

/** "ctrl+S" and ["CTRL", "s"] both give "Control+s". A key that is not known is left for the executor to judge. */
export function chordOf(keys: string | string[]): string {
  const parts = keysOf(keys);
  return parts.map((key) => (key.length === 1 && parts.length > 1 ? key.toLowerCase() : key)).join("+");
}

export function modifiersOf(keys: string | string[] | null | undefined): Pick<ClickOptions, "modifiers"> {
  const held = keysOf(keys ?? []);
  const modifiers = MODIFIERS.filter((modifier) => held.includes(modifier));
  return modifiers.length > 0 ? { modifiers } : {};
}

function keysOf(keys: string | string[]): string[] {
  return [keys]
    .flat()
    .flatMap((chord) => chord.split(/(?<=[^+])\+(?=.)/))
    .map((key) => {
      if (key === " ") return "Space";
      const plain = key.toLowerCase().replace(/[\s_]/g, "");
      return NAMES.get(plain) ?? (/^f\d+$/.test(plain) ? plain.toUpperCase() : key.trim());
    });
}
