// preact-sdk run: one goal, a dry run of it, or every row of a file.
import { PreactError } from "../../../core/errors.js";
import { plainValues } from "../../../core/secret.js";
import { allSteps } from "../../../core/step.js";
import { fill } from "../../../core/template.js";
import type { Doer } from "../../../index.js";
import type { TaskOptions } from "../../tools/index.js";
import { type BatchFlags, readBatch } from "../batch/plan.js";
import { runBatch } from "../batch/run.js";
import type { Context } from "../context.js";
import { EXIT, exitCodeOf } from "../exit.js";
import { describeResult, narrate, oneLine } from "../report.js";
import { checkStart, type TaskFlags, taskOptions } from "../task.js";

type Flags = TaskFlags & BatchFlags & { dryRun?: boolean };

const FOR_ROWS = ["results", "idColumn", "concurrency", "encoding", "allowEmpty", "queue"] as const;

/** What a doer does is known to be a commit only afterwards. */
const NO_DOER: Doer = {
  run: () =>
    Promise.reject(new PreactError("no_skill", "A model would take over here, which a dry run does not allow.")),
};

export async function run(context: Context<Flags>, goal: string): Promise<number> {
  const { flags, terminal, signal } = context;
  const options = (await taskOptions(context))(goal);
  checkStart(context, options);

  if (flags.rows !== undefined) {
    const batch = await readBatch(context, goal, flags.rows, options);
    if (!flags.dryRun) return runBatch(context, batch);
    const { rows } = batch.sheet;
    terminal.say(`The file is fine. Rows: ${rows.length}. Trying the first.`);
    return dryRun(context, goal, { ...options, params: { ...options.params, ...rows[0]?.values } });
  }
  const stray = FOR_ROWS.find((name) => flags[name] !== undefined)?.replace(/[A-Z]/g, "-$&");
  if (stray) throw new PreactError("invalid_option", `--${stray.toLowerCase()} needs --rows.`);
  if (flags.dryRun) return dryRun(context, goal, options);

  const agent = await context.agent();
  narrate(agent, terminal);
  const result = await agent.run(goal, { ...options, key: flags.key, signal });
  terminal.result(result, describeResult(result));
  return exitCodeOf(context, [result]);
}

async function dryRun(context: Context<Flags>, goal: string, options: TaskOptions): Promise<number> {
  const { terminal, signal } = context;
  const agent = await context.agent({ learn: false, confirm: undefined });
  narrate(agent, terminal);
  let next: string | undefined;
  const beforeCommit = ({ intent }: { intent: string }): boolean => {
    next = intent;
    return false;
  };
  const result = await agent.run(goal, { ...options, signal, beforeCommit, doer: NO_DOER });
  if (next === undefined || !result.skill) {
    terminal.result({ ...result, dryRun: true }, describeResult(result));
    return exitCodeOf(context, [result]);
  }

  const { params, skill, steps, outputs } = result;
  const all = allSteps((await agent.skills.get(skill.id, skill.version))?.steps ?? []);
  const intents = all.map(({ intent }) => fill(intent, plainValues(params)));
  const at = all.findIndex(({ commit }, index) => commit && intents[index] === next);
  const wouldDo = at < 0 ? [next] : intents.slice(at);
  const lines = ["Stopped before the first commit. A real run would go on:", ...wouldDo.map(oneLine)];
  terminal.result({ dryRun: true, status: "stopped", skill, params, steps, outputs, wouldDo }, lines.join("\n  "));
  return EXIT.ok;
}
