// Input that comes late, or not at all.
import { setTimeout as sleep } from "node:timers/promises";
import { seedOf } from "../statistics/random.js";
import type { Disturbance } from "./disturb.js";

export function delay(seed: number, chance: number, ms: number): Disturbance {
  return {
    async act({ number, send, signal }): Promise<void> {
      if (strikes(chance, number, ["delay", seed])) await sleep(ms, undefined, { signal });
      await send();
    },
  };
}

export function drop(seed: number, chance: number): Disturbance {
  return {
    async act({ number, send }): Promise<void> {
      if (!strikes(chance, number, ["drop", seed])) await send();
    },
  };
}

/** Each action has a draw of its own, so that the first few are as likely to be struck as any. */
function strikes(chance: number, number: number, key: unknown[]): boolean {
  return number > 0 && seedOf([...key, number]) / 2 ** 32 < chance;
}
