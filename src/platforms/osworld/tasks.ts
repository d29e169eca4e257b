// OSWorld's tasks as goals, resets and verifiers.
import { readFile } from "node:fs/promises";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import type { Json } from "../../core/params.js";
import type { Screen } from "../../core/screen.js";
import { literal } from "../../core/template.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { WindowExecutor } from "../desktop/executor.js";
import { PythonBridge } from "../python/bridge.js";
import program from "./bridge.py";
import { Guest } from "./guest.js";

export interface OSWorldEnvOptions {
  /** A Python that has OSWorld's requirements. Default: `python3`. */
  python?: string;
  /** OSWorld's checkout, unless `desktop_env` is installed. */
  cwd?: string;
  /** Arguments for its `DesktopEnv`, such as `{ provider_name: "docker" }`. */
  env?: Record<string, Json>;
}

export interface OSWorldTask {
  id: string;
  goal: string;
  /** For `agent.run`. Evaluating acts on the guest, so the verifier declares side effects. */
  options: { app: string; reset(): Promise<void>; verify: Verifier };
  /** Answers that the task cannot be done, which is how an infeasible one is passed. Gives the score, 0 to 1. */
  giveUp(): Promise<number>;
}

export interface OSWorldEnv {
  /** Follows the guest to wherever a reset puts it. */
  executor: Executor;
  /** Reads one of OSWorld's task files, and sets the guest up for it. */
  begin(path: string): Promise<OSWorldTask>;
  /** Stops the virtual machine. */
  close(): Promise<void>;
}

const optionsSchema = z
  .strictObject({ python: z.string().min(1), cwd: z.string().min(1), env: z.record(z.string(), z.json()) })
  .partial();

const taskSchema = z.looseObject({
  id: z.string().min(1),
  instruction: z.string().min(1),
  related_apps: z.array(z.string()).optional(),
  evaluator: z.looseObject({ func: z.union([z.string(), z.array(z.string())]) }),
});

/** OSWorld's own environment, which starts with the first task. */
export function osworldEnv(options: OSWorldEnvOptions = {}): OSWorldEnv {
  const { python = "python3", cwd, env = {} } = check(optionsSchema, options, "options for osworldEnv");
  let bridge: PythonBridge | undefined;
  let current: { url: string; task: object } | undefined;
  const address = (): string => current?.url ?? notBegun();
  const windows = new WindowExecutor("osworld", new Guest(address), {});

  return {
    executor: {
      platform: windows.platform,
      // The whole machine is the task's sandbox, so a run may go from app to app.
      observe: async (): Promise<Screen> => ({ ...(await windows.observe()), app: undefined }),
      act: (action, signal) => windows.act(action, signal),
      screenshot: () => windows.screenshot(),
    },

    async begin(path: string): Promise<OSWorldTask> {
      const task = await readTask(path);
      const reset = async (): Promise<void> => {
        current = undefined;
        bridge ??= new PythonBridge({ python, cwd, program, failure });
        current = { task, url: await bridge.call(z.string(), "reset", { options: env, task }) };
      };
      const evaluate = async (gaveUp: boolean): Promise<number> =>
        bridge && current?.task === task ? bridge.call(z.number(), "evaluate", { gave_up: gaveUp }) : notBegun();
      const verify: Verifier = {
        sideEffects: true,
        async verify(): Promise<Verdict> {
          const score = await evaluate(false);
          return { passed: score >= 1, reason: `OSWorld scores it ${score}` };
        },
      };
      await reset();
      const app = task.related_apps?.toSorted().join("+") || "osworld";
      return {
        id: task.id,
        goal: literal(task.instruction),
        options: { app, reset, verify },
        giveUp: () => evaluate(true),
      };
    },

    async close(): Promise<void> {
      const closing = bridge?.close();
      bridge = current = undefined;
      await closing;
    },
  };
}

async function readTask(path: string): Promise<z.infer<typeof taskSchema>> {
  const json = await readFile(path, "utf8")
    .then(JSON.parse)
    .catch((cause: unknown) => {
      const message = `${path} cannot be read as JSON (${messageOf(cause)}). Give the path of an OSWorld task file.`;
      throw new PreactError("invalid_option", message, { cause });
    });
  return check(taskSchema, json, `task file ${path}`);
}

function notBegun(): never {
  throw new PreactError("invalid_option", "The guest is not set up for this task. Call begin() with its file first.");
}

function failure(call: string, why: string): PreactError {
  const advice = "Check the task, and that python and cwd name a Python that can import OSWorld's desktop_env.";
  return new PreactError("guest_failed", `OSWorld could not ${call}: ${why}\n${advice}`);
}
