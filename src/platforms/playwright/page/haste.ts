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
  #hasSentMessage = false;
  #firing?: Timer;

  constructor() {
    for (const type of ["pointerdown", "keydown", "input"]) {
      addEventListener(type, this.#onInput, true);
    }
  }

  /** `isDirect`: no request lies between the last input and this. */
  noteTimer(timer: Timer, isDirect: boolean): void {
    const parent = this.#firing;
    const isRest = parent !== undefined && parent.callback === timer.callback && timer.ms <= parent.ms;
    if (isRest && this.#idle.get(parent) === "plain") this.#idle.set(timer, "checksClock");
    else if (isDirect && timer.ms >= MIN_MS && timer.setAt - this.#typedAt < SLACK_MS) this.#idle.set(timer, "plain");
  }

  /** A socket's or a worker's answer cannot be waited for, and a timer may be its time limit. */
  noteMessage(): void {
    this.#hasSentMessage = true;
  }

  /** Takes short animations to their end, and with them the timers of the same length, which tidy up after them. */
  endAnimations(timers: Timer[]): void {
    for (const animation of document.getAnimations()) {
      const ms = Number(animation.effect?.getComputedTiming().endTime);
      if (animation.playState !== "running" || !(ms <= MAX_ANIMATION_MS) || animation.playbackRate !== 1) continue;
      const twins = timers.filter((timer) => timer.ms >= Math.max(ms, MIN_MS) && timer.ms - ms < SLACK_MS);
      for (const timer of twins) this.#idle.set(timer, "plain");
      animation.finish();
    }
  }

  /** Fires the timer that is due first, if it is only idling. */
  fireNext(timers: Timer[]): void {
    const [next] = timers.toSorted((a, b) => a.setAt + a.ms - (b.setAt + b.ms));
    if (!next || !this.#idle.has(next) || this.#hasSentMessage) return;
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
    this.#hasSentMessage = false;
  };
}
