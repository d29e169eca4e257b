// The pointer actions that Anthropic defined, and that GUI-Owl speaks too.
import * as z from "zod";
import type { ClickOptions, Where } from "../../core/action.js";
import { CURSOR, type Gesture } from "../../core/model/conversation.js";
import { modifiersOf } from "../../core/model/keys.js";
import { type Vocabulary, verb } from "../../core/model/vocabulary.js";

/** A wheel's notch, in screen units. */
export const NOTCH = 100;
const MAX_WAIT_SECONDS = 60;

export const FORWARD: Gesture = { type: "malformed", problem: "There is no going forward. Use open_address." };

export const coordinate = z.tuple([z.number(), z.number()]).transform(([x, y]) => ({ x, y }));
const orCursor = coordinate.nullish().transform((at): Where => at ?? CURSOR);

/** Seconds, as milliseconds. */
export function seconds(byDefault: number): z.ZodType<number> {
  return z
    .number()
    .min(0)
    .nullish()
    .transform((count) => Math.min(count ?? byDefault, MAX_WAIT_SECONDS) * 1000);
}

function click(options: ClickOptions): Vocabulary[string] {
  return verb({ coordinate: orCursor, text: z.string().nullish() }, ({ coordinate, text }) => ({
    type: "click",
    at: coordinate,
    ...options,
    ...modifiersOf(text),
  }));
}

export const POINTING = {
  left_click: click({}),
  right_click: click({ button: "right" }),
  middle_click: click({ button: "middle" }),
  double_click: click({ count: 2 }),
  triple_click: click({ count: 3 }),
  mouse_move: verb({ coordinate }, ({ coordinate }) => ({ type: "hover", at: coordinate })),
  left_click_drag: verb({ start_coordinate: orCursor, coordinate }, ({ start_coordinate, coordinate }) => ({
    type: "drag",
    at: start_coordinate,
    to: coordinate,
  })),
} satisfies Vocabulary;
