// The function tools: what the vendors' computer tools lack, and all that a model needs to act on a list of elements.
import * as z from "zod";
import { nameSchema } from "../../action.js";
import type { Session } from "../../doer.js";
import type { Gesture, ToolSpec } from "../conversation.js";
import { chordOf } from "../keys.js";
import { direction, towards, translate, type Vocabulary, verb } from "../vocabulary.js";

const SCROLL_DISTANCE = 500;
const WAIT_MS = 1000;

const text = z.string();
const id = text.transform((ref) => ({ ref }));
/** UI-TARS quotes every value. */
const flag = z.preprocess((value) => /^true$/i.test(String(value)), z.boolean());
const point = { x: z.number(), y: z.number() };

const STEPS: Vocabulary = {
  click: verb({ id }, ({ id }) => ({ type: "click", at: id })),
  double_click: verb({ id }, ({ id }) => ({ type: "click", at: id, count: 2 })),
  right_click: verb({ id }, ({ id }) => ({ type: "click", at: id, button: "right" })),
  hover: verb({ id }, ({ id }) => ({ type: "hover", at: id })),
  fill: verb({ id, text }, ({ id, text }) => ({ type: "fill", at: id, text })),
  select: verb({ id, text }, ({ id, text }) => ({ type: "select", at: id, option: text })),
  check: verb({ id }, ({ id }) => ({ type: "check", at: id, checked: true })),
  uncheck: verb({ id }, ({ id }) => ({ type: "check", at: id, checked: false })),
  read: verb({ id, text: nameSchema }, ({ id, text }) => ({ type: "read", at: id, as: text })),
  drag: verb({ id, text: id }, ({ id, text }) => ({ type: "drag", at: id, to: text })),
  upload: verb({ id, text }, ({ id, text }) => ({ type: "upload", at: id, files: [text] })),
  download: verb({ id, text: nameSchema }, ({ id, text }) => ({ type: "download", at: id, as: text })),
  type: verb({ text }, ({ text }) => ({ type: "type", text })),
  key: verb({ text }, ({ text }) => ({ type: "key", keys: chordOf(text) })),
  scroll: verb({ id: id.optional(), text: direction }, ({ id, text }) => ({
    type: "scroll",
    at: id,
    ...towards(text, SCROLL_DISTANCE),
  })),
  open: verb({ text }, ({ text }) => ({ type: "open", target: text })),
  back: verb({}, () => ({ type: "back" })),
  wait: verb({}, () => ({ type: "wait", ms: WAIT_MS })),
};

/** Models send null for what they leave out, which the schema need not spend tokens on. */
function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

const step = z.object({
  do: z.enum(Object.keys(STEPS)),
  id: optional(z.coerce.number()),
  part: optional(text),
  text: optional(text),
});

type Tools = Record<string, [description: string, entry: z.ZodType<Gesture[]>]>;

const FOR_ELEMENTS: Tools = {
  act: [
    "Does steps in order. part is the text of one part of a row. text is what to enter, an option, key (Control+a), URL, file, direction, id to drag to, or a name for the result.",
    verb({ steps: z.array(step) }, ({ steps }) =>
      steps.flatMap(({ id, part, text, do: name }) =>
        translate(STEPS, name, { id: part ? `${id} ${part}` : id?.toString(), text }),
      ),
    ),
  ],
};

const FOR_PICTURES: Tools = {
  open_address: [
    "Opens a URL, or an app by its name.",
    verb({ address: text }, ({ address }) => ({ type: "open", target: address })),
  ],
  select_option: [
    "Chooses an option, by its label, in the drop-down at a point. Screenshots do not show its open list.",
    verb({ ...point, option: text }, ({ option, ...at }) => ({ type: "select", at, option })),
  ],
  upload_file: [
    "Gives a file that the task names to the control at a point.",
    verb({ ...point, path: text }, ({ path, ...at }) => ({ type: "upload", at, files: [path] })),
  ],
  download_file: [
    "Clicks at a point, and hands the file that this fetches to the user under a short name.",
    verb({ ...point, name: text.pipe(nameSchema) }, ({ name, ...at }) => ({ type: "download", at, as: name })),
  ],
  read_text: [
    "Reads the exact text at a point, and hands it to the user under a short name such as total.",
    verb({ ...point, name: text.pipe(nameSchema) }, ({ name, ...at }) => ({ type: "read", at, as: name })),
  ],
};

const ENDINGS: Tools = {
  give_answer: [
    "Ends a task that asks a question. Give the bare value, spelled as on the screen. derived: you counted or compared.",
    verb({ text, derived: optional(flag) }, (args) => ({ type: "answer", ...args })),
  ],
  give_up: [
    "Ends a task that is impossible.",
    verb({ reason: text }, ({ reason }) => ({ type: "impossible", reason })),
  ],
};

export class Toolbox {
  readonly specs: ToolSpec[];
  readonly #vocabulary: Vocabulary;

  constructor(session: Pick<Session, "tools" | "surfaces">, hasPictures: boolean) {
    const tools = Object.entries({ ...(hasPictures ? FOR_PICTURES : FOR_ELEMENTS), ...hostTools(session), ...ENDINGS });
    this.#vocabulary = Object.fromEntries(tools.map(([name, [, entry]]) => [name, entry]));
    this.specs = tools.map(([name, [description, entry]]) => {
      const { $schema, ...parameters } = z.toJSONSchema(entry, { io: "input" });
      return { name, description, parameters };
    });
  }

  /** A function call as the gestures that it stands for. */
  expand(gesture: Gesture): Gesture[] {
    return gesture.type === "function" ? translate(this.#vocabulary, gesture.name, gesture.args) : [gesture];
  }
}

function hostTools({ tools, surfaces }: Pick<Session, "tools" | "surfaces">): Tools {
  const offered: Tools = {};
  if (tools.length > 0) {
    const shape = {
      tool: z.enum(tools),
      args: z.array(z.object({ name: text, value: text })),
      result: text.optional(),
    };
    offered.call_tool = [
      "Calls one of the user's functions. result is a name for what it returns.",
      verb(shape, ({ tool, args, result }) => ({
        type: "tool",
        name: tool,
        args: Object.fromEntries(args.map(({ name, value }) => [name, value])),
        as: result,
      })),
    ];
  }
  if (surfaces.length > 1) {
    offered.switch_screen = [
      "Moves to another of the user's screens.",
      verb({ surface: z.enum(surfaces) }, ({ surface }) => ({ type: "switch", surface })),
    ];
  }
  return offered;
}
