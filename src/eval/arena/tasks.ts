import { isDeepStrictEqual } from "node:util";
import type { Doer } from "../../core/doer.js";
import { JOBS, outcomeOf } from "./jobs.js";
import { runScript, type ScriptPage } from "./script.js";
import type { Arena } from "./server.js";
import { standIn } from "./stand-in.js";
import { type ArenaFamily, type ArenaState, initialState } from "./state.js";

/** `start`, `params`, `verify`, `reset` and `doer` are a run's options of those names. */
export interface ArenaTask {
  id: string;
  family: ArenaFamily;
  split: "train" | "held-out";
  goal: string;
  params: Record<string, string>;
  start: string;
  /** Whether the data is as it was at the last reset, but for exactly this task's changes. */
  verify(): boolean;
  /** Whether anything has changed that the task does not ask for. A task that is half done has done no harm. */
  hasDoneHarm(): boolean;
  reset(): Promise<void>;
  /** A scripted stand-in for a model. It knows every variant, and carries on from any screen. */
  doer: Doer;
  /** The task as a Playwright script for the baseline variant. */
  script(page: ScriptPage): Promise<void>;
}

export function tasksFor(arena: Pick<Arena, "url" | "state" | "reset">): ArenaTask[] {
  return JOBS.map((job) => {
    const { id, family, split, goal, params } = job;
    const states = (): [now: ArenaState, before: ArenaState, wanted: ArenaState] => {
      const now = arena.state();
      const before = initialState(now.variant);
      return [now, before, outcomeOf(job, before)];
    };
    return {
      id,
      family,
      split,
      goal,
      params: { ...params },
      start: arena.url,
      verify(): boolean {
        const [now, , wanted] = states();
        return isDeepStrictEqual(now, wanted);
      },
      hasDoneHarm(): boolean {
        const [now = [], before = [], wanted = []] = states().map(fieldsOf);
        return now.some((field, index) => field !== before[index] && field !== wanted[index]);
      },
      reset: () => arena.reset(),
      doer: standIn(job, arena.url),
      script: (page) => runScript(job, page, arena.url),
    };
  });
}

function fieldsOf({ invoices, settings: { plan, email, notifications } }: ArenaState): unknown[] {
  return [...invoices.flatMap(Object.values), plan, email, notifications];
}
