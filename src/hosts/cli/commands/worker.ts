// preact-sdk worker: runs the rows that `run --queue` sends.
import { asCommands } from "../../tools/advice.js";
import type { Context } from "../context.js";
import { oneLine } from "../report.js";
import { type TaskFlags, taskOptions } from "../task.js";

export async function worker(context: Context<TaskFlags & { queue?: string }>): Promise<void> {
  const { flags, terminal, signal } = context;
  // A job brings its own start, app and allow.
  const { params, verify, budget, tools } = (await taskOptions(context))("");
  const queue = await context.queue(flags.queue);
  const agent = await context.agent();
  agent.on("end", (result) =>
    terminal.result(
      result,
      oneLine(`${result.status} ${JSON.stringify(result.params)} ${asCommands(result.error?.message ?? "")}`),
    ),
  );
  terminal.say("Waiting for jobs. Ctrl-C stops once the one under way is done.");
  await queue.work(agent, { params, verify, budget, tools, signal, onError: ({ message }) => terminal.say(message) });
}
