// The files in one skill's folder. None is ever rewritten, and each has a tag made from its content in its name, so
// two git branches never put different text under one name:
//   v2-<tag>-from-<parent's tag>.json
//   v2-<tag>-from-<parent's tag>.standing-<turn>-<tag>.json
import { basename, dirname, join } from "node:path";
import { digest } from "../../core/digest.js";
import { asPreactError, PreactError } from "../../core/errors.js";
import { parseSkill, type Skill } from "../../core/skill.js";
import { type Standing, type Status, type StoredSkill, standingSchema } from "../../core/store.js";
import { namesIn, readJson } from "./disk.js";

const VERSION_FILE = /^v([1-9]\d{0,8})-([0-9a-f]{8})(?:-from-([0-9a-f]{8}))?\.json$/;
const STANDING_FILE = /^(.+)\.standing-([1-9]\d{0,8})-[0-9a-f]{8}\.json$/;
/** Of two standings that branches gave in the same turn, the lower counts. */
const TRUST: Record<Status, number> = { rejected: 0, quarantined: 1, retired: 2, draft: 3, probation: 4, active: 5 };

export interface VersionEntry {
  file: string;
  tag: string;
  /** The number in the file and in its name. */
  written: number;
  /** The number that it is served under: higher, once a merge has brought in versions with the same number. */
  version: number;
  /** The number that its parent is served under. */
  parent?: number;
  /** The standing files of its last turn. */
  standings: string[];
}

/** Goes by names alone, so a file that cannot be read keeps its number. */
export function listVersions(folder: string): { versions: VersionEntry[]; strays: string[] } {
  const names = namesIn(folder).filter((name) => name.endsWith(".json"));
  const found = names.map((name) => VERSION_FILE.exec(name)).filter((match) => match !== null);
  const versions: VersionEntry[] = [];
  for (const [name, number, tag = "", parentTag] of found.sort((a, b) => Number(a[1]) - Number(b[1]))) {
    versions.push({
      file: join(folder, name),
      tag,
      written: Number(number),
      version: Math.max(Number(number), nextNumber(versions)),
      parent: versions.find((earlier) => earlier.tag === parentTag)?.version,
      standings: lastTurn(names, name).names.map((standing) => join(folder, standing)),
    });
  }
  const strays = names.filter((name) => !VERSION_FILE.test(name) && !STANDING_FILE.test(name));
  return { versions, strays: strays.map((name) => join(folder, name)) };
}

export function nextVersionFile(folder: string, content: Skill): { skill: Skill; file: string } {
  const { versions } = listVersions(folder);
  const skill = { ...content, version: nextNumber(versions) };
  const parent = versions.find(({ version }) => version === skill.parent);
  const from = parent ? `-from-${parent.tag}` : "";
  return { skill, file: join(folder, `v${skill.version}-${tagOf([skill, from])}${from}.json`) };
}

export function nextStandingFile(versionFile: string, standing: Standing): string {
  const { turn } = lastTurn(namesIn(dirname(versionFile)), basename(versionFile));
  return versionFile.replace(/json$/, `standing-${turn + 1}-${tagOf(standing)}.json`);
}

/** Gives the version, a problem, or both: a version whose standing is lost is still served, as a draft. */
export function readVersion(entry: VersionEntry): { stored?: StoredSkill; problem?: PreactError } {
  let stored: StoredSkill | undefined;
  try {
    const reason = "Its standing is missing or unreadable. Restore that file, or approve the skill.";
    stored = { skill: readSkill(entry), standing: { status: "draft", reason, digest: "" } };
    const [standing] = entry.standings.map(readStanding).sort((a, b) => TRUST[a.status] - TRUST[b.status]);
    return { stored: standing ? { ...stored, standing } : stored };
  } catch (error) {
    return { stored, problem: unreadable(entry.file, error) };
  }
}

export function misplaced(path: string): PreactError {
  return new PreactError(
    "skill_unreadable",
    `${path} is not where a skill belongs: <id>/v<version>-<tag>.json, with the id and version that are in the file. ` +
      "Move it back, or take it out of the store.",
  );
}

export function unreadable(path: string, error: unknown): PreactError {
  return asPreactError(
    error,
    error instanceof Error && "syscall" in error ? "store_failed" : "skill_unreadable",
    (cause) => `${path} cannot be read. Restore it from version control, or correct it. Cause: ${cause}`,
  );
}

function readSkill({ file, written, version, parent }: VersionEntry): Skill {
  const skill = parseSkill(readJson(file), file);
  if (skill.id !== basename(dirname(file)) || skill.version !== written) throw misplaced(file);
  return { ...skill, version, ...(parent && { parent }) };
}

function readStanding(file: string): Standing {
  try {
    return standingSchema.parse(readJson(file));
  } catch (error) {
    throw unreadable(file, error);
  }
}

function lastTurn(names: string[], versionName: string): { turn: number; names: string[] } {
  const own = names.flatMap((name) => {
    const [, stem, turn] = STANDING_FILE.exec(name) ?? [];
    return `${stem}.json` === versionName ? [{ name, turn: Number(turn) }] : [];
  });
  const turn = Math.max(0, ...own.map((each) => each.turn));
  return { turn, names: own.filter((each) => each.turn === turn).map(({ name }) => name) };
}

function nextNumber(versions: VersionEntry[]): number {
  return (versions.at(-1)?.version ?? 0) + 1;
}

function tagOf(data: unknown): string {
  return digest(data).slice(0, 8);
}
