// preact-sdk settle: a person's answer to an uncertain run.
import type { Context } from "../context.js";

export async function settle(context: Context, key: string, fate: "done" | "not-done"): Promise<void> {
  await (await context.agent()).settle(key, fate);
  context.terminal.result({ key, fate }, fate === "done" ? "It counts as done." : "The next run will do it.");
}
