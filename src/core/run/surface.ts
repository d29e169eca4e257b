// An executor as a run uses it: bounded in time, abortable, and with the optional members filled in.
import * as z from "zod";
import type { Action, Where } from "../action.js";
import { appOnScreen } from "../apps.js";
import { asPreactError, PreactError, Unsupported } from "../errors.js";
import type { Executor, Focus, Write } from "../executor.js";
import { isObstacle } from "../locate/aim.js";
import { patchOf } from "../locate/crops.js";
import { controlOf, coverOf, elementAt } from "../locate/ground.js";
import { TEXT_FIELDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import { type Eyes, type Probe, type Sighting, watch } from "../locate/watch.js";
import type { Timeouts } from "../options.js";
import type { Values } from "../params.js";
import type { Point, Screen, ScreenElement } from "../screen.js";
import type { Step } from "../skill.js";
import { targetOf } from "../step.js";
import { sleep, within } from "../time.js";
import type { Vault } from "../vault.js";

/** How long a quiet screen is waited on: for a first look, and in all. Polling cannot see an app at work. */
const PATIENCE = { watched: { glanceMs: 200, quietMs: 800 }, polled: { glanceMs: 500, quietMs: 2500 } };
const POLL_MS = 25;
/** How long a screen that no input has followed may stand in for a new look. */
const FRESH_MS = 100;

const screenSchema = z.object({
  location: z.string(),
  elements: z.array(
    z.object({ ref: z.string(), role: z.string(), name: z.string(), box: z.object({}), value: z.string().optional() }),
  ),
});

export class Surface {
  readonly glanceMs: number;
  readonly quietMs: number;
  /** Where the latest look found the app. */
  location = "";
  app: string | undefined;
  readonly #executor: Executor;
  readonly #timeouts: Timeouts;
  readonly #signal: AbortSignal;
  readonly #vault: Vault;
  #polled?: Screen;
  /** A screen that can serve the next `watch` too: the first one after an input, or one that needed no input. */
  #spare?: Screen;
  #isUnseen = false;
  #read = { endedAt: 0, tookMs: 0 };
  #isLastToAct = false;
  /** The writes of the last action of the task's own, if recovery has acted since. */
  #earlier: readonly Write[] = [];

  constructor(executor: Executor, timeouts: Timeouts, signal: AbortSignal, vault: Vault) {
    this.#vault = vault;
    this.#executor = executor;
    this.#timeouts = timeouts;
    this.#signal = signal;
    ({ glanceMs: this.glanceMs, quietMs: this.quietMs } = executor.watch ? PATIENCE.watched : PATIENCE.polled);
  }

  get executor(): Executor {
    return this.#executor;
  }

  get platform(): string {
    return this.#executor.platform;
  }

  /** Whether it lists only what is in view, as the platforms without a fast path do. */
  get isPolled(): boolean {
    return !this.#executor.watch;
  }

  /** Whether one look takes longer than an app does to react. */
  get isSlow(): boolean {
    return this.#read.tookMs >= this.glanceMs;
  }

  async observe(focus?: Focus): Promise<Screen> {
    const startedAt = performance.now();
    const seen = await this.#call("observe the screen", () => this.#executor.observe(focus));
    const error = this.isPolled && screenSchema.safeParse(seen).error;
    if (error)
      throw new PreactError(
        "executor_failed",
        `The executor's observe() must give a Screen:\n${z.prettifyError(error)}`,
      );
    const screen = this.#vault.vet(seen);
    this.#read = { endedAt: performance.now(), tookMs: performance.now() - startedAt };
    this.#spare = this.#isUnseen ? screen : undefined;
    this.#isUnseen = false;
    this.#note(screen);
    return screen;
  }

  /** A wait with nothing to wait for spares the executor from sending a whole screen. */
  async findLocation(): Promise<string> {
    return (await (this.isPolled ? this.observe() : this.watch({ values: {}, calm: "requests", quietMs: 0 }))).location;
  }

  /** Nothing if the executor takes no pictures. It may show secrets: see `coveredScreenshot`. */
  async screenshot(): Promise<Uint8Array | undefined> {
    return this.#call("take a screenshot", () => this.#executor.screenshot?.()).catch((error) => {
      if (!PreactError.is(error, "unsupported")) throw error;
      return undefined;
    });
  }

  /** The screen that the last `watch` ended on. Observing can be slow, so it is not done twice. */
  async watched(): Promise<Screen> {
    return this.#polled ?? this.observe();
  }

  async watch(request: Omit<Probe, "timeoutMs" | "quietMs"> & { quietMs?: number }): Promise<Sighting> {
    const executor = this.#executor;
    const quietMs = request.quietMs ?? this.glanceMs;
    const probe = { ...request, quietMs, timeoutMs: Math.max(this.#timeouts.stepMs, quietMs) };
    const sighting = executor.watch
      ? await this.#call(
          "observe the screen",
          (signal) => executor.watch?.(probe, signal) as Promise<Sighting>,
          probe.timeoutMs,
        )
      : await watch(probe, this.#eyes(patchOf(request.next && targetOf(request.next))));
    const { aim } = sighting;
    const needsNoInput = aim && !isObstacle(aim) && (aim.isDone || request.next?.type === "read");
    this.#spare = needsNoInput ? this.#polled : undefined;
    this.#note(sighting);
    return sighting;
  }

  async elementAt(tree: Tree, point: Point): Promise<ScreenElement | undefined> {
    const executor = this.#executor;
    const hit = executor.elementAt
      ? tree.get(await this.#call("find an element", () => executor.elementAt?.(point)))
      : elementAt(tree, point);
    return hit && controlOf(tree, hit);
  }

  /** `element` is what the action is aimed at, or what should have focus for it. */
  async act(action: Action, element?: ScreenElement): Promise<unknown> {
    const at = element && { ref: element.ref };
    const needsFocus = (action.type === "type" || action.type === "key") && this.isPolled;
    if (at && needsFocus && element.focused === false && TEXT_FIELDS.has(element.role))
      await this.#send({ type: "click", at });
    try {
      return await this.#send(action);
    } catch (error) {
      const plainer =
        PreactError.is(error, "unsupported") && !(error as Unsupported).final && spelledOut(action, element);
      if (!plainer) throw error;
      for (const each of plainer) await this.#send(each);
      return undefined;
    }
  }

  /** False if not all were set, as where the executor cannot. */
  async setFields(steps: Step[], values: Values): Promise<boolean> {
    this.#begin();
    return (await this.#call("fill", (signal) => this.#executor.setFields?.(steps, values, signal))) === true;
  }

  downloaded(): Promise<string | undefined> {
    return this.#call("save a download", () => this.#executor.downloaded?.());
  }

  /** Clicks, and gives the path of the file that this fetches. */
  async download(at: Where): Promise<string> {
    if (!this.#executor.downloaded) throw new Unsupported(`The ${this.platform} executor cannot download files.`);
    await this.#send({ type: "click", at });
    for (const deadline = performance.now() + this.#timeouts.stepMs; performance.now() < deadline;) {
      const path = await this.downloaded();
      if (path !== undefined) return path;
      await sleep(POLL_MS, this.#signal);
    }
    throw new PreactError("no_effect", "No download began.");
  }

  /** The writes of the run's last action. Absent where writes cannot be seen. */
  writes(): readonly Write[] | undefined {
    const writes = this.#executor.writes?.();
    return writes && (this.#isLastToAct ? [...new Set([...this.#earlier, ...writes])] : []);
  }

  /** Acts without losing sight of the last action's writes. */
  async aside(work: () => Promise<unknown>): Promise<void> {
    const writes = this.writes() ?? [];
    await work().finally(() => (this.#earlier = writes));
  }

  /** The run is acting elsewhere, so what the executor remembers belongs to an earlier action. */
  standBy(): void {
    this.#polled = this.#spare = undefined;
    this.#isLastToAct = false;
  }

  async enter(apps: ReadonlySet<string>): Promise<(() => void) | undefined> {
    const executor = this.#executor;
    return this.#call("start", async (signal) => {
      const leave = await executor.enter?.(apps);
      if (signal.aborted) leave?.();
      return leave;
    });
  }

  /** An action begins. */
  #begin(): void {
    this.#polled = this.#spare = undefined;
    this.#isUnseen = this.#isLastToAct = true;
    this.#earlier = [];
  }

  #send(action: Action): Promise<unknown> {
    this.#begin();
    const holdMs = action.type === "click" ? (action.holdMs ?? 0) : 0;
    return this.#call(action.type, (signal) => this.#executor.act(action, signal), holdMs);
  }

  async #call<T>(what: string, work: (signal: AbortSignal) => T | Promise<T>, extraMs = 0): Promise<T> {
    const limitMs = this.#timeouts.callMs + extraMs;
    const failure = (cause: string): string => `The ${this.platform} executor could not ${what}: ${cause}`;
    const late = (): PreactError =>
      new PreactError(
        "executor_failed",
        failure(`no answer in ${limitMs} ms. Check the app, or raise timeouts.callMs.`),
      );
    try {
      return await within(limitMs, this.#signal, late, work);
    } catch (error) {
      throw asPreactError(error, "executor_failed", failure);
    }
  }

  #eyes(patch: string | undefined): Eyes {
    return {
      look: async () => {
        const spare = !patch && performance.now() - this.#read.endedAt < FRESH_MS ? this.#spare : undefined;
        this.#polled = spare ?? (await this.observe({ patch }));
        this.#spare = undefined;
        return this.#polled;
      },
      isPending: () => false,
      isBusy: () => false,
      reach: (element, _step, tree) => !coverOf(tree, element),
      change: (ms) => sleep(Math.min(ms, POLL_MS), this.#signal),
    };
  }

  #note(seen: Pick<Screen, "app" | "location">): void {
    this.location = seen.location;
    this.app = appOnScreen(seen);
  }
}

/** The same action in plainer ones, for an executor that lacks it. */
function spelledOut(action: Action, element: ScreenElement | undefined): Action[] | undefined {
  if (action.type === "check") return element?.checked === action.checked ? [] : [{ type: "click", at: action.at }];
  if (action.type !== "fill") return undefined;
  const clear: Action[] = element?.value ? [{ type: "key", keys: "Control+a" }] : [];
  const { at, ...typed } = action;
  const enter: Action = typed.text ? { ...typed, type: "type" } : { type: "key", keys: "Backspace" };
  return [{ type: "click", at }, ...clear, enter];
}
