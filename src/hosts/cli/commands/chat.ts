// preact-sdk chat: a goal on each line, in one browser that stays open.
import { createInterface } from "node:readline";
import { PreactError } from "../../../core/errors.js";
import { literal } from "../../../core/template.js";
import type { RunResult } from "../../../index.js";
import { asCommands } from "../../tools/advice.js";
import type { Context } from "../context.js";
import { exitCodeOf } from "../exit.js";
import { describeResult, narrate } from "../report.js";
import { checkStart, type TaskFlags, taskOptions } from "../task.js";

export async function chat(context: Context<TaskFlags>): Promise<number> {
  const { terminal, signal, config } = context;
  const { stdin, stderr } = terminal.streams;
  const optionsFor = await taskOptions(context);
  checkStart(context, optionsFor(""));
  // The terminal edits the line itself, so that Ctrl-C stays a signal.
  using input = createInterface({ input: stdin, terminal: false, signal });
  const lines = input[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string | undefined> => {
    if (stdin.isTTY) stderr.write(prompt);
    return (await lines.next()).value?.trim();
  };
  const confirm = async ({ reason }: { reason: string }): Promise<boolean> => {
    terminal.say(reason);
    return stdin.isTTY === true && /^y(es)?$/i.test((await ask("Agree? [y/N] ")) ?? "");
  };
  const agent = await context.agent({ confirm: config.confirm ?? confirm });
  narrate(agent, terminal);

  if (stdin.isTTY) terminal.say("Say what to do. /skills lists what is known, and /exit or Ctrl-D leaves.");
  const results: RunResult[] = [];
  while (!signal.aborted) {
    const line = await ask("> ");
    if (line === undefined || line === "/exit") break;
    if (line.startsWith("/")) {
      const goals = (await agent.skills.list()).map(({ phrasings, status }) => `${phrasings[0]?.text} (${status})`);
      terminal.say(line === "/skills" ? goals.join("\n") || "There are no skills." : "Commands: /skills, /exit");
    } else if (line !== "") {
      try {
        const result = await agent.run(literal(line), { ...optionsFor(line), signal });
        results.push(result);
        terminal.result(result, describeResult(result));
      } catch (error) {
        if (!PreactError.is(error) || !stdin.isTTY) throw error;
        terminal.say(asCommands(error.message));
      }
    }
  }
  return exitCodeOf(context, results);
}
