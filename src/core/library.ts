// The skills of one scope, and every change to their standing.

import { randomBytes } from "node:crypto";
import * as z from "zod";
import { digest } from "./digest.js";
import { asPreactError, PreactError } from "./errors.js";
import type { Ruling } from "./gate.js";
import { wordsOf } from "./locate/similarity.js";
import { check, DEFAULT_TIMEOUTS } from "./options.js";
import { readBundle, writeBundle } from "./recall/bundle.js";
import { Phrasebook, wordingOf } from "./recall/phrasebook.js";
import { contentDigest, trusted, usableVersions } from "./recall/versions.js";
import type { Phrasing, Program, Skill } from "./skill.js";
import { withoutHints } from "./step.js";
import type { Catalogue, SkillStore, Status, StoredSkill, Tally } from "./store.js";
import { sleep } from "./time.js";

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

const MAX_ID_WORDS = 6;
const MAX_ID_STEM_LENGTH = 60;
const MAX_PHRASINGS = 50;
const RANKS: Status[] = ["draft", "probation", "active"];
const UNPROVED: Status[] = ["draft", "rejected"];

/** The counts that are still on their way to each store. */
const counting = new WeakMap<SkillStore, Promise<unknown>>();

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
    const book = await this.phrasebook();
    return book
      .ids()
      .flatMap((id) => currentOf(book.versions(id)) ?? [])
      .map(entryOf);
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
    const chosen = pick(versions, id, version ?? versionBefore(versions));
    const restored = await this.setStatus(chosen, "active", "rolled back to by a person");
    for (const later of usableVersions(versions, true).filter(({ skill }) => skill.version > chosen.skill.version)) {
      await this.setStatus(later, "retired", `rolled back to v${chosen.skill.version}`);
    }
    return entryOf(restored);
  }

  async retire(id: string, version?: number): Promise<void> {
    const versions = await this.#versions(id);
    const chosen = pick(versions, id, version ?? versions.at(-1)?.skill.version);
    // Oldest first: a crash midway must not put an older version in service.
    for (const each of version === undefined ? versions : [chosen]) {
      if (RANKS.includes(each.standing.status)) await this.setStatus(each, "retired", "retired by a person");
    }
  }

  async remove(id: string): Promise<void> {
    await stored(this.#store.remove(this.#scope, id));
  }

  async stats(id: string): Promise<Tally[]> {
    const versions = await this.#versions(id);
    pick(versions, id, versions[0]?.skill.version);
    await this.counted();
    return stored(this.#store.stats?.get(this.#scope, id) ?? Promise.resolve([]));
  }

  async export(ids?: string[]): Promise<string> {
    check(z.array(z.string()).optional(), ids, "ids for skills.export");
    const book = await this.phrasebook();
    const current = (id: string): StoredSkill => currentOf(book.versions(id)) ?? pick([], id, undefined);
    return writeBundle([...new Set(ids ?? book.ids())].map(current));
  }

  async import(text: string, options: { trust?: boolean } = {}): Promise<SkillEntry[]> {
    const { trust } = check(z.strictObject({ trust: z.boolean().optional() }), options, "options for skills.import");
    const entries: SkillEntry[] = [];
    for (const { skill, ...given } of readBundle(text)) {
      const { status, reason } = trust ? given : ({ status: "draft", reason: "it was imported" } as const);
      const content = contentDigest(skill);
      let version = (await this.#versions(skill.id)).findLast((each) => contentDigest(each.skill) === content);
      // What this store has found out about a version stands.
      if (trust && version?.standing.status === "draft") version = await this.setStatus(version, status, reason);
      entries.push(entryOf(version ?? (await this.#add(skill, status, reason))));
    }
    return entries;
  }

  catalogue(): Promise<Catalogue> {
    return stored(this.#store.list(this.#scope));
  }

  async phrasebook(): Promise<Phrasebook> {
    return Phrasebook.of(this.#store, this.#scope, await this.catalogue());
  }

  /** No run waits for this, or fails because a count was lost. */
  count({ skill: { id, version } }: StoredSkill, succeeded: boolean, ms: number): void {
    const add = async (): Promise<void> =>
      this.#store.stats?.add(this.#scope, id, version, { succeeded, ms: Math.round(ms) });
    counting.set(
      this.#store,
      Promise.allSettled([counting.get(this.#store), add()]).then(() => {}),
    );
  }

  /** Gives the counts that are on their way some time to arrive. */
  async counted(patienceMs: number = DEFAULT_TIMEOUTS.callMs): Promise<void> {
    const over = new AbortController();
    await Promise.race([counting.get(this.#store), sleep(patienceMs, over.signal)]);
    over.abort();
  }

  /** Adds a way of asking for an active version, as a new version with the same steps. */
  async addPhrasing(proved: StoredSkill, phrasing: Phrasing): Promise<StoredSkill> {
    const [newest] = usableVersions(await this.#versions(proved.skill.id), false);
    if (!newest || essenceOf(newest.skill) !== essenceOf(proved.skill)) return proved;
    const { version, phrasings, ...skill } = newest.skill;
    const isKnown = phrasings.some((each) => wordingOf(each) === wordingOf(phrasing));
    if (isKnown || phrasings.length >= MAX_PHRASINGS) return proved;
    const widened = { ...skill, parent: version, phrasings: [...phrasings, phrasing] };
    return this.#add(widened, "active", `it has the steps of v${version}, and a new phrasing that passed its verifier`);
  }

  /** The id of the skill that is worded like this program, or else a new one. */
  async idFor(app: string, { phrasings: [phrasing] }: Program, name?: string): Promise<string> {
    const known = phrasing && (await this.phrasebook()).wording(app, phrasing)?.versions[0]?.stored;
    const words = wordsOf((name || phrasing?.text)?.normalize("NFKD").replace(/[^\w\s]/g, "") ?? "").slice(
      0,
      MAX_ID_WORDS,
    );
    // The random end keeps skills that were learned on two git branches apart.
    return (
      known?.skill.id ?? `${words.join("-").slice(0, MAX_ID_STEM_LENGTH) || "skill"}-${randomBytes(3).toString("hex")}`
    );
  }

  /** Stores a candidate as the gate ruled. Learning the same steps again adds no version, and lowers no status. */
  async admit(candidate: Omit<Skill, "version">, { status, reason }: Ruling): Promise<StoredSkill> {
    const versions = await this.#versions(candidate.id);
    const newestActive = usableVersions(versions, false)[0]?.skill.version ?? 0;
    const twin = versions.findLast(
      ({ skill }) => skill.version >= newestActive && essenceOf(skill) === essenceOf(candidate),
    );
    if (twin?.standing.status === status) return twin;
    if (twin && RANKS.includes(twin.standing.status) && status !== "rejected") {
      return RANKS.indexOf(status) > RANKS.indexOf(twin.standing.status) ? this.setStatus(twin, status, reason) : twin;
    }
    return this.#add(candidate, status, reason);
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

  async #add(skill: Omit<Skill, "version">, status: Status, reason: string): Promise<StoredSkill> {
    const added = await stored(this.#store.add(this.#scope, skill, { status, reason, digest: contentDigest(skill) }));
    this.#announce(added);
    return added;
  }

  async #versions(id: string): Promise<StoredSkill[]> {
    return (await this.phrasebook())
      .versions(id)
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

function essenceOf({ steps, params }: Program): string {
  return digest({ steps: withoutHints(steps), params });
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
