// AndroidWorld's tasks as goals, resets and verifiers.
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import type { Json, Outputs } from "../../core/params.js";
import { literal } from "../../core/template.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { PythonBridge } from "../python/bridge.js";
import { type AndroidOptions, androidOptionsSchema, Device } from "./device.js";
import { AndroidExecutor } from "./executor.js";
import program from "./world.py";

export interface AndroidWorldOptions extends Omit<AndroidOptions, "serial"> {
  /** A Python that has AndroidWorld's requirements. Default: `python3`. */
  python?: string;
  /** AndroidWorld's checkout, unless `android_world` is installed. */
  cwd?: string;
  /** Arguments for its `load_and_setup_env`, such as `{ emulator_setup: true }`. `console_port` picks the emulator. */
  env?: Record<string, Json>;
}

export interface AndroidWorldTask {
  goal: string;
  /** For `agent.run`. Scoring may close or open apps, so the verifier declares side effects. */
  options: { app: string; allow: string[]; reset(): Promise<void>; verify: Verifier };
}

export interface AndroidWorld {
  /** For the emulator that the tasks are set up on. */
  executor: AndroidExecutor;
  /** The names of its tasks. It needs no emulator. */
  tasks(): Promise<string[]>;
  /** Sets the emulator up for a task. Each `index` is the same task with other values, drawn from `seed`. */
  begin(name: string, instance?: { seed?: number; index?: number }): Promise<AndroidWorldTask>;
  /** Tears the last task down. */
  close(): Promise<void>;
}

const optionsSchema = androidOptionsSchema.omit({ serial: true }).extend({
  python: z.string().min(1).default("python3"),
  cwd: z.string().min(1).optional(),
  env: z
    .object({ console_port: z.int().default(5554) })
    .catchall(z.json())
    .prefault({}),
});
/** 30 is the seed of AndroidWorld's own runner. */
const instanceSchema = z.strictObject({ seed: z.int().default(30), index: z.int().min(0).max(999).default(0) });
const setUpSchema = z.object({ goal: z.string(), apps: z.array(z.string()), packages: z.array(z.string()) });

/** AndroidWorld's own environment, on an emulator that is already running. Its tasks erase apps' data there. */
export function androidWorld(options: AndroidWorldOptions = {}): AndroidWorld {
  const { python, cwd, env, ...device } = check(optionsSchema, options, "options for androidWorld");
  const executor = new AndroidExecutor(new Device({ ...device, serial: `emulator-${env.console_port}` }));
  let bridge: PythonBridge | undefined;
  let current: object | undefined;

  async function call<T>(schema: z.ZodType<T>, name: string, args?: object): Promise<T> {
    // A tree server would suspend the accessibility service that AndroidWorld reads the screen through.
    await executor.close();
    bridge ??= new PythonBridge({ python, cwd, program, failure });
    return bridge.call(schema, name, args);
  }
  const tasks = (): Promise<string[]> => call(z.array(z.string()), "names");

  return {
    executor,
    tasks,

    async begin(name, instance = {}): Promise<AndroidWorldTask> {
      const task = { name, ...check(instanceSchema, instance, "task instance") };
      if (!(await tasks()).includes(name))
        throw new PreactError("invalid_option", `AndroidWorld has no task "${name}". Give one that tasks() lists.`);
      const setUp = async (): Promise<z.infer<typeof setUpSchema>> => {
        current = undefined;
        const facts = await call(setUpSchema, "reset", { ...task, options: { adb_path: device.adbPath, ...env } });
        current = task;
        return facts;
      };
      const verify: Verifier = {
        sideEffects: true,
        async verify({ outputs }): Promise<Verdict> {
          if (current !== task)
            throw new PreactError("invalid_option", `The emulator is not set up for ${name}. Call begin() again.`);
          const score = await call(z.number(), "score", { answer: answerIn(outputs) });
          return { passed: score >= 1, reason: `AndroidWorld scores it ${score}` };
        },
      };
      const { goal, apps, packages } = await setUp();
      const app = apps.toSorted().join("+") || "android";
      const reset = async (): Promise<void> => void (await setUp());
      // The whole emulator is the task's sandbox, so a run may go from app to app.
      return { goal: literal(goal), options: { app, allow: packages, reset, verify } };
    },

    async close(): Promise<void> {
      const closing = bridge?.close();
      bridge = current = undefined;
      await Promise.all([closing, executor.close()]);
    },
  };
}

/** The output named "answer", or else all of them. AndroidWorld takes a list with commas between. */
function answerIn(outputs: Outputs): string {
  return [outputs.answer ?? Object.values(outputs)].flat(2).join(", ");
}

function failure(name: string, why: string): PreactError {
  const advice = "Check that python can import android_world, and that its emulator is running with -grpc 8554.";
  const code = name === "reset" ? "reset_failed" : name === "score" ? "verifier_error" : "missing_dependency";
  return new PreactError(code, `AndroidWorld failed at ${name}: ${why}\n${advice}`);
}
