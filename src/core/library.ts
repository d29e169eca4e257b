// The skills of one scope as runs use them, and every change to their standing.

import { randomBytes } from "node:crypto";
import { digest } from "./digest.js";
import { asPreactError, PreactError } from "./errors.js";
import type { Ruling } from "./gate.js";
import { wordsOf } from "./locate/similarity.js";
import { DEFAULT_TIMEOUTS } from "./options.js";
import { Phrasebook, wordingOf } from "./recall/phrasebook.js";
import { contentDigest, trusted, usableVersions } from "./recall/versions.js";
import type { Phrasing, Program, Skill } from "./skill.js";
import { withoutHints } from "./step.js";
import type { Catalogue, SkillStore, Status, StoredSkill, Tally } from "./store.js";
import { sleep } from "./time.js";

const MAX_ID_WORDS = 6;
const MAX_ID_STEM_LENGTH = 60;
const MAX_PHRASINGS = 50;
/** The statuses that may lead to a replay, from the least trusted. */
export const RANKS: Status[] = ["draft", "probation", "active"];

/** The counts that are still on their way to each store. */
const counting = new WeakMap<SkillStore, Promise<unknown>>();

export class Library {
  readonly #store: SkillStore;
  readonly #scope: string;
  readonly #announce: (changed: StoredSkill) => void;

  constructor(store: SkillStore, scope: string, announce: (changed: StoredSkill) => void) {
    this.#store = store;
    this.#scope = scope;
    this.#announce = announce;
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

  async tallies(id: string): Promise<Tally[]> {
    await this.counted();
    return stored(this.#store.stats?.get(this.#scope, id) ?? Promise.resolve([]));
  }

  /** Adds a way of asking for an active version, as a new version with the same steps. */
  async addPhrasing(proved: StoredSkill, phrasing: Phrasing): Promise<StoredSkill> {
    const [newest] = usableVersions(await this.versions(proved.skill.id), false);
    if (!newest || essenceOf(newest.skill) !== essenceOf(proved.skill)) return proved;
    const { version, phrasings, ...skill } = newest.skill;
    const isKnown = phrasings.some((each) => wordingOf(each) === wordingOf(phrasing));
    if (isKnown || phrasings.length >= MAX_PHRASINGS) return proved;
    const widened = { ...skill, parent: version, phrasings: [...phrasings, phrasing] };
    return this.add(widened, "active", `it has the steps of v${version}, and a new phrasing that passed its verifier`);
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
    const versions = await this.versions(candidate.id);
    const newestActive = usableVersions(versions, false)[0]?.skill.version ?? 0;
    const twin = versions.findLast(
      ({ skill }) => skill.version >= newestActive && essenceOf(skill) === essenceOf(candidate),
    );
    if (twin?.standing.status === status) return twin;
    if (twin && RANKS.includes(twin.standing.status) && status !== "rejected") {
      return RANKS.indexOf(status) > RANKS.indexOf(twin.standing.status) ? this.setStatus(twin, status, reason) : twin;
    }
    return this.add(candidate, status, reason);
  }

  /** When an active version fails its verifier, the older ones that it was made from are suspect too. */
  async quarantine(failed: StoredSkill, reason: string): Promise<StoredSkill> {
    const suspects =
      failed.standing.status === "active" ? usableVersions(await this.versions(failed.skill.id), false) : [];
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

  async add(skill: Omit<Skill, "version">, status: Status, reason: string): Promise<StoredSkill> {
    const added = await stored(this.#store.add(this.#scope, skill, { status, reason, digest: contentDigest(skill) }));
    this.#announce(added);
    return added;
  }

  async remove(id: string): Promise<void> {
    await stored(this.#store.remove(this.#scope, id));
  }

  /** Oldest first. */
  async versions(id: string): Promise<StoredSkill[]> {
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
