// The app's unfinished work, and what caused each piece: the run's input, the page's load, or the app's own clock.
// Browsers have no async context, so a callback's cause is kept for the microtasks that follow it.
import type { Timer } from "./haste.js";

export interface Cause {
  /** How many requests and timers lie between this and the input. */
  depth: number;
  isTyping: boolean;
  /** A request lies between this and the input. */
  isAnswer?: boolean;
  /** One of those requests may have been a write. */
  isWrite?: boolean;
}

export interface Work extends Cause {
  /** A turn is what the app has put off only briefly: to a frame, or to another task. */
  kind: "request" | "timer" | "slow-timer" | "first-tick" | "turn";
  startedAt: number;
  timer?: Timer;
}

/** Past this depth, work is the app's own loop, such as polling. */
export const MAX_DEPTH = 6;
export const BACKGROUND: Cause = { depth: MAX_DEPTH + 1, isTyping: false };
const MICROTASKS = 24;

export class Ledger {
  /** What the run caused. */
  readonly work = new Set<Work>();
  /** The requests that are the first of their kind. However deep they lie, they are loading and not polling. */
  readonly firsts = new Set<Work>();
  /** Of the code that is running now. */
  cause?: Cause;
  readonly #onChange: () => void;
  #isTyping = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    for (const type of ["pointerdown", "keydown", "input"]) {
      addEventListener(type, () => (this.#isTyping = type !== "pointerdown"), true);
    }
  }

  begin(kind: Work["kind"], parent: Cause | undefined = this.cause): Work {
    const { depth, isTyping, isAnswer, isWrite }: Cause = parent ?? { depth: 0, isTyping: this.#isTyping };
    const startedAt = performance.now();
    const work = { kind, depth: depth + 1, isTyping, isAnswer: isAnswer || kind === "request", isWrite, startedAt };
    if (work.depth <= MAX_DEPTH) this.work.add(work);
    return work;
  }

  /** Lets the work's continuations run as its effects, and only then counts it as over. */
  finish(work: Work | undefined, cause: Cause = work ?? BACKGROUND): void {
    this.cause = cause;
    const hop = (left: number): void => {
      if (left > 0) {
        queueMicrotask(() => hop(left - 1));
        return;
      }
      if (this.cause === cause) this.cause = undefined;
      if (work) this.firsts.delete(work);
      if (work && this.work.delete(work)) this.#onChange();
    };
    hop(MICROTASKS);
  }

  /** Ends work that has no effects of its own to follow. */
  drop(work: Work | undefined): void {
    if (!work || !this.work.delete(work)) return;
    // An app that draws all the time would otherwise be looked at with every frame.
    if (work.kind !== "turn" || work.isWrite || !this.work.values().some(({ kind }) => kind === "turn"))
      this.#onChange();
  }
}
