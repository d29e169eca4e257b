// A commit is written down before it is sent, so that nothing sends it twice.
import { digest } from "../digest.js";
import type { Write } from "../executor.js";
import type { Commit, Fate } from "../store.js";

export interface Entry extends Commit {
  /** Equal for the same control, record and values. */
  fingerprint?: string;
  by: "replay" | "doer";
  /** It sent no write, so only the screen suggests that it was a commit. */
  isGuess?: boolean;
  /** It may have gone through a socket, so a later write does not show the guess to be wrong. */
  usedSocket?: boolean;
  /** Its effect has shown in a way that makes a second press a second thing, as on a stepper. */
  mayRepeat?: boolean;
  writes?: readonly Write[];
}

/** The fingerprint of a tool call. */
export function toolPrint({ name, args = {} }: { name: string; args?: Record<string, string> }): string {
  return digest({ name, args });
}

export class Journal {
  #entries: Entry[] = [];
  readonly #save: (commits: Commit[]) => Promise<void>;
  readonly #announce: (commit: Commit) => void;

  /** `save` makes the journal durable. If it throws, the commit is not sent. */
  constructor(save: (commits: Commit[]) => Promise<void>, announce: (commit: Commit) => void) {
    this.#save = save;
    this.#announce = announce;
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get commits(): Commit[] {
    return this.#entries.map(({ intent, fate }) => ({ intent, fate }));
  }

  has(fate: Fate): boolean {
    return this.#entries.some((entry) => entry.fate === fate);
  }

  /** The earlier commit that this one would repeat. A skill's own steps are each meant, however alike they are. */
  repeated(fingerprint: string | undefined, by: Entry["by"]): Entry | undefined {
    return this.#entries.find((entry) => {
      if (fingerprint === undefined || entry.fingerprint !== fingerprint || entry.fate === "refused") return false;
      return entry.by !== by || (by === "doer" && !entry.mayRepeat);
    });
  }

  async open(commit: Omit<Entry, "fate">): Promise<Entry> {
    const entry: Entry = { ...commit, fate: "unknown" };
    await this.#save([...this.commits, { intent: entry.intent, fate: entry.fate }]);
    this.#entries.push(entry);
    return entry;
  }

  async close(entry: Entry, outcome: Partial<Entry> & { fate: Fate }): Promise<void> {
    Object.assign(entry, outcome);
    this.#announce({ intent: entry.intent, fate: entry.fate });
    await this.#update();
  }

  /** Strikes out entries that turned out to be no commit, or that a reset has undone. */
  async withdraw(isVoid: (entry: Entry) => boolean): Promise<void> {
    if (!this.#entries.some(isVoid)) return;
    this.#entries = this.#entries.filter((entry) => !isVoid(entry));
    await this.#update();
  }

  /** A later commit has shown its effect, so the presses before it that showed none have done their part. */
  async acceptGuesses(): Promise<void> {
    const open = this.#entries.filter(({ isGuess, fate }) => isGuess && fate === "unknown");
    for (const entry of open) await this.close(entry, { fate: "accepted" });
  }

  /** If this fails, what was saved before is only more cautious. So the run goes on, as far as its next commit. */
  async #update(): Promise<void> {
    await this.#save(this.commits).catch(() => {});
  }
}
