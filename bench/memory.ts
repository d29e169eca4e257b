// Whether 10,000 replays by one agent, each with a page load and a commit, leave anything behind.
import { readdirSync } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createAgent, fileStore } from "preact-sdk";
import { type ArenaTask, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";

const ROUNDS = Number(parseArgs({ options: { rounds: { type: "string", default: "10000" } } }).values.rounds);
const SAMPLES = 10;
/** Until then the heap also grows by compiled code. */
const WARM_SAMPLES = 2;
/** How much each may grow from then to the end. Connections come and go. */
const SLACK = { heapKb: 2000, pageHeapKb: 500, listeners: 0, pageListeners: 10, handles: 4, files: 4 };

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

await using stack = new AsyncDisposableStack();
const arena = stack.use(await startArena());
const browser = stack.use(await launchBrowser());
const page = await browser.newPage();
const folder = stack.use(await mkdtempDisposable(join(tmpdir(), "preact-sdk-bench-")));
const agent = stack.use(createAgent({ executor: playwright({ page }), store: fileStore(folder.path) }));
const task = arena.tasks.find(({ id }) => id === "settings-plan") as ArenaTask;
const { goal, start, params, doer, verify, reset } = task;
await agent.run(goal, { start, params, doer, verify, reset });

async function sample(): Promise<typeof SLACK> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  const { jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  await devtools.detach();
  collectGarbage();
  const emitters = [process, browser, page.context(), page] as unknown as NodeJS.EventEmitter[];
  return {
    heapKb: Math.round(process.memoryUsage().heapUsed / 1e3),
    pageHeapKb: Math.round(usedSize / 1e3),
    listeners: emitters.flatMap((each) => each.eventNames().flatMap((name) => each.listeners(name))).length,
    pageListeners: jsEventListeners,
    handles: process.getActiveResourcesInfo().length,
    files: readdirSync("/dev/fd").length,
  };
}

const samples: (typeof SLACK)[] = [];
for (let round = 1; round <= ROUNDS; round++) {
  await arena.reset();
  const { error } = await agent.run(goal, { start, params });
  if (error || !verify()) throw new Error(`Replay ${round} did not do the task. ${error?.message ?? ""}`);
  if (round % Math.ceil(ROUNDS / SAMPLES) > 0) continue;
  samples.push(await sample());
  console.log(`After ${round} replays: ${JSON.stringify(samples.at(-1))}`);
}
for (const name of Object.keys(SLACK) as (keyof typeof SLACK)[]) {
  const growth = (samples.at(-1)?.[name] ?? 0) - (samples[WARM_SAMPLES - 1]?.[name] ?? 0);
  console.log(`${name}: grew by ${growth}${growth > SLACK[name] ? "  (missed)" : ""}`);
  if (growth > SLACK[name]) process.exitCode = 1;
}
