// Timing ways to do one thing, in turns, so that the machine's moods touch them all.
import { execFile } from "node:child_process";
import { type DisposableTempDir, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { median } from "../median.js";

export const BIN = fileURLToPath(new URL("../../bin/preact-sdk.js", import.meta.url));

/** Does the thing once, checks it, and gives the time that it took. */
export type Way = () => Promise<number>;

/** Prints each way's median, and its ratio to the last, which is the baseline. */
export async function compare(title: string, rounds: number, ways: Record<string, Way>): Promise<void> {
  const turns = Object.entries(ways).map(([name, way]) => ({ name, way, times: [] as number[] }));
  const warmUps = Math.floor(rounds / 3);
  for (let round = -warmUps; round < rounds; round++) {
    for (const { way, times } of round % 2 === 0 ? turns : turns.toReversed()) times.push(await way());
  }
  const medians = turns.map(({ name, times }) => ({ name, ms: median(times.slice(warmUps)) }));
  const baseline = medians.at(-1)?.ms ?? Number.NaN;
  const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  console.log(title);
  for (const { name, ms } of medians) console.log(`  ${name}: ${figure(ms)} ms (${figure(ms / baseline)})`);
}

export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Runs a new process of Node to its end, and gives what it printed. */
export async function node(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args)).stdout;
}

export function program(source: string, ...args: string[]): Promise<string> {
  return node("--input-type=module", "--eval", source, ...args);
}

export function scratchFolder(): DisposableTempDir {
  return mkdtempDisposableSync(join(tmpdir(), "preact-sdk-paths-"));
}
