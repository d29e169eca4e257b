import { statSync } from "node:fs";
import { sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { PreactError } from "../../core/errors.js";
import type { Catalogue, StoredSkill } from "../../core/store.js";
import { EMPTY } from "../ledger.js";
import { namesIn, optionally, stampOf } from "./disk.js";
import { listVersions, misplaced, readVersion, unreadable } from "./versions.js";

/** One skill's folder, as last read. */
export interface Folder {
  /** Absent if the folder must be read again whether or not it seems to have changed. */
  stamp?: string;
  /** The files that the stamp covers. */
  names: string[];
  content: Catalogue;
}

/** Reads the files only if they may have changed, and keeps the objects of all that has not. */
export function readFolder(path: string, before: Folder = { names: [], content: EMPTY }): Folder {
  let stamp: string | undefined;
  let names: string[] = [];
  let content: Catalogue;
  try {
    // The folder's own stamp shows a file that comes or goes, at less cost than a listing.
    const own = stampOf(path);
    if (before.stamp !== undefined && before.stamp === stampFiles(path, own, before.names)) return before;
    names = namesIn(path);
    stamp = stampFiles(path, own, names);
    content = readContent(path, before.content.skills);
  } catch (error) {
    const isFile = optionally(() => statSync(path).isFile());
    content = { skills: [], problems: isFile ? strayFile(path) : [unreadable(path, error)] };
  }
  // An I/O error can pass with no change to the file.
  if (content.problems.some(({ code }) => code === "store_failed")) stamp = undefined;
  return { stamp, names, content: isSame(content, before.content) ? before.content : content };
}

function stampFiles(path: string, own: string | undefined, names: string[]): string | undefined {
  const stamps = [own, ...names.map((name) => stampOf(path + sep + name))];
  return stamps.includes(undefined) ? undefined : stamps.join("/");
}

function readContent(path: string, known: readonly StoredSkill[]): Catalogue {
  const { versions, strays } = listVersions(path);
  const skills: StoredSkill[] = [];
  const problems = strays.map(misplaced);
  for (const { stored, problem } of versions.map(readVersion)) {
    if (problem) problems.push(problem);
    if (stored) skills.push(known.find((old) => isDeepStrictEqual(old, stored)) ?? stored);
  }
  return { skills, problems };
}

/** A README may sit among the skills' folders. A JSON file there was meant as a skill. */
function strayFile(path: string): PreactError[] {
  return path.endsWith(".json") ? [misplaced(path)] : [];
}

function isSame(a: Catalogue, b: Catalogue): boolean {
  const essentials = ({ skills, problems }: Catalogue): unknown => [skills, problems.map(({ message }) => message)];
  return isDeepStrictEqual(essentials(a), essentials(b));
}
