import { readFileSync } from "node:fs";
import { sep } from "node:path";
import type { Catalogue } from "../../core/store.js";
import { namesIn, stampOf, unlessMissing } from "./disk.js";
import { EMPTY, type Folder, readFolder } from "./folder.js";
import type { ScopePaths } from "./layout.js";

/** Up to this many skills, every file is looked at on every call. */
const FEW_SKILLS = 12;
/** With more, a patrol looks at a tenth of them each tick, but at no more than `PATROL_SKILLS`. */
const PATROL_TICK_MS = 100;
const PATROL_SKILLS = 100;

/**
 * One scope's skills, kept in step with the disk. Stores log their writes, so those show at once, as do skill folders
 * that come and go. Editors and git log nothing, so their changes to a known skill have to be looked for.
 *
 * Reads are synchronous: a stat costs less than a trip to the thread pool, and no two refreshes can interleave.
 */
export class LiveCatalogue {
  readonly #paths: ScopePaths;
  readonly #folders = new Map<string, Folder>();
  #catalogue?: Catalogue;
  #namesStamp?: string;
  #logStamp?: string;
  #log = "";
  #patrol?: NodeJS.Timeout;
  #route: string[] = [];

  constructor(paths: ScopePaths) {
    this.#paths = paths;
  }

  current(): Catalogue {
    const logged = this.#readLog();
    const suspects = this.#folders.size <= FEW_SKILLS ? [...this.#folders.keys()] : logged;
    for (const name of suspects) this.#refresh(name);
    this.#readNames(logged.some((name) => !this.#folders.has(name)));
    if (this.#folders.size > FEW_SKILLS) this.#patrol ??= LiveCatalogue.#startPatrol(new WeakRef(this));
    this.#catalogue ??= this.#gather();
    return this.#catalogue;
  }

  /** The skills that stores have written to since the last call. */
  #readLog(): string[] {
    const stamp = stampOf(this.#paths.changes);
    if (stamp !== undefined && stamp === this.#logStamp) return [];
    const text = unlessMissing(() => readFileSync(this.#paths.changes, "utf8")) ?? "";
    const known = this.#log;
    this.#log = text.slice(0, text.lastIndexOf("\n") + 1);
    this.#logStamp = stamp;
    // If the log was deleted or cut, anything may have happened.
    if (!text.startsWith(known)) return [...this.#folders.keys()];
    return [...new Set(this.#log.slice(known.length).split("\n").slice(0, -1))];
  }

  #readNames(expectNew: boolean): void {
    const stamp = stampOf(this.#paths.skills);
    if (!expectNew && stamp !== undefined && stamp === this.#namesStamp) return;
    const names = new Set(namesIn(this.#paths.skills));
    for (const [name, { content }] of this.#folders) {
      if (names.has(name)) continue;
      this.#folders.delete(name);
      if (content !== EMPTY) this.#catalogue = undefined;
    }
    for (const name of names) {
      if (this.#folders.has(name)) continue;
      this.#folders.set(name, { content: EMPTY });
      this.#refresh(name);
    }
    this.#namesStamp = stamp;
  }

  #refresh(name: string): void {
    const before = this.#folders.get(name);
    if (!before) return;
    const folder = readFolder(this.#paths.skills + sep + name, before);
    this.#folders.set(name, folder);
    if (folder.content !== before.content) this.#catalogue = undefined;
  }

  /** In the order of their names, so that every process sees the same list. */
  #gather(): Catalogue {
    const contents = [...this.#folders].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { content }]) => content);
    return { skills: contents.flatMap(({ skills }) => skills), problems: contents.flatMap(({ problems }) => problems) };
  }

  #patrolOnce(): void {
    if (this.#route.length === 0) this.#route = [...this.#folders.keys()];
    const count = Math.min(PATROL_SKILLS, Math.ceil(this.#folders.size / 10));
    for (const name of this.#route.splice(-count)) this.#refresh(name);
  }

  /** A store has no `close`, so the timer keeps neither the process nor the catalogue alive. */
  static #startPatrol(reference: WeakRef<LiveCatalogue>): NodeJS.Timeout {
    const timer = setInterval(() => {
      const catalogue = reference.deref();
      if (catalogue) catalogue.#patrolOnce();
      else clearInterval(timer);
    }, PATROL_TICK_MS);
    return timer.unref();
  }
}
