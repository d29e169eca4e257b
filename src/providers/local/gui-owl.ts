// GUI-Owl: a sentence, then a function call in <tool_call> tags.
import * as z from "zod";
import type { Gesture, ToolSpec } from "../../core/model/conversation.js";
import { chordOf } from "../../core/model/keys.js";
import { malformed, towards, translate, typing, type Vocabulary, verb } from "../../core/model/vocabulary.js";
import { coordinate, NOTCH, POINTING, seconds } from "../shared/pointing.js";
import { fromJson } from "../shared/wire.js";
import type { Said } from "./chat.js";
import type { Grammar } from "./grammar-conversation.js";

/** It says "pixels", and an amount up to this means notches of the wheel. */
const MAX_NOTCHES = 20;
const FORMAT = `Reply with "Action: " and one short sentence, then one call:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>`;

const text = z.string();
const key = verb({ keys: z.array(text).min(1).optional(), text: text.default("") }, ({ keys, text }) => ({
  type: "key",
  keys: chordOf(keys ?? text.replace(/^KEYCODE_/i, "")),
}));
const needsPerson = verb({ text: text.default("") }, ({ text }) => ({
  type: "impossible",
  reason: `It needs a person. ${text}`,
}));
const finish = verb({}, () => ({ type: "finish" }));

function scroll(positive: "up" | "right"): Vocabulary[string] {
  return verb({ pixels: z.number(), coordinate: coordinate.optional() }, ({ pixels, coordinate }) => ({
    type: "scroll",
    at: coordinate,
    ...towards(positive, Math.abs(pixels) <= MAX_NOTCHES ? pixels * NOTCH : pixels),
  }));
}

const ACTIONS: Vocabulary = {
  ...POINTING,
  click: POINTING.left_click,
  drag: POINTING.left_click_drag,
  long_press: verb({ coordinate, time: seconds(1) }, ({ coordinate, time }) => ({
    type: "click",
    at: coordinate,
    holdMs: time,
  })),
  swipe: verb({ coordinate, coordinate2: coordinate }, (args) => ({
    type: "drag",
    at: args.coordinate,
    to: args.coordinate2,
  })),
  scroll: scroll("up"),
  hscroll: scroll("right"),
  type: verb({ text }, ({ text }) => typing(text)),
  key,
  hotkey: key,
  system_button: verb({ button: z.enum(["Back", "Home", "Menu", "Enter"]) }, ({ button }) =>
    button === "Back" ? { type: "back" } : { type: "key", keys: button },
  ),
  open: verb({ text }, ({ text }) => ({ type: "open", target: text })),
  wait: verb({ time: seconds(1) }, ({ time }) => ({ type: "wait", ms: time })),
  answer: verb({ text }, ({ text }) => ({ type: "answer", text })),
  interact: needsPerson,
  call_user: needsPerson,
  terminate: verb({ status: z.enum(["success", "failure"]) }, ({ status }) =>
    status === "success" ? { type: "finish" } : { type: "impossible", reason: "It ended the task as a failure." },
  ),
  stop: finish,
  done: finish,
};

const DEVICES = {
  computer_use: `${Object.keys(POINTING).join(" ")} scroll hscroll type key wait answer interact terminate`,
  mobile_use: "click long_press swipe type key system_button open wait answer interact terminate",
};

function deviceTool(name: keyof typeof DEVICES, screen: string): ToolSpec {
  const point = z.array(z.number()).describe("[x, y]");
  const own =
    name === "mobile_use"
      ? { coordinate2: point, button: z.enum(["Back", "Home", "Menu", "Enter"]) }
      : { keys: z.array(text), pixels: z.number().describe("How far to scroll. Positive is up") };
  const optional = { coordinate: point, text, time: z.number(), status: z.enum(["success", "failure"]), ...own };
  const schema = z
    .object(optional)
    .partial()
    .extend({ action: z.enum(DEVICES[name].split(" ")) });
  const { $schema, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return { name, description: `Acts on the screen, whose resolution is ${screen}.`, parameters };
}

/** A server with a tool parser has moved them out of the text. */
function callsIn({ text, toolCalls }: Said): { name?: unknown; arguments?: unknown }[] {
  const moved = toolCalls.map(({ function: call }) => ({ name: call.name, arguments: fromJson(call.arguments) }));
  const tagged = [...text.matchAll(/<tool_call>(.*?)(?:<\/tool_call>|$)/gs)].map(([, json]) => Object(fromJson(json)));
  return moved.length > 0 ? moved : tagged;
}

function gist({ text }: Said): string {
  return text
    .replace(/<tool_call>.*/s, "")
    .replace(/^Action:/, "")
    .trim();
}

export const guiOwl: Grammar = {
  instruct({ instructions, tools, platform }, { width, height }): string {
    const device = deviceTool(platform === "android" ? "mobile_use" : "computer_use", `${width}x${height}`);
    const listed = [device, ...tools].map((tool) => JSON.stringify({ type: "function", function: tool }));
    return `${instructions}\n\n# Tools\n\n<tools>\n${listed.join("\n")}\n</tools>\n\n${FORMAT}\nTo finish, call terminate.`;
  },
  parse(said): Gesture[] {
    const calls = callsIn(said);
    if (calls.length === 0 || calls.some(({ name }) => typeof name !== "string")) return malformed(FORMAT);
    return calls.flatMap(({ name, arguments: args }): Gesture[] =>
      Object.hasOwn(DEVICES, String(name))
        ? translate(ACTIONS, Object(args).action, args)
        : [{ type: "function", name: String(name), args }],
    );
  },
  echo(said): string {
    if (said.toolCalls.length === 0) return said.text;
    return [said.text, ...callsIn(said).map((call) => `<tool_call>\n${JSON.stringify(call)}\n</tool_call>`)].join("\n");
  },
  gist,
};
