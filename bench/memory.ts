// The live heap, of this process and of the page, over 1,000 replays by one agent.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { inArena, timeRun } from "./task.js";

const REPLAYS = 1000;
const SAMPLE_EVERY = 100;

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

await inArena(async ({ app, replay, replayPage }) => {
  const devtools = await replayPage.context().newCDPSession(replayPage);
  for (let round = 1; round <= REPLAYS; round++) {
    await timeRun(app, replay, round);
    if (round % SAMPLE_EVERY !== 0) continue;
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    collectGarbage();
    console.log(`${round} replays: Node ${megabytes(process.memoryUsage().heapUsed)}, page ${megabytes(usedSize)}`);
  }
});
