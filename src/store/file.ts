import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { asPreactError, PreactError } from "../core/errors.js";
import type { Claim, SkillStore, VectorIndex } from "../core/store.js";
import { checkedSkill, checkedStanding, unknownVersion } from "./checks.js";
import { LiveCatalogue } from "./file/catalogue.js";
import { keepOutOfGit } from "./file/disk.js";
import { flushFolder, writeJson } from "./file/durable.js";
import { claimKey } from "./file/keys.js";
import { localPath, scopePaths, skillLockPath, vectorsPath } from "./file/layout.js";
import { type Lock, waitForLock } from "./file/lock.js";
import { countReplay, readTallies } from "./file/stats.js";
import { FileVectors } from "./file/vectors.js";
import { listVersions, nextStandingFile, nextVersionFile, readVersion } from "./file/versions.js";
import { isSkillId } from "./names.js";

/** Keeps skills as readable JSON under `directory`, fit to commit to git. Any number of processes may share it. */
export function fileStore(directory: string): SkillStore {
  if (typeof directory !== "string" || directory === "") {
    throw new PreactError("invalid_option", 'fileStore needs the path of a folder, as in fileStore(".preact").');
  }
  const root = resolve(directory);
  const catalogues = new Map<string, LiveCatalogue>();
  const indexes = new Map<string, FileVectors>();
  const statsOf = (scope: string, id: string): string => join(scopePaths(root, scope).stats, `${id}.log`);
  const folderOf = (scope: string, id: string): string => join(scopePaths(root, scope).skills, id);
  const has = (scope: string, id: string): boolean => isSkillId(id) && existsSync(folderOf(scope, id));

  async function attempt<T>(doing: string, work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw asPreactError(
        error,
        "store_failed",
        (cause) =>
          `Could not ${doing} in ${root}: ${cause}. Check that this is a folder that the process may read and ` +
          "write, on a disk with free space, then try again.",
      );
    }
  }

  /** Changes one skill's folder as its only writer, then tells every reader. */
  async function change<T>(scope: string, id: string, work: (folder: string, lock: Lock) => Promise<T>): Promise<T> {
    const { changes } = scopePaths(root, scope);
    using lock = await waitForLock(root, skillLockPath(root, scope, id));
    mkdirSync(dirname(changes), { recursive: true });
    const result = await work(folderOf(scope, id), lock);
    appendFileSync(changes, `${id}\n`);
    return result;
  }

  return {
    list: (scope) =>
      attempt("read the skills", () =>
        catalogues.getOrInsertComputed(scope, () => new LiveCatalogue(scopePaths(root, scope))).current(),
      ),

    add: (scope, givenSkill, givenStanding) =>
      attempt("store a skill", () => {
        const content = checkedSkill(givenSkill, 1);
        const standing = checkedStanding(givenStanding);
        return change(scope, content.id, async (folder, lock) => {
          const { skill, file } = nextVersionFile(folder, content);
          // The standing goes first, so that no reader ever meets the version without it.
          await writeJson(root, nextStandingFile(file, standing), standing, lock.scratch);
          await writeJson(root, file, skill, lock.scratch);
          return { skill, standing };
        });
      }),

    setStanding: (scope, id, version, givenStanding) =>
      attempt("change a skill's standing", () => {
        const standing = checkedStanding(givenStanding);
        if (!has(scope, id)) throw unknownVersion(id, version);
        return change(scope, id, async (folder, lock) => {
          const entry = listVersions(folder).versions.find((each) => each.version === version);
          if (!entry) throw unknownVersion(id, version);
          const { stored, problem } = readVersion(entry);
          if (!stored) throw problem;
          if (isDeepStrictEqual(stored.standing, standing)) return;
          await writeJson(root, nextStandingFile(entry.file, standing), standing, lock.scratch);
        });
      }),

    remove: (scope, id) =>
      attempt("remove a skill", async () => {
        if (!has(scope, id)) return;
        await change(scope, id, async (folder, lock) => {
          if (!existsSync(folder)) return;
          // All versions go in one step: a crash cannot leave an old one behind to be replayed.
          renameSync(folder, lock.scratch);
          await flushFolder(root, dirname(folder));
          rmSync(statsOf(scope, id), { force: true });
        });
      }),

    stats: {
      add: (scope, id, version, replay) =>
        attempt("count a replay", () => {
          if (!has(scope, id)) return;
          keepOutOfGit(localPath(root));
          countReplay(statsOf(scope, id), folderOf(scope, id), version, replay);
        }),
      get: (scope, id) =>
        attempt("read the counts", () => (has(scope, id) ? readTallies(statsOf(scope, id), folderOf(scope, id)) : [])),
    },

    vectors(scope, space): VectorIndex {
      const folder = vectorsPath(root, scope, space);
      return indexes.getOrInsertComputed(folder, () => new FileVectors(root, folder));
    },

    async claim(scope, key): Promise<Claim | undefined> {
      const claim = await attempt("claim a key", () => claimKey(root, scope, key));
      return (
        claim && {
          record: claim.record,
          write: (record) => attempt("write a key's record", () => claim.write(record)),
          release: () => attempt("release a key", () => claim.release()),
        }
      );
    },
  };
}
