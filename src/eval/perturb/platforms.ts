// What an executor offers beyond the three members, for the profiles that change the real thing.
import type { Page } from "playwright-core";
import type { Executor } from "../../core/executor.js";

export type Web = Executor & { page(): Promise<Page> };
export type Android = Executor & { shell(program: string, ...args: string[]): Promise<string> };

const SETTLE_MS = 10_000;

export function isWeb(executor: Executor): executor is Web {
  return typeof (executor as Web).page === "function";
}

export function isAndroid(executor: Executor): executor is Android {
  return executor.platform === "android" && typeof (executor as Android).shell === "function";
}

/** Waits until the page has taken in the last action, and loaded the document that it led to. */
export async function settle(executor: Web, signal?: AbortSignal): Promise<void> {
  await executor.watch?.({ values: {}, calm: "requests", quietMs: 0, timeoutMs: SETTLE_MS }, signal);
}
