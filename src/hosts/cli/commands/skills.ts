// preact-sdk skills: the library's methods, one a subcommand.

import { PreactError } from "../../../core/errors.js";
import { audit as findingsOf, type SkillEntry } from "../../../index.js";
import { exportTest } from "../../playwright-test/index.js";
import { diffSkills } from "../../studio/diff.js";
import { describeSkill, requireSkill } from "../../tools/describe.js";
import type { Context } from "../context.js";
import { EXIT } from "../exit.js";
import { readText, writeText } from "../files.js";
import { type TaskFlags, taskOptions } from "../task.js";
import { table } from "../terminal.js";

export async function list(context: Context): Promise<void> {
  const skills = await (await context.agent()).skills.list();
  context.terminal.result(skills, skills.length > 0 ? tableOf(skills) : "There are no skills. Try: preact-sdk teach");
}

export async function show(context: Context, id: string, version?: number): Promise<void> {
  const { skills } = await context.agent();
  const skill = await requireSkill(skills, id, version);
  const [history, stats] = await Promise.all([skills.history(id), skills.stats(id)]);
  const versions = history.map(({ version, status, reason }) => {
    const { succeeded = 0, failed = 0 } = stats.find((each) => each.version === version) ?? {};
    return { version, status, succeeded, failed, reason };
  });
  const rows = [["VERSION", "STATUS", "SUCCEEDED", "FAILED", "WHY"], ...versions.map(Object.values)];
  context.terminal.result({ ...skill, versions }, `${describeSkill(skill)}\n\n${table(rows)}`);
}

export async function diff(context: Context, id: string, from?: number, to?: number): Promise<void> {
  const { skills } = await context.agent();
  const history = await skills.history(id);
  const later = await requireSkill(skills, id, to ?? history.at(-1)?.version);
  const base = from ?? later.parent ?? history.findLast(({ version }) => version < later.version)?.version;
  if (base === undefined) return context.terminal.result([], `${id} has no version before v${later.version}.`);
  const lines = diffSkills(await requireSkill(skills, id, base), later);
  const signs = { same: " ", added: "+", removed: "-" };
  // A line break in a page's text must not pass for a line of the diff.
  const shown = lines.map(
    ({ change, depth, text }) => `${signs[change]} ${"  ".repeat(depth)}${text.replaceAll("\n", "\\n")}`,
  );
  context.terminal.result(lines, [`--- v${base}`, `+++ v${later.version}`, ...shown].join("\n"));
}

export async function approve(context: Context, id: string, version?: number): Promise<void> {
  const { skills } = await context.agent();
  await requireSkill(skills, id, version);
  const skill = await skills.approve(id, version);
  context.terminal.result(skill, `${skill.id} v${skill.version} is active.`);
}

export async function rollback(context: Context, id: string, version?: number): Promise<void> {
  const { skills } = await context.agent();
  await requireSkill(skills, id, version);
  const skill = await skills.rollback(id, version);
  context.terminal.result(skill, `${skill.id} is back at v${skill.version}.`);
}

export async function retire(context: Context, id: string, version?: number): Promise<void> {
  const { skills } = await context.agent();
  await requireSkill(skills, id, version);
  await skills.retire(id, version);
  const history = await skills.history(id);
  context.terminal.result(history, tableOf(history));
}

export async function audit(context: Context, ids: string[]): Promise<number> {
  const { skills } = await context.agent();
  const chosen = await (ids.length > 0 ? Promise.all(ids.map((id) => requireSkill(skills, id))) : skills.list());
  const findings = chosen.flatMap((skill) => findingsOf(skill).map((finding) => ({ id: skill.id, ...finding })));
  const rows = findings.map(({ id, kind, message }) => [id, kind, message]);
  context.terminal.result(findings, rows.length > 0 ? table(rows) : `Skills audited: ${chosen.length}. No findings.`);
  return findings.length > 0 ? EXIT.failed : EXIT.ok;
}

export async function exportSkills(
  context: Context<TaskFlags & { out?: string; playwright?: boolean }>,
  ids: string[],
): Promise<void> {
  const { terminal, flags } = context;
  const text = flags.playwright
    ? await testOf(context, ids)
    : await (await context.agent()).skills.export(ids.length > 0 ? ids : undefined);
  if (flags.out === undefined)
    return terminal.result(flags.playwright ? { test: text } : JSON.parse(text), text.trimEnd());
  writeText(flags.out, text);
  terminal.result({ file: flags.out }, `Wrote ${flags.out}.`);
}

export async function importSkills(context: Context<{ trust?: boolean }>, file: string): Promise<void> {
  const text = await readText(file);
  const added = await (await context.agent()).skills.import(text, { trust: context.flags.trust });
  context.terminal.result(added, tableOf(added));
}

async function testOf(context: Context<TaskFlags>, [id, ...others]: string[]): Promise<string> {
  if (id === undefined || others.length > 0)
    throw new PreactError(
      "invalid_option",
      "--playwright exports one skill. Give its id, from: preact-sdk skills list",
    );
  const skill = await requireSkill((await context.agent()).skills, id);
  const { params, start } = (await taskOptions(context))(skill.phrasings[0]?.text ?? "");
  return exportTest(skill, { params, start });
}

function tableOf(skills: SkillEntry[]): string {
  const rows = skills.map(({ id, version, status, app, phrasings }) => [
    id,
    version,
    status,
    app,
    phrasings[0]?.text ?? "",
  ]);
  return table([["ID", "VERSION", "STATUS", "APP", "GOAL"], ...rows]);
}
