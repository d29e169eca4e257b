// A run's key: the same one never commits twice.
import { digest } from "../digest.js";
import { PreactError } from "../errors.js";
import { stored } from "../library.js";
import { plainValues } from "../secret.js";
import type { Claim, KeyRecord, SkillStore } from "../store.js";
import { fill } from "../template.js";
import type { Run } from "./run.js";

export async function claimKey(store: SkillStore, scope: string, key: string): Promise<Claim> {
  const claim = await stored(store.claim(scope, key));
  if (claim) return claim;
  throw new PreactError(
    "key_busy",
    `A live run holds the key "${key}". Wait for it to end, then run again for its result.`,
  );
}

/** Tells the same request from another. Secrets are left out, since they may be renewed between tries. */
export function requestOf({ goal, options: { params = {} } }: Run): string {
  const values = plainValues(params);
  return digest({ goal: fill(goal, values), values });
}

export function checkSameRequest(run: Run, record: KeyRecord | undefined): void {
  if (record && record.request !== requestOf(run)) {
    throw new PreactError(
      "key_conflict",
      `The key "${run.options.key}" was used for another goal or other values. Use a new key.`,
    );
  }
}

/** Records a person's finding on a run whose fate was unknown. */
export async function settleKey(
  store: SkillStore,
  scope: string,
  key: string,
  fate: "done" | "not-done",
): Promise<void> {
  const claim = await claimKey(store, scope, key);
  try {
    const { record } = claim;
    if (!record)
      throw new PreactError("unknown_key", `No run has used the key "${key}". Check the key and the agent's scope.`);
    if (record.result && fate === "not-done") {
      throw new PreactError(
        "key_conflict",
        `The run with the key "${key}" succeeded. To do the task again, use a new key.`,
      );
    }
    const result = record.result ?? { verified: false, mode: "replay", outputs: {} };
    await stored(claim.write(fate === "done" ? { ...record, result } : { request: record.request, commits: [] }));
  } finally {
    await stored(claim.release());
  }
}
