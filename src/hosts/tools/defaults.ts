// What the host says about runs that someone else asks for.
import { appOf } from "../../core/apps.js";
import { isSecret } from "../../core/secret.js";
import type { RunOptions } from "../../index.js";

export type TaskOptions = Pick<RunOptions, "start" | "app" | "params" | "verify" | "allow" | "budget" | "tools">;

/** For every run, or by its goal. `start`, and a secret that names no origins, apply only in `start`'s own app. */
export type Defaults = TaskOptions | ((goal: string) => TaskOptions);

/** The caller chooses the app, and must not thereby choose where a secret is typed. */
export function defaultsIn(app: string, goal: string, defaults: Defaults): TaskOptions {
  const options = typeof defaults === "function" ? defaults(goal) : defaults;
  const { start, app: alias, params = {}, ...rest } = options;
  if (start !== undefined && [appOf(start), alias && appOf(alias)].includes(app)) return options;
  const portable = Object.entries(params).filter(([, value]) => !isSecret(value) || value.origins);
  return { ...rest, params: Object.fromEntries(portable) };
}
