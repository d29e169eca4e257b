import type { Tally } from "../core/store.js";

/** The tallies with one more replay in them, oldest version first. */
export function counted(tallies: Tally[], version: number, replay: { succeeded: boolean; ms: number }): Tally[] {
  const { succeeded = 0, failed = 0, totalMs = 0 } = tallies.find((each) => each.version === version) ?? {};
  const tally = replay.succeeded
    ? { version, succeeded: succeeded + 1, failed, totalMs: totalMs + replay.ms }
    : { version, succeeded, failed: failed + 1, totalMs };
  return [...tallies.filter((each) => each.version !== version), tally].sort((a, b) => a.version - b.version);
}
