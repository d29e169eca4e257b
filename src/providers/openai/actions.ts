// The actions of OpenAI's computer tool.
import type OpenAI from "openai";
import * as z from "zod";
import { chordOf, modifiersOf } from "../../core/model/keys.js";
import { typing, type Vocabulary, verb } from "../../core/model/vocabulary.js";
import { FORWARD } from "../shared/pointing.js";

const WAIT_MS = 1000;

const point = { x: z.number(), y: z.number() };
const keys = z.array(z.string()).nullish();
const button = z.enum(["left", "right", "wheel", "back", "forward"]).default("left");

export const ACTIONS: Record<OpenAI.Responses.ComputerAction["type"], Vocabulary[string]> = {
  click: verb({ ...point, button, keys }, ({ button, keys, ...at }) => {
    if (button === "back") return { type: "back" };
    if (button === "forward") return FORWARD;
    const which = button === "left" ? {} : ({ button: button === "wheel" ? "middle" : button } as const);
    return { type: "click", at, ...which, ...modifiersOf(keys) };
  }),
  double_click: verb({ ...point, keys }, ({ keys, ...at }) => ({ type: "click", at, count: 2, ...modifiersOf(keys) })),
  move: verb(point, (at) => ({ type: "hover", at })),
  drag: verb({ path: z.tuple([z.object(point), z.object(point)], z.object(point)) }, ({ path }) => ({
    type: "drag",
    at: path[0],
    to: path.at(-1) ?? path[1],
  })),
  scroll: verb({ ...point, scroll_x: z.number(), scroll_y: z.number() }, ({ scroll_x, scroll_y, ...at }) => ({
    type: "scroll",
    at,
    dx: scroll_x,
    dy: scroll_y,
  })),
  type: verb({ text: z.string() }, ({ text }) => typing(text)),
  keypress: verb({ keys: z.array(z.string()).min(1) }, ({ keys }) => ({
    type: "key",
    // Its letters come in capitals whether or not Shift is meant.
    keys: chordOf(keys.map((key) => key.toLowerCase())),
  })),
  wait: verb({}, () => ({ type: "wait", ms: WAIT_MS })),
  screenshot: verb({}, () => []),
};
