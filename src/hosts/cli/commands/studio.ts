// preact-sdk studio: serves the page until Ctrl-C.
import { once } from "node:events";
import { startStudio } from "../../studio/index.js";
import { asCommands } from "../../tools/advice.js";
import type { Context } from "../context.js";
import { type TaskFlags, taskOptions } from "../task.js";

export async function studio(context: Context<TaskFlags & { port?: number }>): Promise<void> {
  const { flags, terminal, signal } = context;
  const defaults = await taskOptions(context);
  const agent = await context.agent();
  await using server = await startStudio({ agent, defaults, port: flags.port });
  agent.on("end", ({ error }) => signal.aborted && error && terminal.say(asCommands(error.message)));
  terminal.result({ url: server.url }, `Open ${server.url}\nKeep that address to yourself. Ctrl-C stops the studio.`);
  if (!signal.aborted) await once(signal, "abort");
}
