// Two of an app's delays are there only for a person: the pause for more typing, and an animation. A wait may end
// both early. Any other timer may be waiting for work that cannot be seen, so it takes its time, and holds up later ones.

export interface Timer {
  callback: unknown;
  ms: number;
  setAt: number;
  /** Runs it now, in place of later. */
  fire(): void;
}

/** A shorter timer is not worth it, and more likely lets the app's own work go first. */
const MIN_MS = 50;
/** A framework may start a debounce some frames after the typing, and give an animation some frames to spare. */
const SLACK_MS = 100;
/** A longer animation may be a notice's whole stay. */
const MAX_ANIMATION_MS = 1000;

export class Haste {
  /** The timers that may fire early. One that "checksClock" was fired early before, and asked for the rest of its time. */
  readonly #idle = new WeakMap<Timer, "plain" | "checksClock">();
  #typedAt = Number.NEGATIVE_INFINITY;
  /** The latest input has started work that cannot be seen. */
  #hasUnseenWork = false;
  /** A timer that was set by then may be the time limit of such work. */
  #unseenUntil = Number.NEGATIVE_INFINITY;
  #firing?: Timer;

  constructor() {
    for (const type of ["pointerdown", "keydown", "input"]) {
      addEventListener(type, this.#onInput, true);
    }
  }

  get hasJustTyped(): boolean {
    return performance.now() - this.#typedAt < SLACK_MS;
  }

  /** `isDirect`: no request lies between the last input and this. */
  noteTimer(timer: Timer, isDirect: boolean): void {
    const parent = this.#firing;
    const isRest = parent !== undefined && parent.callback === timer.callback && timer.ms <= parent.ms;
    if (isRest && this.#idle.get(parent) === "plain") this.#idle.set(timer, "checksClock");
    else if (isDirect && timer.ms >= MIN_MS && this.hasJustTyped) this.#idle.set(timer, "plain");
  }

  /** The answer of a socket, a worker or the browser's database cannot be waited for. */
  noteUnseenWork(): void {
    this.#hasUnseenWork = true;
  }

  /** Takes short animations to their end, and with them the timers of the same length, which tidy up after them. */
  endAnimations(timers: Timer[]): void {
    if (this.#hasUnseenWork) return;
    for (const animation of document.getAnimations()) {
      const ms = Number(animation.effect?.getComputedTiming().endTime);
      if (animation.playState !== "running" || !(ms <= MAX_ANIMATION_MS) || animation.playbackRate !== 1) continue;
      const twins = timers.filter((timer) => timer.ms >= Math.max(ms, MIN_MS) && timer.ms - ms < SLACK_MS);
      const endsAt = performance.now() + ms - Number(animation.currentTime);
      if (timers.some((timer) => dueAt(timer) < endsAt && !twins.includes(timer))) continue;
      for (const timer of twins) this.#idle.set(timer, "plain");
      animation.finish();
    }
  }

  /** Fires the timer that is due first, if it is only idling. */
  fireNext(timers: Timer[]): void {
    const [next] = timers.toSorted((a, b) => dueAt(a) - dueAt(b));
    if (!next || !this.#idle.has(next) || this.#hasUnseenWork || next.setAt <= this.#unseenUntil) return;
    const { now } = Date;
    // Only the debounce's own look at the clock sees the later time. What it goes on to call sees the true one.
    if (this.#idle.get(next) === "checksClock") {
      Date.now = (): number => {
        Date.now = now;
        return now() + next.ms + 1;
      };
    }
    this.#firing = next;
    try {
      next.fire();
    } catch (error) {
      reportError(error);
    } finally {
      this.#firing = undefined;
      Date.now = now;
    }
  }

  readonly #onInput = (event: Event): void => {
    this.#typedAt = "inputType" in event ? performance.now() : Number.NEGATIVE_INFINITY;
    if (this.#hasUnseenWork) this.#unseenUntil = performance.now();
    this.#hasUnseenWork = false;
  };
}

function dueAt({ setAt, ms }: Timer): number {
  return setAt + ms;
}
