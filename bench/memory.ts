// The live heap over 1,000 replays by one agent. Playwright itself keeps something for every page load, so the control
// is as many bare loads of the same page.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Page } from "playwright-core";
import { inArena, timeRun } from "./task.js";

const ROUNDS = 1000;
/** Until then the heap also grows by compiled code. */
const WARM_ROUNDS = 400;

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

async function heaps(page: Page): Promise<{ Node: number; page: number }> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  await devtools.detach();
  collectGarbage();
  return { Node: process.memoryUsage().heapUsed, page: usedSize };
}

async function measure(name: string, page: Page, work: (round: number) => Promise<unknown>): Promise<void> {
  for (let round = 0; round < WARM_ROUNDS; round++) await work(round);
  const before = await heaps(page);
  for (let round = WARM_ROUNDS; round < ROUNDS; round++) await work(round);
  const after = await heaps(page);
  for (const heap of ["Node", "page"] as const) {
    const growth = ((after[heap] - before[heap]) / (ROUNDS - WARM_ROUNDS) / 1e3).toFixed(1);
    console.log(`${name}, ${heap} heap: ${growth} kB more each, ${(after[heap] / 1e6).toFixed(1)} MB at the end`);
  }
}

await inArena(async ({ app, replay, replayPage, scriptPage }) => {
  await measure("bare page.goto", scriptPage, () => scriptPage.goto(app.url));
  await measure("replay", replayPage, (round) => timeRun(app, replay, round));
});
