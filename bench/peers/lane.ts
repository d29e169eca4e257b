// A contender runs in a process of its own, so that one that crashes or hangs costs only its own figures.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Name } from "./contenders/index.js";
import type { Verdict } from "./job.js";

export interface Order {
  contender: Name;
  suite: string;
  /** A pattern for the cases' names. Default: the suite's usual ones. */
  tasks?: string;
  /** Where a peer's package is installed. */
  folder: string;
}

export interface Turn {
  name: string;
  latencyMs: number;
}

export interface Outcome {
  ms: number;
  verdict: Verdict;
  why?: string;
}

export interface Lane extends AsyncDisposable {
  contender: Name;
  /** The names of the cases that it is ready for. None, if it could not get ready. */
  cases: string[];
  run(turn: Turn): Promise<Outcome>;
}

export async function openLane(order: Order, limits: { readyMs: number; turnMs: number }): Promise<Lane> {
  const folder = await mkdtemp(join(tmpdir(), "peers-"));
  const child = fork(new URL("worker.ts", import.meta.url), [JSON.stringify(order)], {
    // Its own group, so that its app's server ends with it. Its browser ends when their pipe closes.
    detached: true,
    env: { ...process.env, TMPDIR: folder },
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const ended = new AbortController();
  const exit = once(child, "exit").then(() => ended.abort("Its process ended."));
  const kill = (): void => {
    if (child.pid && !ended.signal.aborted) process.kill(-child.pid, "SIGKILL");
  };

  async function answer<T>(withinMs: number): Promise<T> {
    const timer = setTimeout(() => {
      kill();
      ended.abort(`It was stopped after ${withinMs / 1000} s.`);
    }, withinMs);
    const [message] = await once(child, "message", { signal: ended.signal }).finally(() => clearTimeout(timer));
    return message;
  }

  return {
    contender: order.contender,
    cases: await answer<string[]>(limits.readyMs).catch(() => []),
    run(turn) {
      child.send(turn, () => {});
      return answer<Outcome>(limits.turnMs).catch(() => ({
        ms: Number.NaN,
        verdict: "loud",
        why: ended.signal.reason,
      }));
    },
    async [Symbol.asyncDispose]() {
      if (child.connected) child.disconnect();
      const timer = setTimeout(kill, limits.turnMs);
      await exit;
      clearTimeout(timer);
      await rm(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
