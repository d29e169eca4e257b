// The arena from pixels alone. A task is taught only if no skill covers it, and then each is replayed with no doer and no
// verifier. The app's data is the judge. Name tasks to run only those.
import { createAgent, memoryStore, type RunOptions, type RunResult } from "preact-sdk";
import { type ArenaTask, startArena } from "preact-sdk/eval";
import { launchBrowser } from "preact-sdk/playwright";
import { vision } from "preact-sdk/vision";
import { remote } from "./vision/remote.js";
import { standIn } from "./vision/stand-in.js";

const MAX_MISSES = 3;

await using arena = await startArena();
await using browser = await launchBrowser();
const executor = vision(remote(await browser.newPage()));
// On a busy machine, reading the first screen can outlast the default.
await using agent = createAgent({ executor, store: memoryStore(), timeouts: { callMs: 90_000 } });
const tasks = arena.tasks.filter(({ id }) => process.argv.length === 2 || process.argv.includes(id));
let [right, wrong] = [0, 0];

async function run(task: ArenaTask, more: RunOptions): Promise<RunResult> {
  await arena.reset();
  const result = await agent.run(task.goal, { start: task.start, params: task.params, ...more });
  const isWrong = task.hasDoneHarm() || (result.status === "succeeded" && !task.verify());
  wrong += Number(isWrong);
  const remarks = [result.error?.message, ...result.notes].filter(Boolean).join(" ");
  console.log(`  ${task.id}: ${result.mode}, ${isWrong ? "SILENTLY WRONG" : result.status}. ${remarks}`);
  return result;
}

for (const task of tasks) {
  if (!(await agent.recall(task.goal, { start: task.start, params: task.params })))
    await run(task, { doer: standIn(task), verify: task.verify, reset: task.reset });
  const { status, modelCalls } = await run(task, {});
  right += Number(status === "succeeded" && task.verify() && modelCalls === 0);
}
console.log(`Right from pixels with no model: ${right} of ${tasks.length}. Silently wrong: ${wrong}.`);
if (right < tasks.length - MAX_MISSES || wrong > 0) process.exitCode = 1;
