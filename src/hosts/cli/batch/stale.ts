// A row that was done long ago may be part of a batch to resume, or this month's like of last month's. Only a user knows.
import { PreactError } from "../../../core/errors.js";
import type { Row } from "../../../core/many/rows.js";
import type { SkillStore } from "../../../core/store.js";
import { holding } from "./holding.js";

/** For this long after a batch was last started, the same command is taken to resume it. */
const RESUMES_MS = 12 * 3_600_000;

/** Throws if rows would be skipped because an unnamed batch did them long ago. Else notes the time. */
export async function checkNotStale(store: SkillStore, scope: string, key: string, rows: Row[]): Promise<void> {
  await holding(store, scope, `${key}#started`, async (mark) => {
    const startedAt = mark.record?.request;
    if (startedAt && Date.now() - Date.parse(startedAt) > RESUMES_MS && (await isAnyDone(store, scope, rows))) {
      throw new PreactError(
        "invalid_option",
        `No row was run. Some were done already, on ${startedAt.slice(0, 10)} or before. ` +
          `To skip those, pass --key "${key}". To do every row again, pass a new --key.`,
      );
    }
    await mark.write({ request: new Date().toISOString(), commits: [] });
  });
}

async function isAnyDone(store: SkillStore, scope: string, rows: Row[]): Promise<boolean> {
  for (const { key } of rows) {
    if (await holding(store, scope, key, async ({ record }) => record?.result)) return true;
  }
  return false;
}
