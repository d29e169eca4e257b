// A run that kills its own process at a given moment. Its app is in the parent process, which outlives it.
import { once } from "node:events";
import { type Executor, fileStore } from "preact-sdk";
import { KEY, type Phase, runPhase, ticking } from "./kills.js";

const [phase, directory = "", start = "", moment] = process.argv.slice(2);
let writes: never[] = [];
let ticks = 0;

function remote(name: string): (argument?: unknown) => Promise<never> {
  return async (argument) => {
    process.send?.([name, argument]);
    const [reply] = await once(process, "message");
    writes = reply[1];
    return reply[0] as never;
  };
}

const [observe, act, watch] = [remote("observe"), remote("act"), remote("watch")];
const executor: Executor = { platform: "fake", observe, act, watch, writes: () => writes };
const setting = {
  executor,
  start,
  store: fileStore(directory),
  truth: { count: remote("count"), reset: remote("reset") },
};
const tick = (): unknown => ++ticks === Number(moment) && process.kill(process.pid, "SIGKILL");
const { status } = await runPhase(phase as Phase, ticking(setting, tick), KEY);
process.exit(status === "succeeded" ? 0 : 1);
