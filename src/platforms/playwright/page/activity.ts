// What the app is still doing because of the run: the requests and timers that its input, or the page's load, started.
// Browsers have no async context, so a callback's cause is kept for the microtasks that follow it.
import type { Probe } from "../../../core/locate/watch.js";
import { Haste, type Timer } from "./haste.js";

interface Cause {
  /** How many requests and timers lie between this and the input. */
  depth: number;
  isTyping: boolean;
  /** A request lies between this and the input. */
  isAnswer?: boolean;
  /** One of those requests may have been a write. */
  isWrite?: boolean;
}

interface Work extends Cause {
  /** A turn is what the app has put off only briefly: to a frame, or to another task. */
  kind: "request" | "timer" | "slow-timer" | "first-tick" | "turn";
  startedAt: number;
  timer?: Timer;
}

/** Past this depth, work is the app's own loop, such as polling. */
const MAX_DEPTH = 6;
const BACKGROUND: Cause = { depth: MAX_DEPTH + 1, isTyping: false };
/** A longer timer is not waited out, though the screen does not count as quiet until the longest has fired. */
const TIMER_MS = { awaited: 1000, longest: 5000 };
/** A request that takes longer than this may be a long poll, and no longer holds up the step. */
const REQUEST_MS: Record<Probe["calm"], number> = { requests: 1000, typing: 5000, all: 10_000 };
/** A navigation's request takes a moment to reach Node, which waits for the rest of it. */
const LEAVING_MS = 100;
/** An app may take this long to draw a write's answer, which may take back what it showed in hope. */
const DRAWING_MS = 50;
const MICROTASKS = 24;
const MAX_BACKGROUND_NOTES = 200;
const MAX_KINDS = 500;

export const nativeSetTimeout = setTimeout.bind(globalThis);
export const nativeClearTimeout = clearTimeout.bind(globalThis);
export const nativeRequestFrame = requestAnimationFrame.bind(globalThis);
const { postMessage: nativePost } = MessagePort.prototype;

export function inNextTask(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (): void => {
    port1.close();
    callback();
  };
  nativePost.call(port2, undefined);
}

