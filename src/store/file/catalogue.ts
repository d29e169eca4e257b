import { sep } from "node:path";
import type { Catalogue } from "../../core/store.js";
import { EMPTY, Ledger } from "../ledger.js";
import { ChangeLog } from "./changes.js";
import { namesIn, stampOf } from "./disk.js";
import { type Folder, readFolder } from "./folder.js";
import type { ScopePaths } from "./layout.js";
import { isWorthSaving, readSnapshot, writeSnapshot } from "./snapshot.js";

/** Up to this many skills, every file is looked at on every call. */
const FEW_SKILLS = 12;
/** With more, a patrol looks at a tenth of them each tick, but at no more than `PATROL_SKILLS`. */
const PATROL_TICK_MS = 100;
const PATROL_SKILLS = 100;
/** A snapshot is left for the next process once it would lack this many skills, and this share of them. */
const UNSAVED_SKILLS = 200;
const UNSAVED_SHARE = 0.05;

/**
 * One scope's skills, kept in step with the disk. Stores log their writes, so those show at once, as do skill folders
 * that come and go. Editors and git log nothing, so their changes to a known skill have to be looked for.
 *
 * Reads are synchronous: a stat costs less than a trip to the thread pool, and no two refreshes can interleave.
 */
export class LiveCatalogue {
  readonly #paths: ScopePaths;
  readonly #folders = new Map<string, Folder>();
  readonly #ledger = new Ledger();
  readonly #log: ChangeLog;
  #isRead = false;
  #unsaved = 0;
  /** The folder has changed since its names were last read. */
  #hasUnlisted = false;
  #namesStamp?: string;
  #patrol?: NodeJS.Timeout;
  #route: string[] = [];

  constructor(paths: ScopePaths) {
    this.#paths = paths;
    this.#log = new ChangeLog(paths.changes);
  }

  current(): Catalogue {
    const logged = this.#log.read();
    if (this.#isRead) this.#catchUp(logged);
    else this.#readNames(readSnapshot(this.#paths.snapshot));
    this.#isRead = true;
    this.#saveIfDue();
    if (this.#folders.size > FEW_SKILLS) this.#patrol ??= LiveCatalogue.#startPatrol(new WeakRef(this));
    return this.#ledger.catalogue();
  }

  #saveIfDue(): void {
    if (this.#unsaved <= Math.max(UNSAVED_SKILLS, this.#folders.size * UNSAVED_SHARE)) return;
    this.#unsaved = 0;
    writeSnapshot(this.#paths.snapshot, this.#folders);
  }

  #catchUp(logged: string[] | undefined): void {
    const { size } = this.#folders;
    for (const name of logged && size > FEW_SKILLS ? logged : this.#folders.keys()) this.#refresh(name);
    const hasNews = logged === undefined || logged.length > 0;
    // Listing a large folder after each write would make learning slower as the library grows. The log explains the
    // change, and the patrol finds any other that came with it.
    const stamp = stampOf(this.#paths.skills, 0);
    if (logged && hasNews && size > PATROL_SKILLS && this.#namesStamp !== undefined) {
      this.#namesStamp = stamp;
      this.#hasUnlisted = true;
    } else if (hasNews || stamp !== this.#namesStamp) this.#readNames();
  }

  #readNames(known?: ReadonlyMap<string, Folder>): void {
    const stamp = stampOf(this.#paths.skills);
    const names = new Set(namesIn(this.#paths.skills));
    for (const name of this.#folders.keys()) {
      if (names.has(name)) continue;
      this.#folders.delete(name);
      this.#ledger.set(name, EMPTY);
    }
    for (const name of names) if (!this.#folders.has(name)) this.#refresh(name, known?.get(name));
    this.#hasUnlisted = false;
    this.#namesStamp = stamp;
  }

  #refresh(name: string, before: Folder | undefined = this.#folders.get(name)): void {
    const folder = readFolder(this.#paths.skills + sep + name, before);
    if (folder !== before && isWorthSaving(folder)) this.#unsaved++;
    this.#folders.set(name, folder);
    this.#ledger.set(name, folder.content);
  }

  #patrolOnce(): void {
    if (this.#route.length === 0) this.#route = [...this.#folders.keys()];
    const count = Math.min(PATROL_SKILLS, Math.ceil(this.#folders.size / 10));
    for (const name of this.#route.splice(-count)) if (this.#folders.has(name)) this.#refresh(name);
    if (this.#route.length === 0 && this.#hasUnlisted) this.#namesStamp = undefined;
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
