// The members of Anthropic's computer tool.
import type Anthropic from "@anthropic-ai/sdk";
import * as z from "zod";
import { CURSOR, type Gesture, type Size } from "../../core/model/conversation.js";
import { chordOf } from "../../core/model/keys.js";
import { direction, towards, typing, type Vocabulary, verb } from "../../core/model/vocabulary.js";
import type { Box } from "../../core/screen.js";
import { coordinate, NOTCH, POINTING, seconds } from "../shared/pointing.js";

const text = z.string();

/** A `zoom` does nothing to the screen, and is answered by the conversation. */
export const ACTIONS: Record<Exclude<Anthropic.Messages.ComputerMemberName, "zoom">, Vocabulary[string]> = {
  ...POINTING,
  left_mouse_down: verb({}, () => ({ type: "mouse", down: true, at: CURSOR })),
  left_mouse_up: verb({}, () => ({ type: "mouse", down: false, at: CURSOR })),
  cursor_position: verb({}, () => ({ type: "cursor" })),
  screenshot: verb({}, () => []),
  scroll: verb(
    { coordinate: coordinate.nullish(), scroll_direction: direction, scroll_amount: z.number() },
    (args) => ({
      type: "scroll",
      at: args.coordinate ?? undefined,
      ...towards(args.scroll_direction, args.scroll_amount * NOTCH),
    }),
  ),
  type: verb({ text }, ({ text }) => typing(text)),
  key: verb({ text, repeat: z.int().min(1).max(100).nullish() }, ({ text, repeat }) =>
    Array<Gesture>(repeat ?? 1).fill({ type: "key", keys: chordOf(text) }),
  ),
  // No executor holds a key down, so it is pressed once.
  hold_key: verb({ text }, ({ text }) => ({ type: "key", keys: chordOf(text) })),
  wait: verb({ duration: seconds(1) }, ({ duration }) => ({ type: "wait", ms: duration })),
};

/** What a `zoom` asks to see, if that is a part of the picture. */
export function regionOf(input: unknown, { width, height }: Size): Box | undefined {
  const [x, y] = [z.number().min(0).max(width), z.number().min(0).max(height)];
  const region = z.object({ region: z.tuple([x, y, x, y]) }).safeParse(input).data?.region;
  if (!region || region[2] <= region[0] || region[3] <= region[1]) return undefined;
  return { x: region[0], y: region[1], width: region[2] - region[0], height: region[3] - region[1] };
}
