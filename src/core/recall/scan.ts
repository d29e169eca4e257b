import type { VectorIndex } from "../store.js";

/** The exact index: it compares a query with every vector. */
export class Scan implements VectorIndex {
  readonly vectors = new Map<string, Float32Array>();

  async keys(): Promise<Iterable<string>> {
    return this.vectors.keys();
  }

  async add(entries: readonly { key: string; vector: ArrayLike<number> }[]): Promise<void> {
    for (const { key, vector } of entries) if (!this.vectors.has(key)) this.vectors.set(key, Float32Array.from(vector));
  }

  async nearest(query: readonly number[], count: number): Promise<string[]> {
    const scored = Array.from(this.vectors, ([key, vector]) => {
      let score = 0;
      for (let at = 0; at < vector.length; at++) score += (vector[at] as number) * (query[at] as number);
      return { key, score };
    });
    return scored
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ key }) => key);
  }
}
