/**
 * OSWorld's Ubuntu guest, and its tasks.
 * @module preact-sdk/osworld
 */
import * as z from "zod";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import { type AppOptions, appsSchema, WindowExecutor } from "../desktop/executor.js";
import { Guest } from "./guest.js";

export interface OSWorldOptions extends AppOptions {
  /** The guest's server, such as `http://localhost:5000`. */
  url: string;
  /** The guest's Python, which has pyautogui. Default: `python`. */
  python?: string;
}

const optionsSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }),
  python: z.string().min(1).optional(),
  apps: appsSchema,
});

/** An executor for a guest that is running already. */
export function osworld(options: OSWorldOptions): Executor {
  const { url, python, apps } = check(optionsSchema, options, "options for osworld");
  return new WindowExecutor("osworld", new Guest(() => url, python), { apps });
}

export { type OSWorldEnv, type OSWorldEnvOptions, type OSWorldTask, osworldEnv } from "./tasks.js";
