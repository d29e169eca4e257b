import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 25;

/** Asks until there is an answer. Gives nothing if `ms` pass without one. */
export async function poll<T>(
  ms: number,
  ask: () => Promise<T | undefined>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  for (const deadline = performance.now() + ms; ; await sleep(POLL_MS, undefined, { signal })) {
    const isLast = performance.now() >= deadline;
    const answer = await ask();
    if (answer !== undefined || isLast) return answer;
  }
}
