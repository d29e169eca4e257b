import { messageOf, PreactError } from "../../core/errors.js";
import { type Claim, type KeyRecord, keyRecordSchema } from "../../core/store.js";
import { checkedRecord, claimReleased } from "../checks.js";
import { readJson, unlessMissing } from "./disk.js";
import { writeJson } from "./durable.js";
import { keyPaths } from "./layout.js";
import { tryLock } from "./lock.js";

export function claimKey(root: string, scope: string, key: string): Claim | undefined {
  const paths = keyPaths(root, scope, key);
  const lock = tryLock(root, paths.lock);
  if (!lock) return undefined;

  let record: KeyRecord | undefined;
  try {
    record = unlessMissing(() => keyRecordSchema.parse(readJson(paths.record)));
  } catch (error) {
    lock[Symbol.dispose]();
    throw new PreactError(
      "store_failed",
      `The record of this key, ${paths.record}, cannot be read, so its work may already be done. Restore the file, ` +
        `or look in the app and delete the file if the work was not done. Cause: ${messageOf(error)}`,
      { cause: error },
    );
  }

  // Writes land in the order they were asked for, and all before the release.
  let queue: Promise<unknown> = Promise.resolve();
  let isHeld = true;
  return {
    record,
    async write(given): Promise<void> {
      if (!isHeld) throw claimReleased();
      const next = checkedRecord(given);
      const written = queue.then(() => writeJson(root, paths.record, next, lock.scratch));
      queue = written.catch(() => {});
      await written;
    },
    async release(): Promise<void> {
      isHeld = false;
      await queue;
      lock[Symbol.dispose]();
    },
  };
}
