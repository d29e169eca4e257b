import { digest } from "../../core/digest.js";

/** A 32-bit number that the key fixes on every machine. */
export function seedOf(key: unknown[]): number {
  return Number.parseInt(digest(key).slice(0, 8), 16);
}

/** Numbers in [0, 1) that the key fixes on every machine: a counter, scrambled by MurmurHash3's finalizer. */
export function seededRandom(key: unknown): () => number {
  let state = seedOf([key]);
  return (): number => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
