// The skill format. Every string that describes the screen is a template: see template.ts.
import * as z from "zod";
import { clickOptions, nameSchema, READ_KINDS, spotSchema } from "./action.js";
import { PreactError } from "./errors.js";
import type { Json } from "./params.js";
import { excessOf } from "./skill-size.js";

export const FORMAT = 1;

const attributes = z.record(z.string(), z.string());
const container = z.strictObject({ role: z.string(), name: z.string().optional() });

const record = z.strictObject({
  role: z.string(),
  /** For a card with no role: how many containers that add text lie between it and the target, itself included. */
  depth: z.int().min(1).optional(),
  /** Texts that the record must show, each in the column or field where it was seen. */
  has: z.array(
    z.strictObject({
      text: z.string(),
      field: z.string().optional(),
      /** The fields whose texts could be taken for this one, in order. They tell which is which after a redesign. */
      among: z.array(z.string()).optional(),
      anyCase: z.boolean().optional(),
    }),
  ),
  /** The list that holds it. If that is there and the record is not, the input is at fault and not the skill. */
  list: container.optional(),
});

const shape = z.string().regex(/^[a-z]{258}$/);

const target = z.strictObject({
  role: z.string(),
  name: z.string().optional(),
  /** The column header or neighbouring text, for an element whose own name cannot identify it. */
  label: z.string().optional(),
  /** The dialog or section that it is in. */
  within: container.optional(),
  record: record.optional(),
  /** Must match. Only set where nothing that a person reads tells the element apart. */
  attributes: attributes.optional(),
  /** The look of an icon that is only pixels, and of its neighbour if it has twins. See locate/crops.ts. */
  crop: z.strictObject({ shape, beside: shape.optional() }).optional(),
  /** Need not match. They recognise the element after its label has changed. */
  hints: attributes.optional(),
});

const fact = z.discriminatedUnion("is", [
  z.strictObject({ is: z.literal("shown"), target }),
  z.strictObject({ is: z.literal("gone"), target }),
  z.strictObject({
    is: z.literal("set"),
    /** Default: the step's own target. */
    target: target.optional(),
    value: z.string().optional(),
    /** The app reformats what is typed here, so only letters and digits are compared. */
    reformatted: z.boolean().optional(),
    checked: z.boolean().optional(),
    selected: z.boolean().optional(),
  }),
  z.strictObject({ is: z.literal("at"), path: z.string() }),
  z.strictObject({ is: z.literal("changed") }),
]);

const condition = z.union([fact, z.strictObject({ is: z.literal("any"), of: z.array(fact).min(1) })]);

/** A verifier as data. It says what steps' conditions can, and also asks the run's server, a file or an output. */
export type Check =
  | Exclude<Fact, { is: "changed" }>
  | { is: "http"; path: string; status?: number; json?: Json }
  | { is: "file"; path: string; contains?: string; equals?: string }
  | { is: "output"; name: string; matches: Json }
  | { is: "all" | "any"; of: Check[] }
  | { is: "not"; check: Check };

export const checkSchema: z.ZodType<Check> = z.lazy(() => {
  const [shown, gone, set, at] = fact.options;
  const of = z.array(checkSchema).min(1);
  return z.discriminatedUnion("is", [
    shown,
    gone,
    set.extend({ target }),
    at,
    z.strictObject({
      is: z.literal("http"),
      /** On the run's own origin, so that no skill file can choose a server. */
      path: z.string().startsWith("/"),
      status: z.int().min(200).max(599).optional(),
      json: z.json().optional(),
    }),
    z.strictObject({
      is: z.literal("file"),
      path: z.string().min(1),
      contains: z.string().min(1).optional(),
      equals: z.string().optional(),
    }),
    z.strictObject({ is: z.literal("output"), name: z.string(), matches: z.json() }),
    z.strictObject({ is: z.literal("all"), of }),
    z.strictObject({ is: z.literal("any"), of }),
    z.strictObject({ is: z.literal("not"), check: checkSchema }),
  ]);
});

const expectedWrite = z.strictObject({ method: z.string(), path: z.string(), carries: z.array(z.string()) });

const checks = {
  before: z.array(condition).optional(),
  after: z.array(condition).optional(),
  commit: z.boolean().optional(),
  /** The server must accept these, with the named parameters in them. */
  writes: z.array(expectedWrite).optional(),
};

function stepOf<Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  fields: Fields,
): z.ZodObject<{ type: z.ZodLiteral<Type>; intent: z.ZodString } & Fields & typeof checks, z.core.$strict> {
  return z.strictObject({ type: z.literal(type), intent: z.string(), ...fields, ...checks }) as never;
}

const plainStep = z.discriminatedUnion("type", [
  stepOf("click", { target, ...clickOptions }),
  stepOf("fill", { target, text: z.string() }),
  stepOf("type", { target: target.optional(), text: z.string() }),
  stepOf("key", { target: target.optional(), keys: z.string() }),
  stepOf("select", { target, option: z.string() }),
  // With `alone`, it selects a row for a bulk action, so no row may be ticked that the run did not tick.
  stepOf("check", { target, checked: z.boolean(), alone: z.boolean().optional() }),
  stepOf("hover", { target }),
  stepOf("drag", { target, to: target, spot: spotSchema.optional() }),
  stepOf("upload", { target, files: z.array(z.string()).min(1) }),
  stepOf("download", { target, as: z.string() }),
  // A list that has pages is read to its end, unless `onePage` is set.
  stepOf("read", { target, as: z.string(), kind: z.enum(READ_KINDS).optional(), onePage: z.boolean().optional() }),
  // With no address, it opens the run's `start`.
  stepOf("open", { address: z.string().optional() }),
  stepOf("back", {}),
  stepOf("switch", { surface: z.string() }),
  stepOf("tool", { name: z.string(), args: attributes.optional(), as: z.string().optional() }),
  // A choice that the goal's words did not explain. The doer makes it afresh on every run.
  stepOf("ask", { action: z.string(), as: z.string().optional() }),
]);

