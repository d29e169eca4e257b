// Whether the app is still doing something because of the run.
import type { Probe } from "../../../core/locate/watch.js";
import { Haste } from "./haste.js";
import { Ledger, type Work } from "./ledger.js";
import { Requests } from "./requests.js";
import { trackFrames, trackMessages, trackTimers } from "./timers.js";

/** A request that takes longer than this may be a long poll, and no longer holds up the step. */
const REQUEST_MS: Record<Probe["calm"], number> = { requests: 1000, typing: 5000, all: 10_000 };
/** A navigation's request takes a moment to reach Node, which waits for the rest of it. */
const LEAVING_MS = 100;
/** An app may take this long to draw a write's answer, which may take back what it showed in hope. */
const DRAWING_MS = 50;

export class Activity {
  readonly #ledger: Ledger;
  readonly #requests: Requests;
  readonly #haste = new Haste();
  /** The latest event of each type that leads to another document, unless the app goes on to cancel it. */
  readonly #departures = new Map<string, { event: Event; at: number }>();

  constructor(onChange: () => void) {
    this.#ledger = new Ledger(onChange);
    this.#requests = new Requests(this.#ledger);
    trackTimers(this.#ledger, this.#haste);
    trackFrames(this.#ledger);
    trackMessages(this.#ledger, this.#haste);
    const leave = (event: Event): unknown => this.#departures.set(event.type, { event, at: performance.now() });
    addEventListener("submit", (event) => (event.target as Element).matches("[method=dialog i]") || leave(event));
    const navigation: EventTarget | undefined = Reflect.get(globalThis, "navigation");
    navigation?.addEventListener("navigate", (event) => Reflect.get(event, "destination").sameDocument || leave(event));
    document.addEventListener("DOMContentLoaded", onChange);
  }

  isPending(calm: Probe["calm"]): boolean {
    const now = performance.now();
    const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    // Deferred and module scripts, which attach the handlers, have not run until DOMContentLoaded.
    const isLoading =
      document.readyState === "loading" ||
      (document.readyState !== "complete" && load?.domContentLoadedEventStart === 0);
    const isLeaving = this.#departures
      .values()
      .some(({ event, at }) => !event.defaultPrevented && now - at < LEAVING_MS);
    if (isLoading || isLeaving) return true;
    return this.#ledger.work.values().some(({ kind, startedAt, isTyping, isWrite, timer }) => {
      if (kind === "request") return now - startedAt < REQUEST_MS[calm];
      // A hidden page draws no frames.
      if (kind === "turn") return isWrite && now - startedAt < 2 * DRAWING_MS;
      if (isWrite && timer && timer.ms <= DRAWING_MS) return true;
      return kind !== "slow-timer" && (calm === "all" || (calm === "typing" && isTyping));
    });
  }

  isBusy(): boolean {
    const now = performance.now();
    const isRecent = ({ kind, startedAt }: Work): boolean => kind !== "turn" && now - startedAt < REQUEST_MS.all;
    return document.readyState !== "complete" || [...this.#ledger.work, ...this.#ledger.firsts].some(isRecent);
  }

  /** Cuts short what is only there for a person. An animation may take a notice away, so it needs `hasLooked`. */
  hurry(hasLooked: boolean): void {
    const work = [...this.#ledger.work];
    const isAtWork = work.some(({ kind }) => kind !== "timer" && kind !== "slow-timer");
    if (document.readyState === "loading" || isAtWork) return;
    const timers = work.flatMap(({ timer }) => timer ?? []);
    if (hasLooked) this.#haste.endAnimations(timers);
    this.#haste.fireNext(timers);
  }

  takeBackground(): string[] {
    return this.#requests.takeBackground();
  }
}
