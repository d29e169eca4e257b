import { setTimeout as sleep } from "node:timers/promises";
import { PreactError } from "../../../core/errors.js";
import type { Claim, SkillStore } from "../../../index.js";

const BUSY_TRIES = 50;
const BUSY_MS = 100;

/** Uses a key of the store, once any other command has let go of it. */
export async function holding<T>(
  store: SkillStore,
  scope: string,
  key: string,
  use: (claim: Claim) => Promise<T>,
): Promise<T> {
  for (let tries = 0; tries < BUSY_TRIES; tries++) {
    const claim = await store.claim(scope, key);
    if (claim) return use(claim).finally(() => claim.release());
    await sleep(BUSY_MS);
  }
  throw new PreactError("key_busy", "No row was run. Another command is at work on this batch. Wait for it to end.");
}
