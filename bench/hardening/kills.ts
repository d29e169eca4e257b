// Breaks a run at each of its moments in turn, tries it again under the same key, and lets the app's log judge.
import { createAgent, type Executor, type RunResult, type SkillStore } from "preact-sdk";
import type { App } from "./app.js";
import { goalOf, paramsOf, teacher } from "./task.js";
import { Dice, randomWorld, type World } from "./world.js";

/** A replay; a lesson in a live app; and a lesson in a sandbox, which the gate resets and rehearses. */
export const PHASES = ["replay", "lesson", "gate"] as const;
export type Phase = (typeof PHASES)[number];

/** How a run reaches its app's own records, which may be in another process. */
export interface Truth {
  count(): Promise<number>;
  reset(): Promise<unknown>;
}

export interface Setting {
  executor: Executor;
  store: SkillStore;
  start: string;
  truth: Truth;
}

const NOTE = "asked by phone";

/** Three steps: a row's button, a field in its dialog, and the commit. */
export function killWorld(sends: World["sends"] = "name"): World {
  return { ...randomWorld(new Dice(1)), flow: "form", layout: "table", onlyPaid: false, sends };
}

export function truthOf(app: App): Truth {
  return { count: async () => app.deeds.length, reset: async () => app.deeds.splice(0) };
}

export function runPhase(phase: Phase, { executor, store, start, truth }: Setting, key?: string): Promise<RunResult> {
  const world = killWorld();
  return createAgent({ executor, store, timeouts: { verifyMs: 0, commitMs: 200, callMs: 120_000 } }).run(
    goalOf(world),
    {
      start,
      params: paramsOf(world, NOTE),
      key,
      // A replay has no verifier to hide behind.
      ...(phase !== "replay" && { doer: teacher(world, NOTE), verify: async () => (await truth.count()) > 0 }),
      ...(phase === "gate" && { reset: truth.reset }),
    },
  );
}

/** Calls `tick` before and after each call that acts on the app, looks at it, or writes to the store. */
export function ticking(setting: Setting, tick: () => unknown): Setting {
  function around<T extends object>(target: T, names: string[]): T {
    return new Proxy(target, {
      get(_, name): unknown {
        const member = Reflect.get(target, name);
        if (typeof member !== "function") return member;
        if (!names.includes(String(name))) return member.bind(target);
        return async (...args: unknown[]) => {
          await tick();
          const result = await member.apply(target, args);
          await tick();
          return name === "claim" && result ? around(result, ["write"]) : result;
        };
      },
    });
  }
  return {
    start: setting.start,
    executor: around(setting.executor, ["act", "watch", "setFields"]),
    store: around(setting.store, ["add", "setStanding", "claim"]),
    truth: around(setting.truth, ["reset"]),
  };
}

/** The promises that a run broke, going by how often the task has now been done. A killed process has no result. */
export function faultsOf(result: RunResult | undefined, count: number): string[] {
  return [
    count > 1 && "repeated commit",
    result?.status === "succeeded" && count === 0 && "succeeded with the work undone",
    result?.status === "failed" && count > 0 && "failed with the work done",
  ].filter((fault) => fault !== false);
}

export interface Breakage {
  app: App;
  /** A new one for each moment, over an empty store. */
  setting(): Promise<Setting>;
  /** Runs the phase under the key, and breaks it at that moment. `isOver`: the run ended before the moment came. */
  runBroken(phase: Phase, setting: Setting, moment: number): Promise<{ result?: RunResult; isOver: boolean }>;
}

export const KEY = "the key";

export interface Kill {
  moment: number;
  /** Of the broken run, and of the next. */
  statuses: string;
  faults: string[];
}

/** From the moment after the first `from`, to the run's end. */
export async function* killAtEachMoment(phase: Phase, breakage: Breakage, from = 0): AsyncGenerator<Kill> {
  const { app, setting, runBroken } = breakage;
  let proved: string | undefined;
  for (let moment = from + 1; ; moment++) {
    const place = await setting();
    await place.truth.reset();
    if (phase === "replay") {
      const agent = createAgent({ executor: place.executor, store: place.store });
      if (!proved) await runPhase("gate", place);
      else await agent.skills.import(proved, { trust: true });
      proved ??= await agent.skills.export();
    }
    await place.truth.reset();
    const known = (await place.store.list("default")).skills.length;

    const { result, isOver } = await runBroken(phase, place, moment);
    if (isOver && result?.status !== "succeeded" && result)
      throw new Error(`A whole run failed: ${result.error?.message}`);
    if (isOver) return;
    const faults = faultsOf(result, app.deeds.length);
    const next = await runPhase(phase, place, KEY);
    faults.push(...faultsOf(next, app.deeds.length));
    if (next.status === "failed") faults.push(`the next run failed: ${next.error?.message}`);

    const { skills, problems } = await place.store.list("default");
    const kept = skills.filter(({ standing }) => standing.status === "active").length;
    if (problems.length > 0 || kept < known) faults.push("lost skill");
    yield { moment, statuses: `${result?.status ?? "killed"}, then ${next.status}`, faults };
  }
}
