// Ctrl-C and SIGTERM. The first asks a command to stop, the second insists, and the third ends the process.

/** One Ctrl-C arrives twice under npx, which passes on the signal that the terminal has sent to both. */
const ECHO_MS = 300;

export class Interruptions implements Disposable {
  readonly first = new AbortController();
  readonly second = new AbortController();
  #lastAt = Number.NEGATIVE_INFINITY;

  constructor() {
    process.on("SIGINT", this.#receive).on("SIGTERM", this.#receive);
  }

  [Symbol.dispose](): void {
    process.off("SIGINT", this.#receive).off("SIGTERM", this.#receive);
  }

  readonly #receive = (signal: NodeJS.Signals): void => {
    if (performance.now() - this.#lastAt < ECHO_MS) return;
    this.#lastAt = performance.now();
    const next = [this.first, this.second].find((each) => !each.signal.aborted);
    if (next) next.abort(new Error("it was interrupted"));
    else {
      this[Symbol.dispose]();
      process.kill(process.pid, signal);
    }
  };
}
