// The page's side of the executor.
import { isObstacle } from "../../../core/locate/aim.js";
import { locate } from "../../../core/locate/locate.js";
import { Tree } from "../../../core/locate/tree.js";
import { type Eyes, type Probe, watch } from "../../../core/locate/watch.js";
import type { Point, Screen } from "../../../core/screen.js";
import { targetOf } from "../../../core/step.js";
import { squash } from "../../../core/template.js";
import type { Landing, PageApi, Ready } from "../protocol.js";
import { Activity, nativeClearTimeout, nativeSetTimeout } from "./activity.js";
import { hitAt } from "./dom.js";
import { Guard } from "./guard.js";
import { type Item, rejectedFields } from "./item.js";
import { focus, isAssigned, itemAt, pointOn } from "./reach.js";
import { Recorder } from "./recorder.js";
import { type PageScreen, readScreen } from "./walk.js";

/** Styles and field values change without a mutation, so the screen is also looked at this often. */
const GLANCE_MS = 40;
const SCROLL_PAUSE_MS = 40;
const MAX_SCROLL_MS = 1000;

export class Api implements PageApi {
  readonly #activity = new Activity(() => this.#wake?.());
  readonly #observer = new MutationObserver(() => {
    this.#hasMutated = true;
    this.#wake?.();
  });
  readonly #recorder = new Recorder(() => this.#activity.takeBackground());
  #hasMutated = false;
  #wake?: () => void;
  #screen?: PageScreen;
  #guard?: Guard;
  /** Counts calls to `rest`, so that a wait can tell that it has been called off. */
  #turn = 0;

  constructor() {
    addEventListener("invalid", ({ target }) => target && rejectedFields.add(target), true);
  }

  observe(): Screen {
    this.rest();
    const screen = this.#look();
    this.#observer.disconnect();
    return { ...screen, elements: screen.elements.map((item) => item.toData()) };
  }

  elementAt(point: Point): string | undefined {
    const hit = hitAt(point);
    return hit && itemAt(this.#screen?.elements ?? [], hit, point)?.ref;
  }

  /** `view` is this window or one of its frames. */
  record(view: Window & typeof globalThis): void {
    this.#recorder.start(view);
  }

  stopRecording(): void {
    this.#recorder.stop();
  }

  async watch(probe: Probe): ReturnType<PageApi["watch"]> {
    this.rest();
    const turn = this.#turn;
    const target = probe.next && targetOf(probe.next);
    let ready: Ready | undefined;
    const eyes: Eyes = {
      look: () => this.#look(),
      isPending: (calm) => this.#activity.isPending(calm),
      isBusy: () => this.#activity.isBusy(),
      change: async (ms) => {
        await this.#change(Math.min(ms, GLANCE_MS));
        if (turn !== this.#turn) throw CALLED_OFF;
      },
      reach: (element, step) => {
        const isStillIt = (): boolean => {
          if (!target || (!this.#hasMutated && this.#observer.takeRecords().length === 0)) return true;
          const [found, ...others] = locate(Tree.of(this.#look()), target, probe.values);
          return found?.ref === element.ref && others.length === 0;
        };
        ready = this.#makeReady(element as Item, step.type, isStillIt, target?.record !== undefined);
        return ready !== undefined;
      },
    };
    try {
      const sighting = await watch(probe, eyes);
      const { aim } = sighting;
      if (aim && !isObstacle(aim)) aim.element = (aim.element as Item | undefined)?.toData();
      return { sighting, ready, background: this.#activity.takeBackground() };
    } catch (error) {
      if (error === CALLED_OFF) return undefined;
      throw error;
    }
  }

  ready({ ref, type }: { ref: string; type: string }): Ready | string {
    this.rest();
    const find = (): Item | undefined => this.#screen?.elements.find((item) => item.ref === ref);
    const seen = find();
    this.#look();
    const item = find();
    if (!item || (seen && item.role === seen.role && item.name !== seen.name)) return "it is no longer on the page";
    if (item.disabled) return "it is disabled";
    return this.#makeReady(item, type, () => item.element.isConnected, false) ?? "something covers it";
  }

  async landed(): Promise<Landing> {
    return (await this.#guard?.landed) ?? "landed";
  }

  assign(value: string): ReturnType<PageApi["assign"]> {
    const guard = this.#guard;
    if (!guard?.item.element.isConnected || !guard.isStillIt()) return "missed";
    const element = guard.item.element as HTMLInputElement | HTMLSelectElement;
    if ("options" in element) {
      const [option, ...others] = [...element.options].filter(({ label }) => squash(label) === squash(value));
      if (!option || option.disabled || others.length > 0) return "unfit";
      element.selectedIndex = option.index;
    } else {
      // Frameworks shadow `value` on the element itself to tell their own writes from the user's.
      Reflect.set(Object.getPrototypeOf(element), "value", value, element);
    }
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return undefined;
  }

  scrolled(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        removeEventListener("scroll", extend, true);
        resolve();
      };
      let timer = nativeSetTimeout(done, MAX_SCROLL_MS);
      const extend = (): void => {
        nativeClearTimeout(timer);
        timer = nativeSetTimeout(done, performance.now() < deadline ? SCROLL_PAUSE_MS : 0);
      };
      const deadline = performance.now() + MAX_SCROLL_MS;
      // The wheel takes effect with a frame.
      requestAnimationFrame(() => requestAnimationFrame(extend));
      addEventListener("scroll", extend, true);
    });
  }

  rest(): void {
    this.#turn++;
    this.#guard?.stop();
    this.#guard = undefined;
    this.#observer.disconnect();
    this.#wake?.();
  }

  #makeReady(item: Item, type: string, isStillIt: () => boolean, isRecord: boolean): Ready | undefined {
    const isKeyed = type === "fill" || type === "type" || type === "key" || type === "select";
    const caret = type === "fill" ? "all" : type === "type" ? "end" : "keep";
    const point = isKeyed ? (focus(item, caret) ? { x: 0, y: 0 } : undefined) : pointOn(item);
    if (!point) return undefined;
    const assigns = (type === "fill" || type === "select") && isAssigned(item);
    const input = assigns || type === "hover" || type === "scroll" ? "none" : isKeyed ? "keyboard" : "pointer";
    this.#guard = new Guard(item, input, isStillIt, isRecord);
    return { ref: item.ref, type, point, isAssigned: assigns, checked: item.checked };
  }

  #look(): PageScreen {
    this.#hasMutated = false;
    this.#observer.takeRecords();
    this.#screen = readScreen((root) =>
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true }),
    );
    return this.#screen;
  }

  /** Resolves in a task of its own, so that the app has finished the update that it was in the middle of. */
  #change(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        nativeClearTimeout(timer);
        if (this.#wake === wake) this.#wake = undefined;
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = (): void => {
          port1.close();
          resolve();
        };
        port2.postMessage(undefined);
      };
      const timer = nativeSetTimeout(wake, ms);
      this.#wake = wake;
    });
  }
}

const CALLED_OFF = new Error("The wait was called off.");
