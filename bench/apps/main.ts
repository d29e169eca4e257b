// Learns tasks on real apps, and replays them with unseen values and on other versions. See docs/real-apps.md.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { type Agent, createAgent, fileStore, memoryStore, secret } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { type App, localPage, type Running, type Task, type Values } from "./app.js";
import { django } from "./django.js";
import { nodeRed } from "./node-red.js";
import { playScript } from "./script.js";
import { standIn } from "./stand-in.js";
import { swaggerUi } from "./swagger-ui.js";
import { tally, type Verdict, verdictOf, whyNot } from "./tally.js";
import { tiddlywiki } from "./tiddlywiki.js";
import { todomvc } from "./todomvc.js";

interface Stage {
  app: App;
  version: string;
  page: Page;
  running: Running;
  agent: Agent;
}

const APPS = [tiddlywiki, nodeRed, django, todomvc, swaggerUi];
/** An app may save a moment after its page has shown the change. */
const SAVE_MS = 3000;

const { positionals: names, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    task: { type: "string", default: "" },
    version: { type: "string", default: "" },
    values: { type: "string", default: "3" },
    keep: { type: "string" },
    script: { type: "boolean", default: false },
  },
});

const totals: Record<"unseen values" | "other version" | "after healing", Verdict[]> = {
  "unseen values": [],
  "other version": [],
  "after healing": [],
};
await using browser = await launchBrowser();
for (const app of APPS.filter(({ name }) => names.length === 0 || names.includes(name))) await measure(app);
for (const [name, verdicts] of Object.entries(totals)) console.log(`${name}: ${tally(verdicts)}`);
if (Object.values(totals).flat().includes("silent")) process.exitCode = 1;

async function measure(app: App): Promise<void> {
  const store = flags.keep ? fileStore(flags.keep) : memoryStore();
  for (const version of app.versions.filter((each) => new RegExp(flags.version).test(each))) {
    const scratch = await mkdtemp(join(tmpdir(), "preact-sdk-apps-"));
    await using _ = { [Symbol.asyncDispose]: () => rm(scratch, { recursive: true, force: true }) };
    await using page = await localPage(browser);
    await using running = await app.run({ version, scratch, page });
    await using agent = createAgent({ executor: playwright({ page }), store });
    for (const task of app.tasks.filter(({ goal }) => new RegExp(flags.task).test(goal)))
      await (version === app.versions[0] ? learn : upgrade)({ app, version, page, running, agent }, task);
  }
}

async function learn(stage: Stage, task: Task): Promise<void> {
  const [lesson = {}, ...unseen] = task.values;
  await attempt(stage, task, lesson, "lesson");
  for (const values of unseen.slice(0, Number(flags.values))) {
    totals["unseen values"].push(await attempt(stage, task, values, "unseen"));
    if (flags.script) await script(stage, task, values);
  }
}

async function upgrade(stage: Stage, task: Task): Promise<void> {
  const [, first = {}, second = {}, third = {}] = task.values;
  const verdict = await attempt(stage, task, first, "upgrade");
  totals["other version"].push(verdict);
  if (verdict === "right") return;
  await attempt(stage, task, second, "heal");
  totals["after healing"].push(await attempt(stage, task, third, "healed"));
}

/** Only a run with a doer gets the verifier, so a replay has nothing but its skill's own checks. */
async function attempt(stage: Stage, task: Task, values: Values, label: string): Promise<Verdict> {
  const { app, page, running, agent } = stage;
  const verify = await prepare(running, task, values);
  const params = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, task.secrets?.includes(name) ? secret(value) : value]),
  );
  const hasDoer = label === "lesson" || label === "heal";
  const teaching = hasDoer && { doer: standIn(page, () => task.gestures(values, page)), verify, reset: running.reset };
  const [result, ms] = await timed(agent.run(task.goal, { start: running.start, app: app.name, params, ...teaching }));
  const verdict = verdictOf(result, await comesTrue(verify, result.status === "succeeded" ? SAVE_MS : 0));
  const isNotable = verdict !== "right" || (hasDoer && result.skill?.status !== "active");
  report(stage, task, label, verdict, ms, isNotable ? whyNot(result) : "");
  return verdict;
}

async function script(stage: Stage, task: Task, values: Values): Promise<void> {
  const { page, running } = stage;
  const verify = await prepare(running, task, values);
  const [, ms] = await timed(playScript(page, running.start, task.gestures(values, page), values));
  report(stage, task, "script", (await comesTrue(verify, SAVE_MS)) ? "right" : "silent", ms, "");
}

/** Resets the app, and gives a test of whether its data is what the task should leave. */
async function prepare(running: Running, task: Task, values: Values): Promise<() => Promise<boolean>> {
  await running.reset();
  const wanted = task.after(await running.facts(), values).sort();
  return async () => isDeepStrictEqual((await running.facts()).sort(), wanted);
}

async function comesTrue(test: () => Promise<boolean>, withinMs: number): Promise<boolean> {
  const deadline = performance.now() + withinMs;
  while (!(await test())) {
    if (performance.now() >= deadline) return false;
    await sleep(100);
  }
  return true;
}

async function timed<T>(work: Promise<T>): Promise<[T, number]> {
  const startedAt = performance.now();
  return [await work, performance.now() - startedAt];
}

function report({ app, version }: Stage, task: Task, label: string, verdict: Verdict, ms: number, why: string): void {
  console.log([app.name, version, task.goal, label, verdict, `${Math.round(ms)} ms`, why].join(" | "));
}
