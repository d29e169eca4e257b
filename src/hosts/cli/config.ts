// The config file: a module whose default export is a `Config`.
import { existsSync } from "node:fs";
import * as z from "zod";
import { type AgentOptions, check } from "../../core/options.js";
import type { TaskOptions } from "../tools/index.js";
import { importDefault } from "./files.js";

/** The options of `createAgent`, and more. A flag overrides what is here. */
export interface Config extends Partial<AgentOptions> {
  /** For every run. */
  run?: TaskOptions;
  /** For one goal, worded as it is run, with its slots. */
  goals?: Record<string, TaskOptions>;
}

const NAMES = ["mts", "ts", "mjs", "js"].map((extension) => `preact-sdk.config.${extension}`);

const keys = (...names: string[]): z.ZodObject =>
  z.strictObject(Object.fromEntries(names.map((name) => [name, z.unknown().optional()])));
const task = keys("start", "app", "params", "verify", "allow", "budget", "tools");
// The agent checks the values, and the keys that are its own.
const configSchema = z.looseObject(
  { run: task.optional(), goals: z.record(z.string(), task).optional() },
  "expected a default export, such as: export default { … } satisfies Config",
);

export async function loadConfig(file: string | undefined = NAMES.find(existsSync)): Promise<Config> {
  if (file === undefined) return {};
  return check(configSchema, await importDefault(file), `config in ${file}`) as Config;
}
