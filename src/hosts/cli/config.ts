// The config file: a module whose default export is a `Config`. Node strips its types.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { type AgentOptions, check, type RunOptions } from "../../core/options.js";

/** What the config file may say about a run. */
export type TaskOptions = Pick<RunOptions, "start" | "app" | "params" | "verify" | "allow" | "budget" | "tools">;

/** The options of `createAgent`, and more. A flag overrides what is here. */
export interface Config extends Partial<AgentOptions> {
  /** For every run. */
  run?: Omit<TaskOptions, "verify">;
  /** For one goal, worded as it is run, with its slots. */
  goals?: Record<string, TaskOptions>;
}

const NAMES = ["mts", "ts", "mjs", "js"].map((extension) => `preact-sdk.config.${extension}`);

const keys = (...names: string[]): z.ZodObject =>
  z.strictObject(Object.fromEntries(names.map((name) => [name, z.unknown().optional()])));
const task = keys("start", "app", "params", "allow", "budget", "tools");
// The agent checks the values, and the keys that are its own.
const configSchema = z.looseObject(
  { run: task.optional(), goals: z.record(z.string(), task.extend({ verify: z.unknown().optional() })).optional() },
  "expected a default export, such as: export default { … } satisfies Config",
);

export async function loadConfig(file: string | undefined = NAMES.find(existsSync)): Promise<Config> {
  if (file === undefined) return {};
  const loaded = await import(pathToFileURL(resolve(file)).href).catch((cause) => {
    const problem = `The config file ${file} could not be loaded: ${messageOf(cause)}`;
    throw new PreactError("invalid_option", `${problem}\nCorrect it. In a CommonJS project, end its name in .mts.`);
  });
  return check(configSchema, loaded.default, `config in ${file}`) as Config;
}
