import type { Catalogue } from "../core/store.js";

export const EMPTY: Catalogue = { skills: [], problems: [] };

/** One scope's skills as a log of changes, so that a new catalogue costs what changed and not what there is. */
export class Ledger {
  readonly #log: [id: string, content: Catalogue][] = [];
  readonly #contents = new Map<string, Catalogue>();
  readonly #troubled = new Set<string>();
  /** How much of the log each catalogue holds. */
  readonly #lengths = new WeakMap<Catalogue, number>();
  #latest?: Catalogue;

  get(id: string): Catalogue {
    return this.#contents.get(id) ?? EMPTY;
  }

  /** Replaces all that is known of one skill. */
  set(id: string, content: Catalogue): void {
    if (content === this.get(id)) return;
    this.#log.push([id, content]);
    this.#contents.set(id, content);
    if (content.problems.length > 0) this.#troubled.add(id);
    else this.#troubled.delete(id);
    this.#latest = undefined;
  }

  catalogue(): Catalogue {
    this.#latest ??= this.#snapshot();
    return this.#latest;
  }

  #snapshot(): Catalogue {
    const { length } = this.#log;
    const since = (start: number): Map<string, Catalogue["skills"]> =>
      new Map(this.#log.slice(start, length).map(([id, { skills }]) => [id, skills]));
    let skills: Catalogue["skills"] | undefined;
    const catalogue: Catalogue = {
      // In the order of their ids, so that every process sees the same list.
      get skills(): Catalogue["skills"] {
        skills ??= [...since(0)].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, versions]) => versions);
        return skills;
      },
      problems: [...this.#troubled].sort().flatMap((id) => this.get(id).problems),
    };
    const changesSince: Catalogue["changesSince"] = (earlier) => {
      const start = this.#lengths.get(earlier);
      return start === undefined || start > length ? undefined : since(start);
    };
    this.#lengths.set(catalogue, length);
    // Not enumerable: a store that wraps this one and filters its skills must not pass these changes on.
    return Object.defineProperty(catalogue, "changesSince", { value: changesSince });
  }
}
