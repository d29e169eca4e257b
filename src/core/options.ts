// What hosts pass in, and how it is checked.
import * as z from "zod";
import { nameSchema } from "./action.js";
import type { Compiler } from "./compiler.js";
import type { Doer } from "./doer.js";
import { PreactError } from "./errors.js";
import type { Executor } from "./executor.js";
import type { Gate } from "./gate.js";
import { type Embedder, type Model, type Models, ROLES } from "./model/model.js";
import type { Params } from "./params.js";
import type { RunResult } from "./result.js";
import { isSecret } from "./secret.js";
import { type Check, checkSchema } from "./skill.js";
import { excessOf } from "./skill-size.js";
import type { SkillStore } from "./store.js";
import { slotsOf } from "./template.js";
import type { Verifier, VerifierFunction } from "./verifier.js";

export interface AgentOptions {
  /** With several, by name, a skill may cross from one to another. A run starts on the first. */
  executor: Executor | Record<string, Executor>;
  /** From a provider. Give one for everything, or one for each role. */
  model?: Model | Models;
  /** Finds the skills that a paraphrase may mean. Default: the model's embeddings, or else hashed n-grams. */
  embedder?: Embedder;
  /** Default: the model. With neither, the agent only replays. */
  doer?: Doer;
  /** Default: `fileStore(".preact")`. */
  store?: SkillStore;
  compiler?: Compiler;
  gate?: Gate;
  /** Partitions skills and keys, as for a tenant. */
  scope?: string;
  /** `false`: change nothing about the stored skills, as in CI. */
  learn?: boolean;
  /** `false`: any drift fails the run, as in a regression test. */
  heal?: boolean;
  /** `false`: take every step, and learn no shortcuts. Default: as `heal`, so that a regression test skips nothing. */
  shortcuts?: boolean;
  /** `false`: do not dismiss interruptions, try input again or find a lost place, as for measuring what that gains. */
  recovery?: boolean;
  /** Asked before agreeing to something, such as an overlay that closes only by accepting. Omitted: refused. */
  confirm?: (request: { reason: string }) => boolean | Promise<boolean>;
  /** Called for each run, a batch's rows included, to make it: as inside a span, or a context for logs. */
  around?: (run: () => Promise<RunResult>) => Promise<RunResult>;
  timeouts?: Partial<Timeouts>;
}

export interface Timeouts {
  /** How long a step waits for an app that is visibly at work. Default: 15,000. */
  stepMs: number;
  /** How long a commit waits for its outcome on a quiet screen. Default: 5,000. */
  commitMs: number;
  /** How long a verifier is polled for a yes. Default: 2,000. */
  verifyMs: number;
  /** How long one call to a verifier, `reset`, tool or executor may take. Default: 20,000. */
  callMs: number;
}

export interface RunOptions {
  /** The URL or app to open first. Omitted: carry on from the current screen. */
  start?: string;
  /** Which skills apply. Default: the origin or app of `start`, else of the current screen. */
  app?: string;
  /** Fills `{name}` in the goal. Omitted: inferred from the goal. */
  params?: Params;
  /** A check, being data, is also kept with the skill. */
  verify?: Verifier | VerifierFunction | Check;
  /** For sandboxes only: undoes the task, so that the gate can replay at once. */
  reset?: () => unknown;
  /** Laid over `params`: the gate must pass with these too. Needs `params` and `reset`. */
  trials?: Params[];
  /** The same key never commits twice, across crashes and processes. */
  key?: string;
  /** Further origins or apps that the run may visit, as for single sign-on. */
  allow?: string[];
  /** Anything but `true` stops the run. While learning it is asked before every press that might be a commit. */
  beforeCommit?: (step: { intent: string }) => boolean | Promise<boolean>;
  /** Emits a `picture` after each step. It slows the run. */
  pictures?: boolean;
  signal?: AbortSignal;
  /** In place of the agent's, for this run. */
  doer?: Doer;
  budget?: Budget;
  /** Host functions that a doer, and then its skill, may call. Each call counts as a commit. */
  tools?: Record<string, Tool>;
}

export interface Budget {
  /** The most actions that a doer may take. Default: 100. */
  actions?: number;
  /** The longest that the run may take. Default: 15 minutes. */
  ms?: number;
  /** The most tokens, in and out, that the run may use before its model is asked again. Default: 2,000,000. */
  tokens?: number;
}

/** What it returns, which must be JSON, becomes the output that the action names. */
export type Tool = (args: Record<string, string>, context: { signal: AbortSignal }) => unknown;

export const DEFAULT_TIMEOUTS: Timeouts = { stepMs: 15_000, commitMs: 5000, verifyMs: 2000, callMs: 20_000 };
export const DEFAULT_BUDGET: Required<Budget> = { actions: 100, ms: 900_000, tokens: 2_000_000 };

const MAX_GOAL_LENGTH = 20_000;
const MAX_VALUE_LENGTH = 1_000_000;
const MAX_ITEMS = 10_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

const duration = z.number().min(0).max(MAX_TIMER_MS);
const text = z.string().max(MAX_VALUE_LENGTH);

