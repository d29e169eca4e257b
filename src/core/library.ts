// The skills of one scope, and every change to their standing.
import { randomBytes } from "node:crypto";
import { digest } from "./digest.js";
import { asPreactError, PreactError } from "./errors.js";
import type { Ruling } from "./gate.js";
import { wordsOf } from "./locate/similarity.js";
import { wordingOf } from "./recall/recall.js";
import { contentDigest, trusted, usableVersions } from "./recall/versions.js";
import type { Program, Skill } from "./skill.js";
import type { Catalogue, SkillStore, Status, StoredSkill } from "./store.js";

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
  remove(id: string): Promise<void>;
}

const MAX_ID_WORDS = 6;
const MAX_ID_STEM_LENGTH = 60;

export class Library implements SkillLibrary {
  readonly #store: SkillStore;
  readonly #scope: string;
  readonly #announce: (changed: StoredSkill) => void;

  constructor(store: SkillStore, scope: string, announce: (changed: StoredSkill) => void) {
    this.#store = store;
    this.#scope = scope;
    this.#announce = announce;
  }

  async list(): Promise<SkillEntry[]> {
    const byId = new Map<string, StoredSkill[]>();
    for (const stored of (await this.catalogue()).skills)
      byId.set(stored.skill.id, [...(byId.get(stored.skill.id) ?? []), stored]);
    return [...byId.values()].flatMap((versions) => currentOf(versions) ?? []).map(entryOf);
  }

  async get(id: string, version?: number): Promise<SkillEntry | undefined> {
    const versions = await this.#versions(id);
    const stored =
      version === undefined ? currentOf(versions) : versions.find(({ skill }) => skill.version === version);
    return stored && entryOf(stored);
  }

  async history(id: string): Promise<SkillEntry[]> {
    return (await this.#versions(id)).map(entryOf);
  }

  async approve(id: string, version?: number): Promise<SkillEntry> {
    const versions = await this.#versions(id);
    return entryOf(
      await this.setStatus(
        pick(versions, id, version ?? versions.at(-1)?.skill.version),
        "active",
        "approved by a person",
      ),
    );
  }

  async rollback(id: string, version?: number): Promise<SkillEntry> {
    const versions = await this.#versions(id);
    const current = currentOf(versions)?.skill;
    const chosen = pick(versions, id, version ?? current?.parent ?? (current?.version ?? 0) - 1);
    const restored = await this.setStatus(chosen, "active", "rolled back to by a person");
    for (const later of usableVersions(versions, true).filter(({ skill }) => skill.version > chosen.skill.version)) {
      await this.setStatus(later, "retired", `rolled back to v${chosen.skill.version}`);
    }
    return entryOf(restored);
  }

  async remove(id: string): Promise<void> {
    await stored(this.#store.remove(this.#scope, id));
  }

  catalogue(): Promise<Catalogue> {
    return stored(this.#store.list(this.#scope));
  }

  /** The id of the skill that is worded like this program, or else a new one. */
  async idFor(app: string, { phrasings: [phrasing] }: Program): Promise<string> {
    const wording = phrasing && wordingOf(phrasing);
    const { skills } = await this.catalogue();
    const known = skills.find(
      ({ skill }) => skill.app === app && skill.phrasings.some((each) => wordingOf(each) === wording),
    );
    const words = wordsOf(phrasing?.text.normalize("NFKD").replace(/[^\w\s]/g, "") ?? "").slice(0, MAX_ID_WORDS);
    // The random end keeps skills that were learned on two git branches apart.
    return (
      known?.skill.id ?? `${words.join("-").slice(0, MAX_ID_STEM_LENGTH) || "skill"}-${randomBytes(3).toString("hex")}`
    );
  }

  /** Stores a candidate as the gate ruled. Learning the same steps again adds no version, and lowers no status. */
  async admit(candidate: Omit<Skill, "version">, { status, reason }: Ruling): Promise<StoredSkill> {
    const essence = ({ steps, params }: Program): string => digest({ steps, params });
    const versions = await this.#versions(candidate.id);
    const newestActive = usableVersions(versions, false)[0]?.skill.version ?? 0;
    const twin = versions.findLast(
      ({ skill }) => skill.version >= newestActive && essence(skill) === essence(candidate),
    );
    const ranks: Status[] = ["draft", "probation", "active"];
    if (twin?.standing.status === status) return twin;
    if (twin && ranks.includes(twin.standing.status) && status !== "rejected") {
      return ranks.indexOf(status) > ranks.indexOf(twin.standing.status) ? this.setStatus(twin, status, reason) : twin;
    }
    const added = await stored(
      this.#store.add(this.#scope, candidate, { status, reason, digest: contentDigest(candidate) }),
    );
    this.#announce(added);
    return added;
  }

  /** When an active version fails its verifier, the older ones that it was made from are suspect too. */
  async quarantine(failed: StoredSkill, reason: string): Promise<StoredSkill> {
    const suspects =
      failed.standing.status === "active" ? usableVersions(await this.#versions(failed.skill.id), false) : [];
    for (const older of suspects.filter(({ skill }) => skill.version < failed.skill.version)) {
      await this.setStatus(older, "quarantined", `v${failed.skill.version} failed its verifier`);
    }
    return this.setStatus(failed, "quarantined", reason);
  }

  async setStatus({ skill }: StoredSkill, status: Status, reason: string): Promise<StoredSkill> {
    if (status === "active" && skill.steps.length === 0) {
      const advice = "Restore it from version control, or learn the task again.";
      throw new PreactError("skill_unreadable", `Skill ${skill.id} v${skill.version} has no steps. ${advice}`);
    }
    const changed = { skill, standing: { status, reason, digest: contentDigest(skill) } };
    await stored(this.#store.setStanding(this.#scope, skill.id, skill.version, changed.standing));
    this.#announce(changed);
    return changed;
  }

  async #versions(id: string): Promise<StoredSkill[]> {
    const { skills } = await this.catalogue();
    return skills
      .filter(({ skill }) => skill.id === id)
      .map(trusted)
      .sort((a, b) => a.skill.version - b.skill.version);
  }
}

/** Gives a store's own failures a code. */
export async function stored<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw asPreactError(error, "store_failed", (cause) => `The store failed: ${cause}. Check it, then run again.`);
  }
}

function currentOf(versions: StoredSkill[]): StoredSkill | undefined {
  return (
    usableVersions(versions, true)[0] ?? versions.map(trusted).sort((a, b) => b.skill.version - a.skill.version)[0]
  );
}

function pick(versions: StoredSkill[], id: string, version: number | undefined): StoredSkill {
  const found = versions.find(({ skill }) => skill.version === version);
  if (found) return found;
  const problem = versions.length > 0 ? `Skill ${id} has no version ${version}` : `There is no skill ${id}`;
  throw new PreactError("unknown_skill", `${problem}. skills.list() and skills.history(id) show what there is.`);
}

function entryOf({ skill, standing: { status, reason } }: StoredSkill): SkillEntry {
  return { ...structuredClone(skill), status, reason };
}
