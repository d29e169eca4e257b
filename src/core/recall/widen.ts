// Two goals that differ in one value, done by steps that differ in just that value, teach a slot.
import { isDeepStrictEqual } from "node:util";
import { withSlot } from "../compile/parameters.js";
import type { Recording } from "../compiler.js";
import type { Program } from "../skill.js";
import { typeOf } from "./bind.js";
import type { Phrasebook } from "./phrasebook.js";
import { bindSkill } from "./recall.js";
import { sentenceOf } from "./tokens.js";
import { usableVersions } from "./versions.js";

const COMPARED_SKILLS = 50;
/** The fields of a step that may hold a value. */
const VALUE_FIELDS = new Set(["intent", "name", "label", "text", "option", "value", "address", "path"]);
const UNLIKE: unique symbol = Symbol();

/** The program with one more slot, if a proven skill shows where. Otherwise the program as it is. */
export function widen(program: Program, book: Phrasebook, app: string, recording: Recording): Program {
  for (const id of book.lookalikes(app, program, COMPARED_SKILLS)) {
    const [known] = usableVersions(book.versions(id), true);
    const wider = known && generalise(known.skill, program, recording);
    if (wider) return wider;
  }
  return program;
}

function generalise(known: Program, program: Program, { goal, values }: Recording): Program | undefined {
  const difference = differenceOf(known.phrasings[0]?.text ?? "", program.phrasings[0]?.text ?? "");
  if (!difference || !isDeepStrictEqual([known.params, known.outputs], [program.params, program.outputs]))
    return undefined;
  const { before, old, value, after } = difference;
  let slot = "value";
  while (slot in program.params || slot in values || program.outputs.includes(slot)) slot += "_";

  function merge(a: unknown, b: unknown, field: string, role?: unknown): unknown {
    if (isDeepStrictEqual(a, b) || field === "among") return b;
    if (field === "hints")
      return Object.fromEntries(Object.entries(b ?? {}).filter(([key, hint]) => Object(a)[key] === hint));
    if (typeof a === "string" && typeof b === "string") {
      // A button's label says what is done, and not to what.
      const merged = VALUE_FIELDS.has(field) && role !== "button" && withSlot(b, value, slot);
      return merged === withSlot(a, old, slot) ? merged : UNLIKE;
    }
    if (!isRecord(a) || !isRecord(b) || !isDeepStrictEqual(Object.keys(a).sort(), Object.keys(b).sort())) return UNLIKE;
    const entries = Object.keys(b).map((key) => [key, merge(a[key], b[key], key, b.role)] as const);
    if (entries.some(([, each]) => each === UNLIKE)) return UNLIKE;
    return Array.isArray(b)
      ? entries.map(([, each]) => each)
      : Object.fromEntries(entries.filter(([, each]) => each !== undefined));
  }

  const steps = merge(known.steps, program.steps, "steps") as Program["steps"] | typeof UNLIKE;
  // The value must steer an action, and not only show in what is checked.
  if (
    steps === UNLIKE ||
    !steps.some(({ intent, before, after, writes, ...action }) => JSON.stringify(action).includes(`{${slot}}`))
  )
    return undefined;
  const phrasing = { text: `${before}{${slot}}${after}` };
  const types = [typeOf(old), typeOf(value)];
  const type = types.every((each) => each.type === "number") ? "number" : "text";
  const wider: Program = { ...program, phrasings: [phrasing], params: { ...program.params, [slot]: { type } }, steps };
  const binding = bindSkill(wider, phrasing, sentenceOf(goal, values), values);
  return binding && binding.problem === undefined && binding.params[slot] === value ? wider : undefined;
}

/** The one run of whole words in which two phrasings differ. It may not be the first, which is mostly the verb. */
function differenceOf(a: string, b: string): { before: string; old: string; value: string; after: string } | undefined {
  const [olds = [], news = []] = [a, b].map((text) => text.split(/(?<=[\s"“(])|(?=[\s"”)]|[.,?!](?:\s|$))/));
  const start = news.findIndex((piece, at) => piece !== olds[at]);
  const end = news.toReversed().findIndex((piece, at) => piece !== olds.at(-1 - at));
  const [old = "", value = ""] = [olds, news].map((pieces) => pieces.slice(start, pieces.length - end).join(""));
  if (start < 1 || [old, value].some((text) => text.trim() === "" || text.includes("{"))) return undefined;
  return { before: news.slice(0, start).join(""), old, value, after: news.slice(news.length - end).join("") };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
