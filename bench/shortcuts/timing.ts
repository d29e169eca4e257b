// Times ways of doing the arena's tasks, turn about in one run. The app's data judges every run.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { type AgentOptions, createAgent, fileStore } from "preact-sdk";
import { type Arena, type ArenaTask, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { median } from "../median.js";

export interface Ring {
  arena: Arena;
  browser: Browser;
  /** The tasks that will be timed. */
  tasks: ArenaTask[];
  /** Disposed of when the timing is over. */
  stack: AsyncDisposableStack;
}

/** Gets ready, as by learning or warming a cache, and gives what does a task. That throws to say that it failed. */
export type Contender = (ring: Ring) => Promise<(task: ArenaTask) => Promise<unknown>>;

export interface Timing {
  /** By task: the median of the runs that were right. */
  ms: Record<string, number>;
  verdicts: Record<"right" | "loud" | "silently wrong", number>;
}

export interface TimingOptions {
  latencyMs?: number;
  rounds?: number;
  warmUpRounds?: number;
  /** Ids of tasks. Default: all. */
  only?: string[];
}

export async function timeArena<Name extends string>(
  contenders: Record<Name, Contender>,
  { latencyMs = 0, rounds = 7, warmUpRounds = 1, only }: TimingOptions = {},
): Promise<Record<Name, Timing>> {
  await using stack = new AsyncDisposableStack();
  const arena = stack.use(await startArena({ latencyMs }));
  const browser = stack.use(await launchBrowser());
  const tasks = arena.tasks.filter(({ id }) => only?.includes(id) ?? true);
  const entries = await Array.fromAsync(
    Object.entries<Contender>(contenders)
      .values()
      .map(async ([name, prepare]) => ({
        name,
        perform: await prepare({ arena, browser, tasks, stack }),
        times: new Map(tasks.map(({ id }): [string, number[]] => [id, []])),
        verdicts: { right: 0, loud: 0, "silently wrong": 0 },
      })),
  );

  for (let round = -warmUpRounds; round < rounds; round++) {
    for (const task of tasks) {
      for (const { perform, times, verdicts } of round % 2 === 0 ? entries : entries.toReversed()) {
        await arena.reset();
        const startedAt = performance.now();
        const [{ status }] = await Promise.allSettled([perform(task)]);
        const elapsedMs = performance.now() - startedAt;
        if (round < 0) continue;
        const claims = status === "fulfilled";
        const verdict = task.hasDoneHarm() || (claims && !task.verify()) ? "silently wrong" : claims ? "right" : "loud";
        verdicts[verdict]++;
        if (verdict === "right") times.get(task.id)?.push(elapsedMs);
      }
    }
  }
  const timings = entries.map(({ name, times, verdicts }) => {
    return [name, { ms: Object.fromEntries(times.entries().map(([id, all]) => [id, median(all)])), verdicts }];
  });
  return Object.fromEntries(timings);
}

/** The median over the tasks of one's time as a share of another's. */
export function ratioOf(timing: Timing, to: Timing): number {
  return median(Object.entries(timing.ms).map(([id, ms]) => ms / (to.ms[id] ?? Number.NaN)));
}

export const script: Contender = async ({ browser }) => {
  const page = await browser.newPage();
  return (task) => task.script(page);
};

/** Learns from the arena's scripted stand-in for a model. Then it replays with no doer and no verifier. */
export function replay(options: Partial<AgentOptions> = {}): Contender {
  return async ({ browser, tasks, stack }) => {
    const folder = stack.use(await mkdtempDisposable(join(tmpdir(), "preact-sdk-bench-")));
    const executor = options.executor ?? playwright({ page: await browser.newPage() });
    const agent = stack.use(createAgent({ store: fileStore(folder.path), ...options, executor }));
    for (const { goal, start, params, doer, verify, reset } of tasks) {
      if (await agent.recall(goal, { start, params })) continue;
      await reset();
      await agent.run(goal, { start, params, doer, verify, reset });
    }
    return async ({ goal, start, params }) => {
      const { error } = await agent.run(goal, { start, params });
      if (error) throw new Error(error.message);
    };
  };
}
