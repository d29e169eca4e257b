// The arena's tasks: replay with and without shortcuts, a hand-written Playwright script, and the app's own time.
import { parseArgs } from "node:util";
import { floor } from "./shortcuts/floor.js";
import { ratioOf, replay, script, timeArena } from "./shortcuts/timing.js";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "7" },
    latency: { type: "string", multiple: true, default: ["0", "100"] },
    only: { type: "string", multiple: true },
  },
});

for (const latencyMs of values.latency.map(Number)) {
  const timings = await timeArena(
    {
      script,
      "replay, long way": replay({ shortcuts: false }),
      "floor, long way": floor({ goesStraight: false }),
      "replay, shortcuts": replay(),
      "floor, shortcuts": floor({ goesStraight: true }),
    },
    { latencyMs, rounds: Number(values.rounds), only: values.only },
  );
  console.log(`${latencyMs} ms of latency`);
  const rows = Object.entries(timings).map(([name, timing]) => {
    const times = Object.entries(timing.ms).map(([id, ms]) => `${id} ${ms.toFixed(0)}`);
    console.log(`${name}, in ms: ${times.join(", ")}`);
    if (timing.verdicts.loud + timing.verdicts["silently wrong"] > 0) process.exitCode = 1;
    return [
      name,
      { "share of the script's time": Number(ratioOf(timing, timings.script).toFixed(2)), ...timing.verdicts },
    ];
  });
  console.table(Object.fromEntries(rows));
}