export const functionSchema = z.custom<() => never>((value) => typeof value === "function", "expected a function");

/** A schema for one of the host's objects, which is known by its methods. */
export function having(what: string, ...methods: string[]): z.ZodType {
  const hasAll = (value: unknown): boolean => methods.every((name) => typeof Object(value)[name] === "function");
  return z.custom(hasAll, `expected ${what}: an object with ${methods.map((name) => `${name}()`).join(", ")}`);
}

export const executorSchema = having("an executor", "observe", "act");
export const agentSchema = having("an agent from createAgent()", "run", "recall");
export const modelSchema = having("a model", "ask");
const doer = having("a doer", "run");
const params = z.record(
  nameSchema,
  z.union(
    [text, z.number(), z.boolean(), z.array(text).max(MAX_ITEMS), z.custom(isSecret)],
    `expected text of up to ${MAX_VALUE_LENGTH} characters, a number, a boolean, a list of up to ${MAX_ITEMS} texts or secret()`,
  ),
);

const agentOptions = z.strictObject({
  executor: z.union(
    [executorSchema, z.record(z.string(), executorSchema).refine((named) => Object.keys(named).length > 0)],
    "expected an executor (an object with observe() and act()), or several by name",
  ),
  model: z
    .union(
      [modelSchema, z.partialRecord(z.enum(ROLES), modelSchema.optional())],
      `expected a model, such as anthropic(), or models by role: ${ROLES.join(", ")}`,
    )
    .optional(),
  embedder: having("an embedder", "embed")
    .refine((value) => typeof Object(value).name === "string", "expected a name")
    .optional(),
  doer: doer.optional(),
  store: having("a store", "list", "add", "setStanding", "remove", "claim").optional(),
  compiler: having("a compiler", "compile").optional(),
  gate: having("a gate", "judge").optional(),
  scope: z.string().min(1).optional(),
  learn: z.boolean().optional(),
  heal: z.boolean().optional(),
  shortcuts: z.boolean().optional(),
  recovery: z.boolean().optional(),
  confirm: functionSchema.optional(),
  around: functionSchema.optional(),
  timeouts: z
    .strictObject({ stepMs: duration, commitMs: duration, verifyMs: duration, callMs: duration })
    .partial()
    .optional(),
});

/** A URL or an app. "localhost:3000" would pass for a URL whose scheme is "localhost". */
const place = z
  .string()
  .min(1)
  .refine((address) => !/^[a-z][\w.-]*:\d+(\/|$)/i.test(address), "expected http:// or https:// before the host");

const runOptions = z
  .strictObject({
    start: place,
    app: place,
    params,
    verify: z.union(
      [functionSchema, having("a verifier", "verify"), z.looseObject({ is: z.string() })],
      "expected a function, a verifier or a check",
    ),
    reset: functionSchema,
    trials: z.array(params),
    key: z.string().min(1),
    allow: z.array(place),
    beforeCommit: functionSchema,
    pictures: z.boolean(),
    signal: z.instanceof(AbortSignal),
    doer,
    budget: z.strictObject({ actions: z.int().min(0), ms: duration, tokens: z.int().min(0) }).partial(),
    tools: z.record(z.string(), functionSchema),
  })
  .partial()
  .refine(({ trials, params, reset }) => !trials?.length || (params && reset), "trials needs both params and reset");

const goalSchema = z.string().max(MAX_GOAL_LENGTH).regex(/\S/, "expected some words");

export function checkAgentOptions(options: AgentOptions): void {
  check(agentOptions, options, "options for createAgent");
}

export function checkRun(goal: string, options: RunOptions): void {
  check(goalSchema, goal, "goal");
  check(runOptions, options, "run options");
  if (isCheck(options.verify)) {
    const excess = excessOf(options.verify);
    if (excess) throw new PreactError("invalid_option", `The check in verify is too large: ${excess}. Use a function.`);
    check(checkSchema, options.verify, "check in verify");
  }
  const missing = slotsOf(goal).find((name) => !Object.hasOwn(options.params ?? {}, name));
  if (missing) {
    const advice = `Pass params: { ${missing}: … }, or write {{${missing}} to mean the braces themselves.`;
    throw new PreactError("missing_param", `The goal has {${missing}}, and params has no value for it. ${advice}`);
  }
}

/** A run waits its turn, and meanwhile the host may fill the same objects with the next run's values. */
export function copyOf({ params, ...options }: RunOptions): RunOptions {
  const entries = Object.entries(params ?? {}).map(([name, value]) => [
    name,
    Array.isArray(value) ? [...value] : value,
  ]);
  return params ? { ...options, params: Object.fromEntries(entries) } : options;
}

export function isCheck(verify: RunOptions["verify"]): verify is Check {
  return typeof verify === "object" && !("verify" in verify);
}

/** Throws `invalid_option` if the value does not fit. */
export function check<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { error, data } = schema.safeParse(value);
  if (error)
    throw new PreactError("invalid_option", `Invalid ${what}. Correct the following:\n${z.prettifyError(error)}`);
  return data;
}
