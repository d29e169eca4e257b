// Whatever uses an executor waits its turn: even a look would void the refs of the run under way.
import type { Executor } from "../executor.js";
import type { Run, Settings } from "./run.js";

/** The end of the queue for each executor, which several agents may share. */
const queues = new WeakMap<Executor, Promise<unknown>>();

/** `ahead` resolves once all who came earlier have called `leave`. */
export function joinQueue({ executors }: Settings): { ahead: Promise<unknown>; leave: () => void } {
  const all = [...executors.values()];
  const ahead = Promise.all(all.map((executor) => queues.get(executor)));
  const { promise: left, resolve: leave } = Promise.withResolvers<void>();
  const done = ahead.then(() => left);
  for (const executor of all) queues.set(executor, done);
  return { ahead, leave };
}

/** Without `start`, the app is read off the screen. */
export async function findAppInTurn(run: Run): Promise<string> {
  if (run.options.start !== undefined) return run.findApp();
  const { ahead, leave } = joinQueue(run.settings);
  try {
    await ahead;
    return await run.findApp();
  } finally {
    leave();
  }
}
