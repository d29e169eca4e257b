// UI-TARS: a thought, then calls that look like Python. They are parsed, and never run.
import * as z from "zod";
import type { ClickOptions } from "../../core/action.js";
import type { Gesture, ToolSpec } from "../../core/model/conversation.js";
import { chordOf } from "../../core/model/keys.js";
import {
  direction,
  knows,
  malformed,
  towards,
  translate,
  typing,
  type Vocabulary,
  verb,
} from "../../core/model/vocabulary.js";
import type { Point } from "../../core/screen.js";
import type { Grammar } from "./grammar-conversation.js";

const SCROLL_DISTANCE = 500;
const WAIT_MS = 5000;
const HOLD_MS = 1000;
const FORMAT = "Reply in this form:\nThought: ...\nAction: name(key='value')";

const AT = "point='<point>x y</point>'";
const SIGNATURES = {
  all: [
    `click(${AT})`,
    "drag(start_point='<point>x y</point>', end_point='<point>x y</point>')",
    "type(content='') # End with \\n to press Enter.",
    `scroll(${AT}, direction='down or up or right or left')`,
    "wait()",
    "finished(content='') # The answer, if the task asks a question.",
  ],
  desktop: [`left_double(${AT})`, `right_single(${AT})`, "hotkey(key='ctrl c')"],
  mobile: [`long_press(${AT})`, "open_app(app_name='')", "press_home()", "press_back()"],
};

const ACTION_LABEL = /(?:^|\s)Action:\s*/;
/** A quote ends a value only before the next key or the end of the call, since the model may forget to escape one. */
const ARGUMENT = /(\w+)\s*=\s*(['"])((?:\\.|[^\\])*?)\2\s*(?=,\s*\w+\s*=\s*['"]|\)?\s*$)/gs;
const NEXT_CALL = /(?<=\))\s*\n\s*\n(?=\w+\()/;

const text = z.string();
const point = z.object({ x: z.number(), y: z.number() });
const click = (options: ClickOptions = {}): Vocabulary[string] =>
  verb({ start: point }, ({ start }) => ({ type: "click", at: start, ...options }));

const ACTIONS: Vocabulary = {
  click: click(),
  left_single: click(),
  left_double: click({ count: 2 }),
  right_single: click({ button: "right" }),
  long_press: click({ holdMs: HOLD_MS }),
  hover: verb({ start: point }, ({ start }) => ({ type: "hover", at: start })),
  drag: verb({ start: point, end: point }, ({ start, end }) => ({ type: "drag", at: start, to: end })),
  hotkey: verb({ key: text }, ({ key }) => ({ type: "key", keys: chordOf(key.trim().split(/\s+/)) })),
  type: verb({ content: text }, ({ content }) => typing(content)),
  scroll: verb({ start: point.optional(), direction }, ({ start, direction }) => ({
    type: "scroll",
    at: start,
    ...towards(direction, SCROLL_DISTANCE),
  })),
  wait: verb({}, () => ({ type: "wait", ms: WAIT_MS })),
  open_app: verb({ app_name: text }, ({ app_name }) => ({ type: "open", target: app_name })),
  press_home: verb({}, () => ({ type: "key", keys: "Home" })),
  press_back: verb({}, () => ({ type: "back" })),
  finished: verb({ content: text.default("") }, ({ content }) => ({ type: "answer", text: content, ifAsked: true })),
  call_user: verb({}, () => ({ type: "impossible", reason: "It needs a person." })),
};

/** Two numbers are a point, and four a box. */
function pointIn(value: string | undefined): Point | undefined {
  const numbers = (value?.match(/-?\d+(?:\.\d+)?/g) ?? []).map(Number);
  const [x = 0, y = 0, right = x, bottom = y] = numbers;
  return numbers.length === 2 || numbers.length === 4 ? { x: (x + right) / 2, y: (y + bottom) / 2 } : undefined;
}

function gesturesOf(call: string): Gesture[] {
  const [, name, rest = ""] = /^(\w+)\((.*)$/s.exec(call.trim()) ?? [];
  if (!name) return malformed(FORMAT);
  const plain = (value = ""): string => value.replace(/\\(['"\\n])/g, (_, sign) => (sign === "n" ? "\n" : sign));
  const args = Object.fromEntries([...rest.matchAll(ARGUMENT)].map(([, key, , value]) => [key, plain(value)]));
  const start = pointIn(args.point ?? args.start_point ?? args.start_box);
  if (!knows(ACTIONS, name)) return [{ type: "function", name, args: { ...args, ...start } }];
  return translate(ACTIONS, name, { ...args, start, end: pointIn(args.end_point ?? args.end_box) });
}

function signatureOf({ name, description, parameters }: ToolSpec): string {
  const keys = Object.keys(Object(parameters.properties)).filter((key) => key !== "y");
  return `${name}(${keys.map((key) => (key === "x" ? AT : `${key}=''`)).join(", ")}) # ${description}`;
}

export const uiTars: Grammar = {
  instruct({ instructions, tools, platform }): string {
    const own = [...SIGNATURES.all, ...SIGNATURES[platform === "android" ? "mobile" : "desktop"]];
    const actions = [...own, ...tools.map(signatureOf)].join("\n");
    return `${instructions}\n\n## Output Format\n${FORMAT}\n\n## Action Space\n${actions}\n\nTo finish, use finished().`;
  },
  parse({ text }): Gesture[] {
    const label = /^Action:\s*/m.exec(text) ?? ACTION_LABEL.exec(text);
    return label
      ? text
          .slice(label.index + label[0].length)
          .split(NEXT_CALL)
          .flatMap(gesturesOf)
      : malformed(FORMAT);
  },
  // Servers strip the box tokens, which the model expects in its history.
  echo: ({ text }) => text.replace(/(_box=')(\([\d, ]+\))'/g, "$1<|box_start|>$2<|box_end|>'"),
  gist: ({ text }) => text.replace(/\s+/g, " "),
};
