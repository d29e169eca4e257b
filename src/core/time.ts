import type { PreactError } from "./errors.js";

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return until(signal, elapsed).finally(() => clearTimeout(timer));
}

/** Settles as the work does, or rejects with the signal's reason as soon as that fires. */
export function until<T>(signal: AbortSignal, work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Runs work that may hang. Its signal fires with `outer`, or with `late()` after `ms`. */
export async function within<T>(
  ms: number,
  outer: AbortSignal,
  late: () => PreactError,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(late()), ms);
  const unlink = link(outer, controller);
  try {
    return await until(controller.signal, work(controller.signal));
  } finally {
    clearTimeout(timer);
    unlink();
  }
}

/** Passes an abort on, until the returned function is called. `AbortSignal.any` leaks on long-lived signals. */
export function link(
  from: AbortSignal | undefined,
  to: AbortController,
  reason = (): unknown => from?.reason,
): () => void {
  const pass = (): void => to.abort(reason());
  if (from?.aborted) pass();
  from?.addEventListener("abort", pass, { once: true });
  return () => from?.removeEventListener("abort", pass);
}
