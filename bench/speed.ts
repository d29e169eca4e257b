// Replay against a hand-written Playwright script, taking turns.
import { median } from "./median.js";
import { inArena, timeRun } from "./task.js";

const WARM_UP_ROUNDS = 3;
const TIMED_ROUNDS = 21;

await inArena(async (arena) => {
  for (const latencyMs of [0, 100]) {
    arena.app.latencyMs = latencyMs;
    const times = { replay: [] as number[], script: [] as number[] };
    const names = ["replay", "script"] as const;
    for (let round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
      for (const name of round % 2 === 0 ? names : names.toReversed()) {
        const elapsedMs = await timeRun(arena.app, arena[name], round);
        if (round >= WARM_UP_ROUNDS) times[name].push(elapsedMs);
      }
    }
    const [replay, script] = [median(times.replay), median(times.script)];
    const ratio = (replay / script).toFixed(2);
    console.log(
      `${latencyMs} ms latency: replay ${replay.toFixed(0)} ms, script ${script.toFixed(0)} ms, ratio ${ratio}`,
    );
  }
});
