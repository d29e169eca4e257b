// Entering in the ledger what the app puts off: to a timer, a frame or another task.
import type { Haste } from "./haste.js";
import { BACKGROUND, type Ledger, type Work } from "./ledger.js";
import { inNextTask, intercept, nativeClearTimeout } from "./natives.js";

/** A longer timer is not waited out, though the screen does not count as quiet until the longest has fired. */
const TIMER_MS = { awaited: 1000, longest: 5000 };

export function trackTimers(ledger: Ledger, haste: Haste): void {
  const timers = new Map<unknown, Work>();
  intercept(globalThis, "setTimeout", (call, [callback, ms = 0, ...rest]) => {
    if (typeof callback !== "function") return call(callback, ms, ...rest);
    const isAwaited = Number(ms) <= TIMER_MS.awaited;
    const work = ledger.begin(
      isAwaited ? "timer" : "slow-timer",
      Number(ms) > TIMER_MS.longest ? BACKGROUND : ledger.cause,
    );
    const run = (): void => {
      timers.delete(id);
      work.timer = undefined;
      ledger.finish(work, isAwaited ? work : BACKGROUND);
      callback.apply(globalThis, rest);
    };
    const id = call(run, ms) as number;
    if (isAwaited) {
      const fire = (): void => {
        nativeClearTimeout(id);
        run();
      };
      work.timer = { callback, ms: Number(ms), setAt: work.startedAt, fire };
      haste.noteTimer(work.timer, !work.isAnswer);
    }
    timers.set(id, work);
    return id;
  });
  intercept(globalThis, "setInterval", (call, [callback, ms = 0, ...rest]) => {
    if (typeof callback !== "function") return call(callback, ms, ...rest);
    // RxJS sets all its timers in this way, so the first tick after typing may be a debounce.
    let first = haste.hasJustTyped && Number(ms) <= TIMER_MS.awaited ? ledger.begin("first-tick") : undefined;
    const tick = (...args: unknown[]): void => {
      timers.delete(id);
      ledger.finish(first);
      first = undefined;
      callback.apply(globalThis, args);
    };
    const id = call(tick, ms, ...rest);
    if (first) timers.set(id, first);
    return id;
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    intercept(globalThis, name, (call, [id]) => {
      ledger.drop(timers.get(id));
      timers.delete(id);
      return call(id);
    });
  }
}

export function trackFrames(ledger: Ledger): void {
  const frames = new Map<unknown, Work>();
  const end = (id: unknown): void => {
    ledger.drop(frames.get(id));
    frames.delete(id);
  };
  intercept(globalThis, "requestAnimationFrame", (call, [callback]) => {
    if (typeof callback !== "function") return call(callback);
    const id = call((time: number) => {
      try {
        callback(time);
      } finally {
        end(id);
      }
    });
    frames.set(id, ledger.begin("turn"));
    return id;
  });
  intercept(globalThis, "cancelAnimationFrame", (call, [id]) => {
    end(id);
    return call(id);
  });
}

export function trackMessages(ledger: Ledger, haste: Haste): void {
  const note: Parameters<typeof intercept>[2] = (call, args) => {
    haste.noteUnseenWork();
    return call(...args);
  };
  intercept(WebSocket.prototype, "send", note);
  intercept(Worker.prototype, "postMessage", note);
  intercept(IDBFactory.prototype, "open", note);
  intercept(IDBDatabase.prototype, "transaction", note);
  intercept(MessagePort.prototype, "postMessage", (call, args, port) => {
    if (args[0]) return note(call, args, port);
    // An empty message is how a scheduler, such as React's, asks for another task.
    call(...args);
    const work = ledger.begin("turn");
    return inNextTask(() => ledger.drop(work));
  });
}
