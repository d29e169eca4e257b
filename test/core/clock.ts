// Importing this gives a test file a fake clock, so that its waits take no time.
import { afterEach, beforeEach, vi } from "vitest";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

export async function finish(work) {
  let isOver = false;
  const result = work.finally(() => (isOver = true));
  while (!isOver) await vi.advanceTimersToNextTimerAsync();
  return result;
}
