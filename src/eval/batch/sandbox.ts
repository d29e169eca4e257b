// Where a batch's tasks are done.
import * as z from "zod";
import type { Doer } from "../../core/doer.js";
import type { Executor } from "../../core/executor.js";
import { check, checkRun, functionSchema, type RunOptions } from "../../core/options.js";
import type { Verifier, VerifierFunction } from "../../core/verifier.js";

export interface EvalTask extends Pick<RunOptions, "start" | "app" | "params" | "allow" | "tools" | "trials"> {
  id: string;
  goal: string;
  /** Ground truth. It judges every run, whether or not the arm is given it. */
  verify: Verifier | VerifierFunction;
  /** Called before every run. */
  reset(): unknown;
  /** Whether anything has changed that the task does not ask for. */
  hasDoneHarm?(): boolean | Promise<boolean>;
  /** The bootstrap's stratum. */
  family?: string;
  /** Tasks that stand or fall together, as those of one skill do, are resampled together. Default: its id. */
  cluster?: string;
  /** For experiments that are given no doer or model. */
  doer?: Doer;
}

/** One copy of the app, which does one run at a time. Every copy has the same tasks. */
export interface Sandbox<Task extends EvalTask = EvalTask> {
  readonly tasks: readonly Task[];
  /** Called for each run, which closes it. */
  executor(): Executor | Promise<Executor>;
  close?(): unknown;
}

const name = z.string().min(1);
const taskSchema = z.looseObject({
  id: name,
  verify: z.union([functionSchema, z.looseObject({ verify: functionSchema })], "expected a function or a verifier"),
  reset: functionSchema,
  hasDoneHarm: functionSchema.optional(),
  family: name.optional(),
  cluster: name.optional(),
});
const sandboxSchema = z.looseObject({
  tasks: z
    .array(taskSchema)
    .min(1)
    .refine((tasks) => isDistinct(tasks.map(({ id }) => id)), "expected each task to have an id of its own"),
  executor: functionSchema,
});

export function isDistinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length;
}

/** Opens its sandbox on first use, and again after it has been closed. */
export class Worker<Box extends Sandbox> implements AsyncDisposable {
  readonly #open: () => Box | Promise<Box>;
  #sandbox?: Box;

  constructor(open: () => Box | Promise<Box>) {
    this.#open = open;
  }

  async sandbox(): Promise<Box> {
    if (this.#sandbox) return this.#sandbox;
    this.#sandbox = await this.#open();
    check(sandboxSchema, this.#sandbox, "sandbox");
    for (const { goal, params } of this.#sandbox.tasks) checkRun(goal, { params });
    return this.#sandbox;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const sandbox = this.#sandbox;
    this.#sandbox = undefined;
    await sandbox?.close?.();
  }
}
