// A run's key: the same one never commits twice.
import { appOf } from "../apps.js";
import { digest } from "../digest.js";
import { PreactError } from "../errors.js";
import { plainValues } from "../secret.js";
import type { Claim, KeyRecord } from "../store.js";
import { fill } from "../template.js";
import { Patience } from "./patience.js";
import type { Run, Settings } from "./run.js";

type Place = Pick<Settings, "store" | "scope">;

/** Gives nothing while another run holds the key. Neither this nor the claim's own calls outlast `patience`. */
export async function tryClaim({ store, scope }: Place, key: string, patience: Patience): Promise<Claim | undefined> {
  const asked = (async () => store.claim(scope, key))();
  const claim = await patience.call(asked).catch((error) => {
    asked.then((late) => late?.release()).catch(() => {});
    throw error;
  });
  if (!claim) return undefined;

  // A write that was given up on may still land, and must not do so after a later one or under the next holder.
  let last: Promise<unknown> = Promise.resolve();
  const inOrder = (work: () => Promise<void>): Promise<void> => {
    const next = last.then(work, work);
    last = next;
    return patience.call(next);
  };
  return {
    record: claim.record,
    write: (record) => inOrder(() => claim.write(record)),
    release: () => inOrder(() => claim.release()),
  };
}

export async function claimKey(place: Place, key: string, patience: Patience): Promise<Claim> {
  const claim = await tryClaim(place, key, patience);
  if (claim) return claim;
  throw new PreactError(
    "key_busy",
    `A live run holds the key "${key}". Wait for it to end, then run again for its result.`,
  );
}

/** Tells the same request from another. Secrets are left out, since they may be renewed between tries. */
export function requestOf({ goal, options: { params = {}, start } }: Run): string {
  const values = plainValues(params);
  const task = digest({ goal: fill(goal, values), values });
  return start === undefined ? task : `${task}@${digest({ app: appOf(start) })}`;
}

/** Work done on staging is not done in production. A run with no `start` may be in either. */
export function isSameRequest(run: Run, { request }: KeyRecord): boolean {
  const own = requestOf(run);
  return own === request || own.startsWith(`${request}@`) || request.startsWith(`${own}@`);
}

export function checkSameRequest(run: Run, record: KeyRecord | undefined): void {
  if (record && !isSameRequest(run, record)) {
    throw new PreactError(
      "key_conflict",
      `The key "${run.options.key}" was used for another goal, other values or another app. Use a new key.`,
    );
  }
}

/** Records a person's finding on a run whose fate was unknown. */
export async function settleKey(settings: Settings, key: string, fate: "done" | "not-done"): Promise<void> {
  const claim = await claimKey(settings, key, new Patience(settings.timeouts.callMs));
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
    await claim.write(fate === "done" ? { ...record, result } : { request: record.request, commits: [] });
  } finally {
    await claim.release();
  }
}
