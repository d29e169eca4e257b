// Keys and text, as commands for the device's shell.
import { Unsupported } from "../../core/errors.js";
import { sh } from "./adb.js";

const [MOVE_END, BACKSPACE, DELETE] = [123, 67, 112];
const [DIGIT_0, LETTER_A] = [7, 29];

const KEY_CODES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    gohome: 3,
    goback: 4,
    arrowup: 19,
    arrowdown: 20,
    arrowleft: 21,
    arrowright: 22,
    audiovolumeup: 24,
    audiovolumedown: 25,
    alt: 57,
    shift: 59,
    tab: 61,
    space: 62,
    enter: 66,
    backspace: BACKSPACE,
    contextmenu: 82,
    pageup: 92,
    pagedown: 93,
    escape: 111,
    delete: DELETE,
    control: 113,
    controlormeta: 113,
    meta: 117,
    home: 122,
    end: MOVE_END,
    appswitch: 187,
    paste: 279,
  }),
);

/** `input text` is known to lose or reorder long texts. */
const PIECE = /.{1,32}/g;
const MAX_TYPED = 2000;
/** Above this many characters, selecting them all is worth needing Android 13. */
const MAX_DELETED = 300;

/** Back closes the keyboard if it is up, and otherwise leaves the screen. */
export const CLOSE_KEYBOARD = "if dumpsys input_method | grep -q mInputShown=true; then input keyevent 4; fi";

/** Whether `input text` enters this as it is. A line break or a tab would act as a key, and might send a form. */
export function isTypable(text: string): boolean {
  return text.length <= MAX_TYPED && /^[ -~]*$/.test(text);
}

export function untypable(): Unsupported {
  const advice = "Use android({ treeServer }), or an emulator with gRPC for text that is no secret.";
  return new Unsupported(`adb alone types up to ${MAX_TYPED} ASCII characters on one line. ${advice}`, { final: true });
}

export function typing(text: string): string[] {
  // `input text` turns "%s" into a space and has no escape for it, so the two go in separate calls.
  const pieces = text.split(/(?<=%)(?=s)/).flatMap((piece) => piece.match(PIECE) ?? []);
  return pieces.map((piece) => sh`input text ${piece}`);
}

/** Empties the focused field, wherever its caret is. */
export function clearing(value: string): string[] {
  const { length } = [...value];
  if (length > MAX_DELETED) return [pressing("Control+a"), pressing("Backspace")];
  // In a text that wraps, End goes only to the end of the line.
  return length === 0
    ? []
    : [`input keyevent ${MOVE_END}${` ${BACKSPACE}`.repeat(length)}${` ${DELETE}`.repeat(length)}`];
}

export function pressing(keys: string): string {
  if (keys.length === 1 && isTypable(keys)) return sh`input text ${keys}`;
  const codes = keys.split("+").map(codeOf);
  return `input ${codes.length > 1 ? "keycombination" : "keyevent"} ${codes.join(" ")}`;
}

function codeOf(key: string): number {
  const name = key.toLowerCase();
  if (/^\d$/.test(name)) return DIGIT_0 + Number(name);
  if (/^[a-z]$/.test(name)) return LETTER_A + name.charCodeAt(0) - "a".charCodeAt(0);
  const code = KEY_CODES.get(name);
  if (code) return code;
  throw new Unsupported(
    `Android has no key "${key}". It has letters, digits and: ${[...KEY_CODES.keys()].join(", ")}.`,
  );
}
