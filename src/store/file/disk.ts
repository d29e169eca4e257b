// Small, synchronous calls to the file system: each costs less than a trip to the thread pool.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** File times move in ticks, so a file that changed this recently could change again and keep its time. */
const CLOCK_TICK_MS = 20;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** Gives nothing if the work fails with one of these system errors. */
export function unless<T>(codes: string[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

export function unlessMissing<T>(read: () => T): T | undefined {
  return unless(["ENOENT"], read);
}

/** For what can be done without, whatever goes wrong. */
export function optionally<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Sorted, and without the hidden files that editors and file managers leave. */
export function namesIn(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).filter((name) => !name.startsWith(".")).sort();
}

export function readJson(file: string): unknown {
  return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
}

/** A text that changes whenever the file or folder does. Nothing, while it is too fresh for that to be sure. */
export function stampOf(path: string, tickMs: number = CLOCK_TICK_MS): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "missing";
  return Math.abs(Date.now() - stats.ctimeMs) < tickMs ? undefined : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

export function keepOutOfGit(folder: string): void {
  const file = join(folder, ".gitignore");
  // An empty file is what a crash in the middle of this leaves.
  if (unlessMissing(() => readFileSync(file, "utf8"))) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, "*\n");
}
