// The predefined functions of Gemini's computer tool, current and legacy. Points are on a grid of 1000 by 1000.
import * as z from "zod";
import type { ClickOptions } from "../../core/action.js";
import type { Size } from "../../core/model/conversation.js";
import { chordOf } from "../../core/model/keys.js";
import { direction, malformed, towards, typing, type Vocabulary, verb } from "../../core/model/vocabulary.js";
import { FORWARD, seconds } from "../shared/pointing.js";
import { GRID } from "../shared/wire.js";

/** In pixels for `scroll`, and in grid units for the legacy ones. */
const SCROLL = { current: 300, legacy: 800 };

const [number, text] = [z.number(), z.string()];
const point = { x: number, y: number };

const click = (options: ClickOptions = {}): Vocabulary[string] =>
  verb(point, (at) => ({ type: "click", at, ...options }));
const hover = verb(point, (at) => ({ type: "hover", at }));
const chord = verb({ keys: text.or(z.array(text).min(1)) }, ({ keys }) => ({ type: "key", keys: chordOf(keys) }));
const look = verb({}, () => []);

export function actionsFor(screen: Size): Vocabulary {
  const onGrid = (side: z.infer<typeof direction>, units: number): { dx: number; dy: number } => {
    const { dx, dy } = towards(side, units);
    return { dx: (dx * screen.width) / GRID.width, dy: (dy * screen.height) / GRID.height };
  };
  return {
    click: click(),
    double_click: click({ count: 2 }),
    triple_click: click({ count: 3 }),
    middle_click: click({ button: "middle" }),
    right_click: click({ button: "right" }),
    long_press: verb({ ...point, seconds: seconds(2) }, ({ seconds, ...at }) => ({
      type: "click",
      at,
      holdMs: seconds,
    })),
    mouse_down: verb(point, (at) => ({ type: "mouse", down: true, at })),
    mouse_up: verb(point, (at) => ({ type: "mouse", down: false, at })),
    move: hover,
    drag_and_drop: z.union([
      verb({ start_x: number, start_y: number, end_x: number, end_y: number }, (args) => ({
        type: "drag",
        at: { x: args.start_x, y: args.start_y },
        to: { x: args.end_x, y: args.end_y },
      })),
      verb({ ...point, destination_x: number, destination_y: number }, ({ destination_x, destination_y, ...at }) => ({
        type: "drag",
        at,
        to: { x: destination_x, y: destination_y },
      })),
    ]),
    scroll: verb(
      { ...point, direction, magnitude_in_pixels: number.optional(), magnitude: number.optional() },
      ({ x, y, direction, magnitude_in_pixels, magnitude }) => ({
        type: "scroll",
        at: { x, y },
        ...towards(direction, magnitude_in_pixels ?? magnitude ?? SCROLL.current),
      }),
    ),
    type: verb({ text, press_enter: z.boolean().optional() }, ({ text, press_enter }) => typing(text, press_enter)),
    press_key: verb({ key: text }, ({ key }) => ({ type: "key", keys: chordOf(key) })),
    key_down: verb({ key: text }, ({ key }) => ({ type: "hold", down: true, key: chordOf(key) })),
    key_up: verb({ key: text }, ({ key }) => ({ type: "hold", down: false, key: chordOf(key) })),
    hotkey: chord,
    wait: verb({ seconds: seconds(1) }, ({ seconds }) => ({ type: "wait", ms: seconds })),
    navigate: verb({ url: text }, ({ url }) => ({ type: "open", target: url })),
    open_app: verb({ app_name: text }, ({ app_name }) => ({ type: "open", target: app_name })),
    go_back: verb({}, () => ({ type: "back" })),
    go_forward: verb({}, () => FORWARD),
    list_apps: verb({}, () => malformed("The app for this task is open already.")),
    take_screenshot: look,

    click_at: click(),
    hover_at: hover,
    // Enter may send a form, so it is pressed only when asked for.
    type_text_at: verb(
      { ...point, text, press_enter: z.boolean().optional(), clear_before_typing: z.boolean().default(true) },
      ({ text, press_enter, clear_before_typing, ...at }) =>
        clear_before_typing
          ? [{ type: "fill", at, text }, ...typing("", press_enter)]
          : [{ type: "click", at }, { type: "key", keys: "End" }, ...typing(text, press_enter)],
    ),
    key_combination: chord,
    scroll_document: verb({ direction }, ({ direction }) => ({ type: "scroll", ...onGrid(direction, SCROLL.legacy) })),
    scroll_at: verb(
      { ...point, direction, magnitude: number.default(SCROLL.legacy) },
      ({ direction, magnitude, ...at }) => ({
        type: "scroll",
        at,
        ...onGrid(direction, magnitude),
      }),
    ),
    wait_5_seconds: verb({}, () => ({ type: "wait", ms: 5000 })),
    open_web_browser: look,
  };
}
