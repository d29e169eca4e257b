import * as z from "zod";
import type { PreactError } from "./errors.js";
import type { Skill } from "./skill.js";

/** Where skills and the commit journal are kept. Scopes never see each other's data. */
export interface SkillStore {
  /**
   * Every version in the scope. It is called on each run, so it should be cheap, and return the very same object for
   * as long as nothing has changed: the recall index is updated once for each.
   */
  list(scope: string): Promise<Catalogue>;
  /** Stores the next version of `skill.id`. Versions are immutable, and racing writers each get their own number. */
  add(scope: string, skill: Omit<Skill, "version">, standing: Standing): Promise<StoredSkill>;
  /** Replaces a version's standing. Throws `unknown_skill` if there is no such version. */
  setStanding(scope: string, id: string, version: number, standing: Standing): Promise<void>;
  /** Deletes every version of a skill, if there are any. */
  remove(scope: string, id: string): Promise<void>;
  /** Takes sole hold of a run's key. Gives nothing while a live run, in any process, holds it. */
  claim(scope: string, key: string): Promise<Claim | undefined>;
  /** Optional: counts of replays. Without them, `skills.stats` is empty. */
  readonly stats?: StatsStore;
  /** Optional: a lasting index for each `space`, which is one embedder and one app. Default: a scan in memory. */
  vectors?(scope: string, space: string): VectorIndex;
}

export interface StatsStore {
  /** Counts one replay. A version that the store lacks is ignored, and removing a skill removes its counts. */
  add(scope: string, id: string, version: number, replay: { succeeded: boolean; ms: number }): Promise<void>;
  /** One tally for each version that has been replayed, oldest first. */
  get(scope: string, id: string): Promise<Tally[]>;
}

export interface Tally {
  version: number;
  succeeded: number;
  failed: number;
  /** The time that the replays which succeeded took, all together. */
  totalMs: number;
}

/** Vectors of length 1, all with as many dimensions. It is only a cache: whatever it lacks is added again. */
export interface VectorIndex {
  keys(): Promise<Iterable<string>>;
  /** A key that it already has is passed over. */
  add(entries: readonly { key: string; vector: readonly number[] }[]): Promise<void>;
  /** The keys with the greatest inner product, best first. Fewer than `count` only if there are no more. */
  nearest(vector: readonly number[], count: number): Promise<string[]>;
}

export interface Catalogue {
  readonly skills: readonly StoredSkill[];
  /** One error for each version that could not be read. The others are served all the same. */
  readonly problems: readonly PreactError[];
  /** Optional: the versions, by id, of each skill that differs from an earlier catalogue. It saves comparing them all. */
  changesSince?(earlier: Catalogue): ReadonlyMap<string, readonly StoredSkill[]> | undefined;
}

export interface StoredSkill {
  readonly skill: Skill;
  readonly standing: Standing;
}

export const standingSchema = z.strictObject({
  status: z.enum(["active", "probation", "draft", "quarantined", "rejected", "retired"]),
  /** The proof, or why there is none. */
  reason: z.string(),
  /** The content that the status was given to. A version that has been edited since counts as a draft. */
  digest: z.string(),
});

/** How far a version is trusted: the one thing about it that changes. */
export type Standing = z.infer<typeof standingSchema>;
export type Status = Standing["status"];

export interface Claim {
  /** What earlier runs with this key left behind. */
  readonly record: KeyRecord | undefined;
  /** Resolves only once the record would survive a crash. */
  write(record: KeyRecord): Promise<void>;
  release(): Promise<void>;
}

export const keyRecordSchema = z.strictObject({
  /** A digest of the goal and its values. */
  request: z.string(),
  commits: z.array(z.strictObject({ intent: z.string(), fate: z.enum(["accepted", "refused", "unknown"]) })),
  /** Present once the work is known to be done. */
  result: z
    .strictObject({
      verified: z.boolean(),
      mode: z.enum(["doer", "replay", "hybrid"]),
      outputs: z.record(z.string(), z.json()),
      skill: z.strictObject({ id: z.string(), version: z.int(), status: z.string() }).optional(),
    })
    .optional(),
});

export type KeyRecord = z.infer<typeof keyRecordSchema>;
export type Commit = KeyRecord["commits"][number];
export type Fate = Commit["fate"];
