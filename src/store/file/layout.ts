// Where things are kept. docs/stores.md draws the layout; versions.ts names the files inside a skill's folder.
import { join } from "node:path";
import { nameFor } from "../names.js";

/** Means the same on every file system. Windows keeps the excluded names for devices. */
const PLAIN_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{0,39}$/;

export interface ScopePaths {
  /** Holds a folder for each skill. */
  skills: string;
  /** Gains a line with a skill's id after each write to it. */
  changes: string;
  /** A copy of all the skills in one file, for a quick start. */
  snapshot: string;
  /** Holds a file of replay counts for each skill. */
  stats: string;
}

/** Holds all that belongs to this checkout alone, and stays out of git. */
export function localPath(root: string): string {
  return join(root, "local");
}

export function scopePaths(root: string, scope: string): ScopePaths {
  const name = scopeName(scope);
  const local = localPath(root);
  return {
    skills: join(root, "skills", name),
    changes: join(local, "changes", `${name}.log`),
    snapshot: join(local, `${name}.snapshot`),
    stats: join(local, "stats", name),
  };
}

export function vectorsPath(root: string, scope: string, space: string): string {
  return join(localPath(root), "vectors", scopeName(scope), hash(space));
}

export function keyPaths(root: string, scope: string, key: string): { record: string; lock: string } {
  return {
    record: join(localPath(root), "keys", scopeName(scope), `${hash(key)}.json`),
    lock: join(localPath(root), "locks", `key-${hash(scope, key)}`),
  };
}

export function skillLockPath(root: string, scope: string, id: string): string {
  return join(localPath(root), "locks", `skill-${hash(scope, id)}`);
}

/** No plain name has an underscore, so no scope can pose as another by spelling out its hash. */
function scopeName(scope: string): string {
  if (PLAIN_NAME.test(scope)) return scope;
  const words =
    scope
      .slice(0, 24)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return `${words.join("-")}_${hash(scope)}`;
}

function hash(...texts: string[]): string {
  return nameFor(texts, 32);
}
