// The arena: learn each task once and replay it, then change the app under the skills. The app's data is the judge.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createAgent, fileStore, type RunOptions, type RunResult } from "preact-sdk";
import { type ArenaTask, type ArenaVariant, arenaMutations, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";

type Verdict = "right" | "loud" | "silently wrong";

await using arena = await startArena();
await using browser = await launchBrowser();
const folder = await mkdtemp(join(tmpdir(), "preact-sdk-arena-"));
const tally: Record<Verdict, number> = { right: 0, loud: 0, "silently wrong": 0 };

/** Each run is a restart: a new page, a new agent, and a store that has only its files to go by. */
async function run(
  task: ArenaTask,
  variant: ArenaVariant,
  more: RunOptions,
): Promise<RunResult & { verdict: Verdict }> {
  await arena.reset(variant);
  await using page = await browser.newPage();
  await using agent = createAgent({ executor: playwright({ page }), store: fileStore(folder) });
  const result = await agent.run(task.goal, { start: task.start, params: task.params, ...more });
  const claims = result.status === "succeeded";
  const verdict = task.hasDoneHarm() || (claims && !task.verify()) ? "silently wrong" : claims ? "right" : "loud";
  tally[verdict]++;
  if (verdict !== "right") console.log(`  ${task.id} on ${variant}: ${verdict}. ${result.error?.message ?? ""}`);
  return { ...result, verdict };
}

function teach(task: ArenaTask, variant: ArenaVariant): ReturnType<typeof run> {
  return run(task, variant, { doer: task.doer, verify: task.verify, reset: task.reset });
}

function expect(isMet: boolean, line: string): void {
  console.log(`${line}${isMet ? "" : "  (missed)"}`);
  if (!isMet) process.exitCode = 1;
}

try {
  const taught: string[] = [];
  for (const task of arena.tasks) {
    const { mode, notes } = await teach(task, "baseline");
    if (mode !== "replay") taught.push(`${task.id} (${task.split})`);
    for (const note of notes) console.log(`  ${task.id}: ${note}`);
  }
  console.log(`The scripted stand-in was needed for: ${taught.join(", ")}`);

  // With no doer and no verifier, only the skills' own checks stand guard.
  let free = 0;
  for (const task of arena.tasks) {
    const { verdict, modelCalls } = await run(task, "baseline", {});
    if (verdict === "right" && modelCalls === 0) free++;
  }
  expect(free === arena.tasks.length, `Right with no model calls: ${free} of ${arena.tasks.length}`);

  for (const [variant, family] of Object.entries(arenaMutations) as [ArenaVariant, string][]) {
    // The heal is paid for by one task, and must serve the next with its other values.
    const tasks = arena.tasks.filter((task) => task.family === family);
    const first = tasks[0] as ArenaTask;
    const next = tasks.findLast(({ goal }) => goal === first.goal) as ArenaTask;
    const runs = [await teach(first, "baseline"), await teach(first, variant), await teach(next, variant)];
    const calls = runs.map(({ modelCalls }) => modelCalls);
    const isMet = runs.every(({ verdict }) => verdict === "right") && calls.map(Boolean).join() === "false,true,false";
    expect(isMet, `${variant}: model calls ${calls.join(", ")}`);
  }
  const counts = Object.entries(tally).map(([verdict, count]) => `${count} ${verdict}`);
  expect(tally["silently wrong"] === 0, `All runs: ${counts.join(", ")}`);
} finally {
  await rm(folder, { recursive: true });
}
