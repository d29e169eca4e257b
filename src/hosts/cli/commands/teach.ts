// preact-sdk teach: a person, or a Playwright script, does the task once.
import * as z from "zod";
import { PreactError } from "../../../core/errors.js";
import { check } from "../../../core/options.js";
import type { Doer } from "../../../index.js";
import { demonstration, recording } from "../../../platforms/playwright/index.js";
import { describeSkill } from "../../tools/describe.js";
import type { Context } from "../context.js";
import { EXIT, exitCodeOf } from "../exit.js";
import { importDefault } from "../files.js";
import { describeResult } from "../report.js";
import { checkStart, type TaskFlags, taskOptions } from "../task.js";

export async function teach(
  context: Context<TaskFlags & { script?: string; approve?: boolean }>,
  goal: string,
): Promise<number> {
  const { flags, terminal, signal } = context;
  const options = (await taskOptions(context))(goal);
  checkStart(context, options);
  const doer = flags.script === undefined ? demonstration() : await scripted(flags.script);
  flags.headed ||= flags.script === undefined;
  const agent = await context.agent({ model: undefined, learn: true }, { hasPill: false });

  // A run would replay it, and someone who came to teach does not expect that.
  const { start, app, params } = options;
  const known = await agent.recall(goal, { start, app, params });
  if (known) {
    const advice = `To teach it again, first run: preact-sdk skills retire ${known.skill.id}`;
    throw new PreactError("invalid_option", `Skill ${known.skill.id} does this already. ${advice}`);
  }
  if (flags.script === undefined) terminal.say("Do the task in the browser, then press Done at the foot of the page.");
  const result = await agent.run(goal, { ...options, doer, signal });
  let skill = result.skill && (await agent.skills.get(result.skill.id, result.skill.version));
  if (result.error || !skill || skill.status === "rejected") {
    const why = skill ? `The skill was rejected: ${skill.reason}` : "No skill was kept.";
    terminal.result(result, `${describeResult(result)}\n${why}`);
    return exitCodeOf(context, [result]) || EXIT.failed;
  }

  if (!terminal.isJson) terminal.say(`${describeSkill(skill)}\n`);
  const { id, version } = skill;
  const isWaiting = skill.status === "draft" || (skill.status === "probation" && !skill.verify);
  const question = "Nothing proves this skill. Are its steps right?";
  if (flags.approve || (skill.status === "draft" && (await terminal.confirm(question, signal))))
    skill = await agent.skills.approve(id, version);
  const { status } = skill;
  const next =
    status === "active"
      ? "It is ready to run."
      : isWaiting
        ? `To run it with no verifier, approve it: preact-sdk skills approve ${id} ${version}`
        : "It is ready to run, and its check proves it on the first use.";
  const taught = { ...result, skill: { id, version, status } };
  const notes = result.notes.filter((note) => !note.includes(`Skill ${id} `));
  terminal.result(taught, `${describeResult({ ...taught, notes })}\n${next}`);
  return EXIT.ok;
}

async function scripted(path: string): Promise<Doer> {
  const expected = "expected a default export, such as: export default async ({ page }) => { … }";
  const schema = z.custom<Parameters<typeof recording>[0]>((drive) => typeof drive === "function", expected);
  const doer = recording(check(schema, await importDefault(path), `script in ${path}`));
  return {
    run(session): Promise<void> {
      session.report({ modelCalls: 0 });
      return doer.run(session);
    },
  };
}
