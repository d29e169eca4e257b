// From a page's notes to the moments of a recording.
import type { Action } from "../../core/action.js";
import type { Moment } from "../../core/compiler.js";
import type { Write } from "../../core/executor.js";
import type { Screen } from "../../core/screen.js";
import { BOX_REFS, withBox } from "./box.js";
import type { Deed, NativeBox, Note } from "./protocol.js";

/** What the page has sent and fetched since the last cut. */
export interface Cut {
  writes: readonly Write[];
  download: Promise<string | undefined>;
}

interface Take extends Deed {
  before: Screen | Promise<Screen>;
  cuts: Cut[];
}

export class Tape {
  readonly #takes: Take[] = [];
  readonly #cut: (background: string[]) => Cut;
  #latest: Screen | Promise<Screen>;
  #box?: { box: NativeBox; screen: Screen };
  /** The page itself is going to another document. */
  #isFollowing = false;

  constructor(first: Screen, cut: (background: string[]) => Cut) {
    this.#latest = first;
    this.#cut = cut;
  }

  /** `whole` makes a whole screen of what one frame shows. */
  note(note: Note, whole: (screen: Screen) => Promise<Screen>): void {
    if (note.is === "deed") this.#add(note, whole(note.before), note.background);
    else if (note.is === "amendment") this.#amend(note.action, note.count);
    else if (note.is === "leaving") this.#latest = whole(note.screen);
    else if (note.is === "following") this.#isFollowing = true;
    else if (note.is === "box") this.#box = note;
    else if (note.is === "answer") this.#answer(note.accepts, note.text);
  }

  /** The page has a new document. Unless it went there itself, someone gave the address or went back. */
  arrive({ isBack, isLinked }: Extract<Note, { is: "arrival" }>, address: string): void {
    if (!this.#isFollowing && (isBack || !isLinked))
      this.#add({ action: isBack ? { type: "back" } : { type: "open", target: address } }, this.#latest);
    this.#isFollowing = false;
  }

  /** Ends the last take, and gives every write. */
  stop(): Write[] {
    this.#close([]);
    return this.#takes.flatMap(({ cuts }) => cuts.flatMap(({ writes }) => writes));
  }

  async moments(end: Screen | undefined): Promise<Moment[]> {
    const screens = await Promise.all(this.#takes.map(({ before }) => before));
    const moments = this.#takes.map(async ({ action, ref, cuts }, index): Promise<Moment> => {
      const before = screens[index] as Screen;
      const output =
        action.type === "click" ? (await Promise.all(cuts.map(({ download }) => download))).find(Boolean) : undefined;
      const writes = cuts.flatMap((cut) => cut.writes);
      return { action, ref, before, after: screens[index + 1] ?? end ?? before, writes, output };
    });
    // Most scripts begin by opening the page that the run has opened for them.
    const isRestart = ({ action, before }: Moment, index: number): boolean =>
      index === 0 && action.type === "open" && action.target === before.location;
    return (await Promise.all(moments)).filter((moment, index) => !isRestart(moment, index));
  }

  #add({ action, ref }: Deed, before: Take["before"], background: string[] = []): void {
    this.#close(background);
    this.#takes.push({ action, ref, before, cuts: [] });
    this.#latest = before;
  }

  #close(background: string[]): void {
    const cut = this.#cut(background);
    this.#takes.at(-1)?.cuts.push(cut);
  }

  #amend(action: Action, count: number): void {
    const takes = this.#takes.splice(-count);
    if (takes[0]) this.#takes.push({ ...takes[0], action, cuts: takes.flatMap(({ cuts }) => cuts) });
  }

  #answer(accepts: boolean, text: string | undefined): void {
    if (!this.#box) return;
    const { box, screen } = this.#box;
    const { field, ok, cancel } = BOX_REFS;
    if (text !== undefined && text !== box.text)
      this.#add({ action: { type: "fill", at: { ref: field }, text }, ref: field }, withBox(screen, box));
    const ref = accepts ? ok : cancel;
    this.#add({ action: { type: "click", at: { ref } }, ref }, withBox(screen, { ...box, text: text ?? box.text }));
  }
}