export class Activity {
  readonly #work = new Set<Work>();
  /** The requests that are the first of their kind. However deep they lie, they are loading and not polling. */
  readonly #firsts = new Set<Work>();
  readonly #asked = new Set<string>();
  readonly #timers = new Map<unknown, Work>();
  readonly #haste = new Haste();
  readonly #onChange: () => void;
  #background: string[] = [];
  #cause?: Cause;
  #isTyping = false;
  /** The latest event of each type that leads to another document, unless the app goes on to cancel it. */
  readonly #departures = new Map<string, { event: Event; at: number }>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#trackTimers();
    this.#trackFrames();
    this.#trackFetch();
    this.#trackXhr();
    this.#trackMessages();
    for (const type of ["pointerdown", "keydown", "input"]) {
      addEventListener(type, () => (this.#isTyping = type !== "pointerdown"), true);
    }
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
    return this.#work.values().some(({ kind, startedAt, isTyping, isWrite, timer }) => {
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
    return document.readyState !== "complete" || [...this.#work, ...this.#firsts].some(isRecent);
  }

  /** Cuts short what is only there for a person. An animation may take a notice away, so it needs `hasLooked`. */
  hurry(hasLooked: boolean): void {
    const work = [...this.#work];
    const isAtWork = work.some(({ kind }) => kind !== "timer" && kind !== "slow-timer");
    if (document.readyState === "loading" || isAtWork) return;
    const timers = work.flatMap(({ timer }) => timer ?? []);
    if (hasLooked) this.#haste.endAnimations(timers);
    this.#haste.fireNext(timers);
  }

  takeBackground(): string[] {
    return this.#background.splice(0);
  }

  #begin(kind: Work["kind"], parent: Cause | undefined = this.#cause): Work {
    const { depth, isTyping, isAnswer, isWrite }: Cause = parent ?? { depth: 0, isTyping: this.#isTyping };
    const startedAt = performance.now();
    const work = { kind, depth: depth + 1, isTyping, isAnswer: isAnswer || kind === "request", isWrite, startedAt };
    if (work.depth <= MAX_DEPTH) this.#work.add(work);
    return work;
  }

  /** Lets the work's continuations run as its effects, and only then counts it as over. */
  #finish(work: Work | undefined, cause: Cause = work ?? BACKGROUND): void {
    this.#cause = cause;
    const hop = (left: number): void => {
      if (left > 0) {
        queueMicrotask(() => hop(left - 1));
        return;
      }
      if (this.#cause === cause) this.#cause = undefined;
      if (work) this.#firsts.delete(work);
      if (work && this.#work.delete(work)) this.#onChange();
    };
    hop(MICROTASKS);
  }

  /** Ends work that has no effects of its own to follow. */
  #drop(work: Work | undefined): void {
    if (!work || !this.#work.delete(work)) return;
    // An app that draws all the time would otherwise be looked at with every frame.
    if (work.kind !== "turn" || work.isWrite || !this.#work.values().some(({ kind }) => kind === "turn"))
      this.#onChange();
  }

  #request(method: string, url: string): Work {
    const work = this.#begin("request");
    work.isWrite ||= !/^(GET|HEAD)$/i.test(method);
    const kind = url.replace(/[?#].*|\d/g, "");
    if (!this.#asked.has(kind) && this.#asked.size < MAX_KINDS) {
      this.#asked.add(kind);
      this.#firsts.add(work);
    }
    if (work.depth > MAX_DEPTH && URL.canParse(url, document.baseURI)) {
      this.#background = [
        ...this.#background.slice(-MAX_BACKGROUND_NOTES),
        `${method.toUpperCase()} ${new URL(url, document.baseURI).href}`,
      ];
    }
    return work;
  }

  #trackTimers(): void {
    intercept(globalThis, "setTimeout", (call, [callback, ms = 0, ...rest]) => {
      if (typeof callback !== "function") return call(callback, ms, ...rest);
      const isAwaited = Number(ms) <= TIMER_MS.awaited;
      const work = this.#begin(
        isAwaited ? "timer" : "slow-timer",
        Number(ms) > TIMER_MS.longest ? BACKGROUND : this.#cause,
      );
      const run = (): void => {
        this.#timers.delete(id);
        work.timer = undefined;
        this.#finish(work, isAwaited ? work : BACKGROUND);
        callback.apply(globalThis, rest);
      };
      const id = call(run, ms) as number;
      if (isAwaited) {
        const fire = (): void => {
          nativeClearTimeout(id);
          run();
        };
        work.timer = { callback, ms: Number(ms), setAt: work.startedAt, fire };
        this.#haste.noteTimer(work.timer, !work.isAnswer);
      }
      this.#timers.set(id, work);
      return id;
    });
    intercept(globalThis, "setInterval", (call, [callback, ms = 0, ...rest]) => {
      if (typeof callback !== "function") return call(callback, ms, ...rest);
      // RxJS sets all its timers in this way, so the first tick after typing may be a debounce.
      let first = this.#haste.hasJustTyped && Number(ms) <= TIMER_MS.awaited ? this.#begin("first-tick") : undefined;
      const tick = (...args: unknown[]): void => {
        this.#timers.delete(id);
        this.#finish(first);
        first = undefined;
        callback.apply(globalThis, args);
      };
      const id = call(tick, ms, ...rest);
      if (first) this.#timers.set(id, first);
      return id;
    });
    for (const name of ["clearTimeout", "clearInterval"]) {
      intercept(globalThis, name, (call, [id]) => {
        this.#drop(this.#timers.get(id));
        this.#timers.delete(id);
        return call(id);
      });
    }
  }

  #trackFrames(): void {
    const frames = new Map<unknown, Work>();
    const end = (id: unknown): void => {
      this.#drop(frames.get(id));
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
      frames.set(id, this.#begin("turn"));
      return id;
    });
    intercept(globalThis, "cancelAnimationFrame", (call, [id]) => {
      end(id);
      return call(id);
    });
  }

  #trackFetch(): void {
    const causes = new WeakMap<object, Cause>();
    intercept(globalThis, "fetch", (call, args) => {
      const [input, init] = args as Parameters<typeof fetch>;
      const request = input instanceof Request ? input : undefined;
      const work = this.#request(init?.method ?? request?.method ?? "GET", request?.url ?? String(input));
      const remember = (response: Response): Response => {
        causes.set(response, work);
        return response;
      };
      return (call(...args) as Promise<Response>).then(remember).finally(() => this.#finish(work));
    });
    for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
      intercept(Response.prototype, name, (call, _args, response) => {
        const cause = causes.get(response);
        const work = this.#begin("request", cause && { ...cause, depth: cause.depth - 1 });
        return (call() as Promise<unknown>).finally(() => this.#finish(work));
      });
    }
  }

  #trackMessages(): void {
    const note: Parameters<typeof intercept>[2] = (call, args) => {
      this.#haste.noteUnseenWork();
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
      const work = this.#begin("turn");
      return inNextTask(() => this.#drop(work));
    });
  }

  #trackXhr(): void {
    const opened = new WeakMap<object, [method: string, url: string]>();
    intercept(XMLHttpRequest.prototype, "open", (call, args, xhr) => {
      opened.set(xhr, [String(args[0]), String(args[1])]);
      return call(...args);
    });
    intercept(XMLHttpRequest.prototype, "send", (call, args, self) => {
      const xhr = self as XMLHttpRequest;
      const work = this.#request(...(opened.get(xhr) ?? ["GET", ""]));
      // Capturing listeners run before the app's own.
      for (const type of ["readystatechange", "load"])
        xhr.addEventListener(type, () => (this.#cause = xhr.readyState === xhr.DONE ? work : this.#cause), true);
      xhr.addEventListener("loadend", () => this.#finish(work), { once: true });
      return call(...args);
    });
  }
}

export function intercept(
  owner: object,
  name: string,
  around: (call: (...args: unknown[]) => unknown, args: unknown[], self: object) => unknown,
): void {
  const apply = (original: () => unknown, self: object, args: unknown[]): unknown =>
    around((...given) => Reflect.apply(original, self, given), args, self);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}
