// `agent.skills`: the library as a person looks after it.
import * as z from "zod";
import { PreactError } from "./errors.js";
import { type Library, RANKS } from "./library.js";
import { check } from "./options.js";
import { readBundle, writeBundle } from "./recall/bundle.js";
import { contentDigest, trusted, usableVersions } from "./recall/versions.js";
import type { Skill } from "./skill.js";
import type { Status, StoredSkill, Tally } from "./store.js";

/** A version of a skill, with how far it is trusted and why. */
export type SkillEntry = Skill & { status: Status; reason: string };

export interface SkillLibrary {
  /** Each skill once: the version that would be replayed, or else its newest. */
  list(): Promise<SkillEntry[]>;
  /** One version; by default the one that `list` gives. */
  get(id: string, version?: number): Promise<SkillEntry | undefined>;
  /** Every version of a skill, oldest first. */
  history(id: string): Promise<SkillEntry[]>;
  /** A person vouches for a version, by default the newest. */
  approve(id: string, version?: number): Promise<SkillEntry>;
  /** Makes a version the one that is replayed, by default the one before, and retires the later ones. */
  rollback(id: string, version?: number): Promise<SkillEntry>;
  /** Stops a version from being replayed, by default every one. Unlike `remove` it keeps them, and `approve` undoes it. */
  retire(id: string, version?: number): Promise<void>;
  remove(id: string): Promise<void>;
  /** How the replays of each version have gone. */
  stats(id: string): Promise<Tally[]>;
  /** JSON text with what `list` gives, or with only these skills. */
  export(ids?: string[]): Promise<string>;
  /** Adds the skills of an export, as drafts unless `trust` keeps their statuses. If one is invalid, none is added. */
  import(text: string, options?: { trust?: boolean }): Promise<SkillEntry[]>;
}

const UNPROVED: Status[] = ["draft", "rejected"];

export class Curator implements SkillLibrary {
  readonly #library: Library;

  constructor(library: Library) {
    this.#library = library;
  }

  async list(): Promise<SkillEntry[]> {
    const book = await this.#library.phrasebook();
    return book
      .ids()
      .flatMap((id) => currentOf(book.versions(id)) ?? [])
      .map(entryOf);
  }

  async get(id: string, version?: number): Promise<SkillEntry | undefined> {
    const versions = await this.#library.versions(id);
    const stored =
      version === undefined ? currentOf(versions) : versions.find(({ skill }) => skill.version === version);
    return stored && entryOf(stored);
  }

  async history(id: string): Promise<SkillEntry[]> {
    return (await this.#library.versions(id)).map(entryOf);
  }

  async approve(id: string, version?: number): Promise<SkillEntry> {
    const versions = await this.#library.versions(id);
    return entryOf(
      await this.#library.setStatus(
        pick(versions, id, version ?? versions.at(-1)?.skill.version),
        "active",
        "approved by a person",
      ),
    );
  }

  async rollback(id: string, version?: number): Promise<SkillEntry> {
    const versions = await this.#library.versions(id);
    const chosen = pick(versions, id, version ?? versionBefore(versions));
    const restored = await this.#library.setStatus(chosen, "active", "rolled back to by a person");
    for (const later of usableVersions(versions, true).filter(({ skill }) => skill.version > chosen.skill.version)) {
      await this.#library.setStatus(later, "retired", `rolled back to v${chosen.skill.version}`);
    }
    return entryOf(restored);
  }

  async retire(id: string, version?: number): Promise<void> {
    const versions = await this.#library.versions(id);
    const chosen = pick(versions, id, version ?? versions.at(-1)?.skill.version);
    // Oldest first: a crash midway must not put an older version in service.
    for (const each of version === undefined ? versions : [chosen]) {
      if (RANKS.includes(each.standing.status)) await this.#library.setStatus(each, "retired", "retired by a person");
    }
  }

  remove(id: string): Promise<void> {
    return this.#library.remove(id);
  }

  async stats(id: string): Promise<Tally[]> {
    const versions = await this.#library.versions(id);
    pick(versions, id, versions[0]?.skill.version);
    return this.#library.tallies(id);
  }

  async export(ids?: string[]): Promise<string> {
    check(z.array(z.string()).optional(), ids, "ids for skills.export");
    const book = await this.#library.phrasebook();
    const current = (id: string): StoredSkill => currentOf(book.versions(id)) ?? pick([], id, undefined);
    return writeBundle([...new Set(ids ?? book.ids())].map(current));
  }

  async import(text: string, options: { trust?: boolean } = {}): Promise<SkillEntry[]> {
    const { trust } = check(z.strictObject({ trust: z.boolean().optional() }), options, "options for skills.import");
    const entries: SkillEntry[] = [];
    for (const { skill, ...given } of readBundle(text)) {
      const { status, reason } = trust ? given : ({ status: "draft", reason: "it was imported" } as const);
      const content = contentDigest(skill);
      let version = (await this.#library.versions(skill.id)).findLast((each) => contentDigest(each.skill) === content);
      // What this store has found out about a version stands.
      if (trust && version?.standing.status === "draft")
        version = await this.#library.setStatus(version, status, reason);
      entries.push(entryOf(version ?? (await this.#library.add(skill, status, reason))));
    }
    return entries;
  }
}

function currentOf(versions: readonly StoredSkill[]): StoredSkill | undefined {
  return (
    usableVersions(versions, true)[0] ?? versions.map(trusted).sort((a, b) => b.skill.version - a.skill.version)[0]
  );
}

/** The current version's parent, or else the latest earlier one. One that was never proved is passed over. */
function versionBefore(versions: StoredSkill[]): number | undefined {
  const current = currentOf(versions)?.skill;
  if (!current) return undefined;
  const earlier = versions
    .filter(({ skill, standing }) => skill.version < current.version && !UNPROVED.includes(standing.status))
    .map(({ skill }) => skill.version);
  if (earlier.length > 0) return earlier.find((each) => each === current.parent) ?? earlier.at(-1);
  const advice = "Name a version from skills.history(id), or retire the skill.";
  throw new PreactError(
    "unknown_skill",
    `Skill ${current.id} has no proved version before v${current.version}. ${advice}`,
  );
}

function pick(versions: StoredSkill[], id: string, version: number | undefined): StoredSkill {
  const found = versions.find(({ skill }) => skill.version === version);
  if (found) return found;
  const problem = versions.length > 0 ? `Skill ${id} has no version ${version}` : `There is no skill ${id}`;
  throw new PreactError("unknown_skill", `${problem}. skills.list() and skills.history(id) show what there is.`);
}

function entryOf({ skill, standing: { status, reason } }: StoredSkill): SkillEntry {
  // A copy, which through JSON takes half the time of a structured clone.
  return { ...JSON.parse(JSON.stringify(skill)), status, reason };
}
