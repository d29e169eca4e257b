// One healer at a time for a skill, among all who share the store. The others wait, then use what it found.
import type { Library } from "../library.js";
import { sceneOf } from "../locate/watch.js";
import { usableVersions } from "../recall/versions.js";
import type { Script } from "../replay/script.js";
import type { Claim } from "../store.js";
import { sleep, until } from "../time.js";
import type { Attempt } from "./attempt.js";
import { tryClaim } from "./key.js";
import { Patience } from "./patience.js";
import type { Run } from "./run.js";

const POLL_MS = 100;
/** A healer may itself be waiting for a person. */
const LONGEST_WAIT_MS = 300_000;

export class HealTurn {
  /** The run has gone on with another's heal. Its verifier was not asked beforehand, so it proves nothing about that. */
  hasBorrowed = false;
  readonly #run: Run;
  readonly #library: Library;
  #held?: { claim: Claim; patience: Patience };

  constructor(run: Run, library: Library) {
    this.#run = run;
    this.#library = library;
  }

  /** Whether another run's heal fits the screen, in which case the script now follows it. If not, the turn is ours. */
  async borrow({ values }: Attempt, script: Script): Promise<boolean> {
    const run = this.#run;
    if (this.#held || !(await this.take(script))) return false;
    const { id, version } = script.stored.skill;
    const book = await until(run.signal, this.#library.phrasebook()).catch(() => undefined);
    const newer = book?.versions(id).filter(({ skill }) => skill.version > version) ?? [];
    if (newer.length === 0) return false;
    script.offer(usableVersions(newer, true));
    if (!script.switchVersion(sceneOf(await run.surface.observe(), values))) return false;
    this.hasBorrowed = true;
    run.notes.push("Another run had healed the skill meanwhile, so this one went on with that version.");
    await this.end();
    return true;
  }

  /** The turn only saves work, so a run that cannot get it goes on without. */
  async take({ stored }: Script): Promise<boolean> {
    const { settings, options, signal } = this.#run;
    // A heal that is not kept, or is kept as a draft, is of no use to anyone who waits.
    if (this.#held || !settings.learn || !options.verify) return this.#held !== undefined;
    const key = `preact-sdk:heal:${stored.skill.id}`;
    const patience = new Patience(settings.timeouts.callMs, signal);
    try {
      for (const startedAt = performance.now(); performance.now() - startedAt < LONGEST_WAIT_MS;) {
        const claim = await tryClaim(settings, key, patience);
        if (claim) {
          this.#held = { claim, patience };
          return true;
        }
        await sleep(POLL_MS, signal);
      }
    } catch {
      // An abort, or a store that has failed, is reported by whatever needs it next.
    }
    patience.end();
    return false;
  }

  async end(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    await held?.claim.release().catch(() => {});
    held?.patience.end();
  }
}
