import * as z from "zod";
import type { Point } from "./screen.js";

/** An element of the latest screen, or a point in screen units: CSS pixels of the viewport on the web. */
export type Where = { ref: string } | Point;

export interface ClickOptions {
  button?: "left" | "middle" | "right";
  count?: number;
  modifiers?: ("Alt" | "Control" | "Meta" | "Shift")[];
  holdMs?: number;
}

export const READ_KINDS = ["number", "list", "table"] as const;
/** What a read gives in place of text. A table is a list of rows, each keyed by its columns' headers. */
export type ReadKind = (typeof READ_KINDS)[number];

/** The core answers `read`, `download`, `wait`, `tool` and `switch` itself. The rest go to the executor. */
export type Action =
  | ({ type: "click"; at: Where } & ClickOptions)
  /** Replaces the field's content. The core sets `isSecret`, here and in `type`, when the text holds a secret. */
  | { type: "fill"; at: Where; text: string; isSecret?: boolean }
  /** Types into whatever has focus. */
  | { type: "type"; text: string; isSecret?: boolean }
  /** One key or chord, such as "Enter" or "Control+a". */
  | { type: "key"; keys: string }
  | { type: "select"; at: Where; option: string }
  | { type: "check"; at: Where; checked: boolean }
  | { type: "scroll"; at?: Where; dx: number; dy: number }
  | { type: "hover"; at: Where }
  /** `spot` is where in the element `to` it ends, as shares of its size. Default: the middle. */
  | { type: "drag"; at: Where; to: Where; spot?: Point }
  /** Gives local files to a file field, or to the control that asks for them. The goal or a parameter must name each. */
  | { type: "upload"; at: Where; files: string[] }
  /** Clicks, and waits for the file that this fetches. Its local path becomes the output `as`. */
  | { type: "download"; at: Where; as: string }
  | { type: "open"; target: string }
  | { type: "back" }
  | { type: "read"; at: Where; as: string; kind?: ReadKind }
  | { type: "wait"; ms: number }
  /** Calls one of the run's `tools`. */
  | { type: "tool"; name: string; args?: Record<string, string>; as?: string }
  /** Moves to another of the agent's executors. */
  | { type: "switch"; surface: string };

const MAX_WAIT_MS = 60_000;

export const nameSchema = z
  .string()
  .regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u, "a name is made of letters, digits, _ and -, and begins with a letter");

export const clickOptions = {
  button: z.enum(["left", "middle", "right"]).optional(),
  count: z.int().min(1).max(3).optional(),
  modifiers: z.array(z.enum(["Alt", "Control", "Meta", "Shift"])).optional(),
  holdMs: z.number().min(0).max(MAX_WAIT_MS).optional(),
};

export const spotSchema = z.strictObject({ x: z.number().min(0).max(1), y: z.number().min(0).max(1) });

const at = z.union([z.object({ ref: z.string() }), z.object({ x: z.number(), y: z.number() })]);

export const actionSchema: z.ZodType<Action> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("click"), at, ...clickOptions }),
  z.object({ type: z.literal("fill"), at, text: z.string() }),
  z.object({ type: z.literal("type"), text: z.string() }),
  z.object({ type: z.literal("key"), keys: z.string().min(1) }),
  z.object({ type: z.literal("select"), at, option: z.string() }),
  z.object({ type: z.literal("check"), at, checked: z.boolean() }),
  z.object({ type: z.literal("scroll"), at: at.optional(), dx: z.number(), dy: z.number() }),
  z.object({ type: z.literal("hover"), at }),
  z.object({ type: z.literal("drag"), at, to: at, spot: spotSchema.optional() }),
  z.object({ type: z.literal("upload"), at, files: z.array(z.string().min(1)).min(1) }),
  z.object({ type: z.literal("download"), at, as: z.string().min(1) }),
  z.object({ type: z.literal("open"), target: z.string().min(1) }),
  z.object({ type: z.literal("back") }),
  z.object({ type: z.literal("read"), at, as: z.string().min(1), kind: z.enum(READ_KINDS).optional() }),
  z.object({ type: z.literal("wait"), ms: z.number().min(0).max(MAX_WAIT_MS) }),
  z.object({
    type: z.literal("tool"),
    name: z.string(),
    args: z.record(z.string(), z.string()).optional(),
    as: z.string().min(1).optional(),
  }),
  z.object({ type: z.literal("switch"), surface: z.string() }),
]);
