// A store may hang, and no run hangs with it.
import { PreactError } from "../errors.js";
import { stored } from "../library.js";
import { until, within } from "../time.js";

/** How long a stopped run has left to write down what it did. */
const GRACE_MS = 1000;

export class Patience {
  readonly #callMs: number;
  readonly #spent = new AbortController();
  readonly #signal: AbortSignal;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(callMs: number, signal: AbortSignal = new AbortController().signal) {
    this.#callMs = callMs;
    this.#signal = signal;
    if (signal.aborted) this.#startGrace();
    else signal.addEventListener("abort", this.#startGrace, { once: true });
  }

  /** Waits for work of any length, but not for long after the run is stopped. */
  wait<T>(work: Promise<T>): Promise<T> {
    return until(this.#spent.signal, work);
  }

  /** Waits for one call to the store. */
  call<T>(work: Promise<T>): Promise<T> {
    const late = (): PreactError =>
      new PreactError("store_failed", `The store did not answer in ${this.#callMs} ms. Check it, then run again.`);
    work.catch(() => {});
    return within(this.#callMs, this.#spent.signal, late, () => stored(work));
  }

  end(): void {
    this.#signal.removeEventListener("abort", this.#startGrace);
    clearTimeout(this.#timer);
  }

  readonly #startGrace = (): void => {
    this.#timer = setTimeout(() => this.#spent.abort(this.#signal.reason), GRACE_MS);
  };
}
