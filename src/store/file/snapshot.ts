// A scope's folders as they were last parsed. Each counts only while its files still have the same stamp.
import { readCache, writeCache } from "./cache.js";
import type { Folder } from "./folder.js";

export function readSnapshot(file: string): Map<string, Folder> {
  return new Map(readCache<[string, Folder][]>(file));
}

/** It makes no folder, so a store that is only ever read stays untouched. */
export function writeSnapshot(file: string, folders: ReadonlyMap<string, Folder>): void {
  writeCache(
    file,
    [...folders].filter(([, { stamp, content }]) => stamp && content.problems.length === 0),
  );
}
