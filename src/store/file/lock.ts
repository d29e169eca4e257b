// A lock is a folder with one sub-folder, named after its holder. It is taken by renaming a prepared folder into
// place, which fails while a holder is inside. A dead holder is cleared by its own unique name, so two processes that
// race to clear it can never clear each other.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PreactError } from "../../core/errors.js";
import { keepOutOfGit, unless, unlessMissing } from "./disk.js";
import { livenessOf, newHolder } from "./holder.js";
import { localPath } from "./layout.js";

const HEARTBEAT_MS = 5_000;
/** A holder that cannot be looked up, as on another machine, counts as dead after this long without a heartbeat. */
const LEASE_MS = 30_000;
const PATIENCE_MS = LEASE_MS + 15_000;
const RETRY_MS = 10;
/** What `rename` says of a folder that is in the way. */
const OCCUPIED = process.platform === "win32" ? ["EPERM", "ENOTEMPTY", "EEXIST"] : ["ENOTEMPTY", "EEXIST"];

export interface Lock extends Disposable {
  /** Where to prepare a write. It goes when the lock does, so whoever has lost the lock can write nothing more. */
  readonly scratch: string;
}

/** Gives nothing while a live process holds the lock. */
export function tryLock(root: string, path: string): Lock | undefined {
  const holders = unlessMissing(() => readdirSync(path)) ?? [];
  if (holders.some((holder) => isLive(path, holder))) return undefined;
  for (const holder of holders) evict(path, holder);

  keepOutOfGit(localPath(root));
  const holder = newHolder();
  const prepared = join(dirname(path), holder);
  mkdirSync(join(prepared, holder), { recursive: true });
  // Windows will not rename over an empty folder.
  removeIfEmpty(path);
  unless(OCCUPIED, () => renameSync(prepared, path));
  if (existsSync(join(path, holder))) return hold(path, holder);
  evict(prepared, holder);
  return undefined;
}

export async function waitForLock(root: string, path: string): Promise<Lock> {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const lock = tryLock(root, path);
    if (lock) return lock;
    await sleep(RETRY_MS * (1 + Math.random()));
  }
  throw new PreactError(
    "store_failed",
    `Another process has held ${path} for ${PATIENCE_MS / 1000} s. Resume or end that process, then try again.`,
  );
}

function hold(path: string, holder: string): Lock {
  const home = join(path, holder);
  // A failed beat needs no answer here: if it costs the lock, the next write fails.
  const beat = (): Promise<void> => utimes(home, new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return {
    scratch: join(home, "scratch"),
    [Symbol.dispose](): void {
      clearInterval(heartbeat);
      evict(path, holder);
    },
  };
}

function isLive(path: string, holder: string): boolean {
  const liveness = livenessOf(holder);
  if (liveness !== "unknown") return liveness === "alive";
  const lastBeat = statSync(join(path, holder), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - lastBeat < LEASE_MS;
}

function evict(path: string, holder: string): void {
  rmSync(join(path, holder), { recursive: true, force: true, maxRetries: 3 });
  removeIfEmpty(path);
}

function removeIfEmpty(folder: string): void {
  unless(["ENOENT", "ENOTEMPTY", "EEXIST"], () => rmdirSync(folder));
}
