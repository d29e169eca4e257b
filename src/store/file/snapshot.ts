// A scope's folders as they were last parsed. Each counts only while its files still have the same stamp.
import { dirname } from "node:path";
import { readCache, writeCache } from "./cache.js";
import { keepOutOfGit, optionally } from "./disk.js";
import type { Folder } from "./folder.js";

export function readSnapshot(file: string): Map<string, Folder> {
  return new Map(readCache<[string, Folder][]>(file));
}

export function writeSnapshot(file: string, folders: ReadonlyMap<string, Folder>): void {
  const sound = [...folders].filter(([, folder]) => isWorthSaving(folder));
  optionally(() => {
    keepOutOfGit(dirname(file));
    writeCache(file, sound);
  });
}

export function isWorthSaving({ stamp, content }: Folder): boolean {
  return stamp !== undefined && content.problems.length === 0;
}