/** A step that sends no input itself, and says which others to take. */
export type ControlStep = Pick<PlainStep, "intent" | "before" | "after" | "commit" | "writes"> &
  (
    | { type: "signIn"; steps: Step[]; signedIn?: Condition[] }
    | { type: "branch"; cases: { when?: Condition[]; steps: Step[] }[] }
    | {
        type: "forEach";
        list: string;
        steps: Step[];
        columns?: Record<string, string>;
        where?: Record<string, string>;
        others?: Record<string, string[]>;
      }
    | { type: "call"; skill: string; version?: number; params?: Record<string, string> }
  );

const steps: z.ZodType<Step[]> = z.lazy(() => z.array(step));

const step: z.ZodType<Step> = z.discriminatedUnion("type", [
  ...plainStep.options,
  z.strictObject({
    type: z.literal("signIn"),
    intent: z.string(),
    steps,
    /** Must hold for a session that is open already to be the right one. */
    signedIn: z.array(condition).optional(),
  }),
  z.strictObject({
    type: z.literal("branch"),
    intent: z.string(),
    /** The first is taken whose conditions hold or, if it has none, whose next step can be performed. */
    cases: z.array(z.strictObject({ when: z.array(condition).optional(), steps })).min(1),
  }),
  z.strictObject({
    type: z.literal("forEach"),
    intent: z.string(),
    /** A parameter or an earlier output. Inside the loop, its slot stands for the item. */
    list: nameSchema,
    steps,
    /** For a table: the slot that each column fills, and what a row's columns must hold. */
    columns: z.record(nameSchema, z.string()).optional(),
    where: attributes.optional(),
    /** The other words that those columns are known to show. */
    others: z.record(z.string(), z.array(z.string())).optional(),
  }),
  z.strictObject({
    type: z.literal("call"),
    intent: z.string(),
    skill: z.string(),
    version: z.int().min(1).optional(),
    params: attributes.optional(),
  }),
]);

const stretch = {
  /** The first of the steps that it stands in for, counted from 1, and how many they are. */
  step: z.int().min(1),
  count: z.int().min(1),
  /** Of the steps up to the one that follows it. It is not taken if they have been edited. */
  digest: z.string(),
};

const leap = z.strictObject({
  type: z.literal("open"),
  ...stretch,
  /** Where the run must be, and where it goes. Both are on the run's own origin. */
  from: z.string().startsWith("/"),
  address: z.string().startsWith("/"),
  arrival: z.array(condition).min(1),
});

const shortcut = z.discriminatedUnion("type", [leap, z.strictObject({ type: z.literal("fill"), ...stretch })]);

const phrasing = z.strictObject({
  text: z.string().min(1),
  /** A digest of the values that it was learned with, which settles a sentence that can be read in several ways. */
  lesson: z.string().optional(),
});

const param = z.strictObject({ type: z.enum(["text", "number", "secret", "list"]) });

export const skillSchema = z.strictObject({
  format: z.literal(FORMAT),
  id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,79}$/),
  version: z.int().min(1),
  /** The version that this one heals. */
  parent: z.int().min(1).optional(),
  app: z.string(),
  /** The path in the app at which it was taught. Hosts that are given no `start` use it. */
  start: z.string().startsWith("/").optional(),
  phrasings: z.array(phrasing).min(1),
  params: z.record(nameSchema, param),
  outputs: z.array(z.string()),
  /** What the run that taught it asked of models, and how long its doer took. */
  cost: z
    .strictObject({
      modelCalls: z.number(),
      inputTokens: z.number(),
      outputTokens: z.number(),
      ms: z.number().optional(),
    })
    .optional(),
  steps,
  /** Quicker ways through some of the steps, which stay as the fallback. */
  shortcuts: z.array(shortcut).optional(),
  /** Verifies each replay that brings no verifier of its own. */
  verify: checkSchema.optional(),
});

export type Skill = z.infer<typeof skillSchema>;
export type PlainStep = z.infer<typeof plainStep>;
export type Step = PlainStep | ControlStep;
export type Target = z.infer<typeof target>;
export type RecordIdentity = z.infer<typeof record>;
export type Container = z.infer<typeof container>;
export type Fact = z.infer<typeof fact>;
export type Condition = z.infer<typeof condition>;
export type ExpectedWrite = z.infer<typeof expectedWrite>;
export type Shortcut = z.infer<typeof shortcut>;
export type Leap = z.infer<typeof leap>;
export type Phrasing = z.infer<typeof phrasing>;
export type Param = z.infer<typeof param>;

/** What a compiler makes: a skill that has no place in a store yet. */
export type Program = Pick<Skill, "phrasings" | "params" | "outputs" | "steps">;

/** Validates a skill that comes from outside. `source` names it in the error. */
export function parseSkill(data: unknown, source: string): Skill {
  const excess = excessOf(data);
  if (excess) throw new PreactError("skill_unreadable", `${source} is too large: ${excess}. Split the task in parts.`);
  const parsed = skillSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const format = z.object({ format: z.number() }).safeParse(data).data?.format ?? FORMAT;
  if (format > FORMAT) {
    throw new PreactError(
      "skill_too_new",
      `${source} has format ${format}, and this release reads format ${FORMAT}. Upgrade preact-sdk to use it.`,
    );
  }
  throw new PreactError(
    "skill_unreadable",
    `${source} is not a valid skill. Restore it from version control, or correct it:\n${z.prettifyError(parsed.error)}`,
  );
}
