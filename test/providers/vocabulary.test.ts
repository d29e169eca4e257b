// Each vendor's actions, as the gestures that they stand for.
import { expect, test } from "vitest";
import { CURSOR } from "../../src/core/model/conversation.js";
import { translate } from "../../src/core/model/vocabulary.js";
import { ACTIONS as anthropic, regionOf } from "../../src/providers/anthropic/actions.js";
import { actionsFor } from "../../src/providers/gemini/actions.js";
import { read } from "../../src/providers/gemini/conversation.js";
import { guiOwl } from "../../src/providers/local/gui-owl.js";
import { uiTars } from "../../src/providers/local/ui-tars.js";
import { ACTIONS as openai } from "../../src/providers/openai/actions.js";

const gemini = actionsFor({ width: 1280, height: 720 });
const [at, to] = [
  { x: 10, y: 20 },
  { x: 30, y: 40 },
];
const coordinate = [10, 20];
const click = (more = {}) => ({ type: "click", at, ...more });
const key = (keys) => ({ type: "key", keys });
const type = (text) => ({ type: "type", text });
const scroll = (dx, dy, where = at) => ({ type: "scroll", at: where, dx, dy });
const DRAG = { type: "drag", at, to };
const MALFORMED = { type: "malformed", problem: expect.any(String) };

test.each([
  ["left_click", { coordinate, text: "ctrl+shift" }, [click({ modifiers: ["Control", "Shift"] })]],
  ["triple_click", {}, [click({ at: CURSOR, count: 3 })]],
  ["left_click_drag", { start_coordinate: coordinate, coordinate: [30, 40] }, [DRAG]],
  ["scroll", { coordinate, scroll_direction: "up", scroll_amount: 3 }, [scroll(0, -300)]],
  ["key", { text: "Page_Down", repeat: 2 }, [key("PageDown"), key("PageDown")]],
  ["key", { text: "super+S" }, [key("Meta+s")]],
  ["type", { text: "Ada\n" }, [type("Ada"), key("Enter")]],
  ["wait", { duration: 3600 }, [{ type: "wait", ms: 60_000 }]],
  ["left_click", { coordinate: "10,20" }, [MALFORMED]],
  ["constructor", {}, [MALFORMED]],
])("Anthropic's %s %j", (name, args, gestures) => expect(translate(anthropic, name, args)).toEqual(gestures));

test("Anthropic's zoom must be a part of the picture", () => {
  const regionFor = (region) => regionOf({ region }, { width: 100, height: 100 });
  expect(regionFor([10, 20, 30, 60])).toEqual({ ...at, width: 20, height: 40 });
  expect([regionFor([10, 20, 300, 60]), regionFor([30, 20, 10, 60])]).toEqual([undefined, undefined]);
});

test.each([
  ["click", { ...at, button: "wheel", keys: ["SHIFT"] }, [click({ button: "middle", modifiers: ["Shift"] })]],
  ["click", { ...at, button: "back" }, [{ type: "back" }]],
  ["drag", { path: [at, { x: 1, y: 1 }, to] }, [DRAG]],
  ["drag", { path: [at] }, [MALFORMED]],
  ["scroll", { ...at, scroll_x: -5, scroll_y: 400 }, [scroll(-5, 400)]],
  ["keypress", { keys: ["CTRL", "A"] }, [key("Control+a")]],
  ["keypress", { keys: ["ARROWDOWN"] }, [key("ArrowDown")]],
])("OpenAI's %s %j", (name, args, gestures) => expect(translate(openai, name, args)).toEqual(gestures));

test.each([
  ["click", { ...at, intent: "Open it" }, [click()]],
  ["long_press", at, [click({ holdMs: 2000 })]],
  ["drag_and_drop", { start_x: 10, start_y: 20, end_x: 30, end_y: 40 }, [DRAG]],
  ["drag_and_drop", { ...at, destination_x: 30, destination_y: 40 }, [DRAG]],
  ["scroll", { ...at, direction: "left" }, [scroll(-300, 0)]],
  ["scroll_at", { ...at, direction: "down", magnitude: 500 }, [scroll(0, 360)]],
  ["type", { text: "Ada", press_enter: true }, [type("Ada"), key("Enter")]],
  ["type_text_at", { ...at, text: "Ada" }, [{ type: "fill", at, text: "Ada" }]],
  ["key_combination", { keys: "Control+A" }, [key("Control+a")]],
])("Gemini's %s %j", (name, args, gestures) => expect(translate(gemini, name, args)).toEqual(gestures));

test.each([
  ["CONTINUATION", "cut"],
  ["MALFORMED_FUNCTION_CALL", "cut"],
  ["SPII", "refused"],
])("Gemini's finish reason %s is %s", (finishReason, flaw) =>
  expect(read({ candidates: [{ finishReason }] }).flaw).toBe(flaw),
);

test.each([
  [{ action: "scroll", coordinate, pixels: 5 }, [scroll(0, -500)]],
  [{ action: "swipe", coordinate, coordinate2: [30, 40] }, [DRAG]],
  [{ action: "key", text: "KEYCODE_ENTER" }, [key("Enter")]],
  [{ action: "system_button", button: "Back" }, [{ type: "back" }]],
  [{ action: "terminate", status: "failure" }, [{ type: "impossible", reason: expect.any(String) }]],
  [{ action: "fly" }, [MALFORMED]],
])("GUI-Owl's %j", (args, gestures) => {
  const text = `Action: Go.\n<tool_call>${JSON.stringify({ name: "computer_use", arguments: args })}</tool_call>`;
  expect(guiOwl.parse({ text, toolCalls: [] })).toEqual(gestures);
});

test.each([
  ["click(start_box='<|box_start|>(10,20)<|box_end|>')", [click()]],
  ["left_double(start_box='[0,10,20,30]'", [click({ count: 2 })]],
  ["drag(start_point='<point>10 20</point>', end_point='<point>30 40</point>')", [DRAG]],
  ["type(content='O'Brien (Ltd)\\n')", [type("O'Brien (Ltd)"), key("Enter")]],
  ["hotkey(key='ctrl a')\n\ntype(content='x')", [key("Control+a"), type("x")]],
  ["click the button", [MALFORMED]],
])("UI-TARS's %j", (action, gestures) =>
  expect(uiTars.parse({ text: `Thought: Go.\nAction: ${action}` })).toEqual(gestures),
);
