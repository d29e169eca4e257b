// The page's side of the executor.
import { isObstacle } from "../../../core/locate/aim.js";
import { counterpart } from "../../../core/locate/ground.js";
import { inRecord, locate } from "../../../core/locate/locate.js";
import { Tree } from "../../../core/locate/tree.js";
import type { Probe } from "../../../core/locate/watch.js";
import type { Point, Screen } from "../../../core/screen.js";
import type { Target } from "../../../core/skill.js";
import { targetOf } from "../../../core/step.js";
import { fill, matcher, slotsOf, squash } from "../../../core/template.js";
import { type Delta, type DeltaRequest, DeltaWriter } from "../delta.js";
import type { Glance, Landing, PageApi, Ready } from "../protocol.js";
import { Activity } from "./activity.js";
import { cornerOf, documentIn, focusedElement, hitAt } from "./dom.js";
import { isEditor, replaceCode } from "./editors.js";
import { isEndless, loadRest } from "./growth.js";
import { Guard, type Release } from "./guard.js";
import { Item, rejectedFields } from "./item.js";
import { scrolled, stillness } from "./motion.js";
import { inNextTask, nativeClearTimeout, nativeSetTimeout } from "./natives.js";
import { focus, isAssigned, itemAt, pointOn } from "./reach.js";
import { type PageEyes, Reader } from "./reader.js";
import { Recorder } from "./recorder.js";
import { mayShowOthers } from "./scrolls.js";
import { type PageScreen, readScreen } from "./walk.js";

/** Styles and field values change without a mutation, so the screen is also looked at this often. */
const GLANCE_MS = 40;
/** A field that keeps the next one waiting for longer is not independent of it. */
const FIELD_MS = 1000;
/** A pause that overruns to this length was held up by the app's own code, so the page was not quiet. */
const STALL_MS = 200;

export class Api implements PageApi {
  readonly #activity = new Activity(() => this.#wake?.());
  readonly #observer = new MutationObserver(() => {
    this.#hasMutated = true;
    this.#wake?.();
  });
  readonly #recorder = new Recorder(() => this.#activity.takeBackground());
  readonly #reader = new Reader();
  readonly #deltas = new DeltaWriter();
  #hasMutated = false;
  #wake?: () => void;
  #screen?: PageScreen;
  #guard?: Guard;
  /** Counts calls to `rest`, so that a wait can tell that it has been called off. */
  #turn = 0;

  constructor() {
    addEventListener("invalid", ({ target }) => target && rejectedFields.add(target), true);
  }

  readonly scrolled = scrolled;

  observe(): Screen {
    this.rest();
    const { elements, sifted, ...screen } = this.#look();
    this.#observer.disconnect();
    return { ...screen, elements: elements.map((item) => item.toData()) };
  }

  observeDelta(request: DeltaRequest): Delta {
    return this.#deltas.write(this.observe(), request);
  }

  elementAt(point: Point): string | undefined {
    const hit = hitAt(point);
    return hit && itemAt(this.#screen?.elements ?? [], hit, point)?.ref;
  }

  glance(): Glance {
    const calms = ["requests", "typing", "all"] as const;
    const pending = calms.filter((calm) => this.#activity.isPending(calm));
    return {
      screen: this.observe(),
      pending,
      isBusy: this.#activity.isBusy(),
      background: this.#activity.takeBackground(),
    };
  }

  /** Where the content of a frame of another origin begins. */
  placeOf(frame: HTMLElement): (Point & { ref: string }) | undefined {
    return documentIn(frame) ? undefined : { ...cornerOf(frame), ref: new Item(frame, "document", "").ref };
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
    let hasStalled = false;
    let hasLooked = false;
    const eyes: PageEyes = {
      look: () => {
        hasLooked = true;
        return this.#look();
      },
      isPending: (calm) => this.#activity.isPending(calm),
      isBusy: () => hasStalled || this.#activity.isBusy(),
      scrolls: (row) => isEndless((row as Item).element) || mayShowOthers((row as Item).element),
      loadRest: (row) =>
        loadRest((row as Item).element, () => this.#activity.isPending("all"))?.then(() => eyes.change(0)),
      change: async (ms) => {
        const pausedAt = performance.now();
        const changed = this.#change(Math.min(ms, GLANCE_MS));
        if (probe.mayHurry) this.#activity.hurry(hasLooked);
        hasLooked = false;
        await changed;
        // The timers of a hidden page overrun whatever the app does.
        hasStalled = !document.hidden && performance.now() - pausedAt > STALL_MS;
        if (turn !== this.#turn) throw CALLED_OFF;
      },
      reach: (element, step) => {
        const finds =
          (wanted: Target) =>
          (tree: Tree): boolean => {
            const [found, ...others] = locate(tree, wanted, probe.values);
            return found?.ref === element.ref && others.length === 0;
          };
        const isStillIt = target ? this.#asking(finds(target)) : (): boolean => true;
        // A press may change its own button's label, but not whose button it is.
        const isInRecord = (tree: Tree): boolean => {
          const now = tree.get(element.ref);
          const isRelabelled =
            now !== undefined && now.name !== element.name && slotsOf(target?.name ?? "").length === 0;
          return isRelabelled && target !== undefined && inRecord(tree, [now], target, probe.values).length > 0;
        };
        const release = target?.record && {
          isInRecord: (): boolean => isStillIt() || isInRecord(Tree.of(this.#look())),
          isBlind: step.commit === true && !step.writes,
        };
        ready = this.#makeReady(element as Item, step.type, isStillIt, release);
        return ready !== undefined;
      },
    };
    try {
      const sighting = await this.#reader.watch(probe, eyes);
      const { aim } = sighting;
      if (aim && !isObstacle(aim)) aim.element = (aim.element as Item | undefined)?.toData();
      return { sighting, ready, background: this.#activity.takeBackground() };
    } catch (error) {
      if (error === CALLED_OFF) return undefined;
      throw error;
    }
  }

  ready({ ref, type, isRecord }: Parameters<PageApi["ready"]>[0]): Ready | string {
    this.rest();
    const then = Tree.of(this.#screen ?? this.#look());
    const seen = then.get(ref);
    const now = Tree.of(this.#look());
    const item = now.get(ref) as Item | undefined;
    const isInRow = (tree: Tree): boolean => !seen || counterpart(then, seen, tree)?.ref === ref;
    if (!item || (seen && item.role === seen.role && item.name !== seen.name) || (isRecord && !isInRow(now)))
      return "it is no longer on the page";
    if (item.disabled) return "it is disabled";
    // A frame cannot tell which part of it the page around it shows.
    if (window !== top) item.element.scrollIntoView({ block: "nearest", behavior: "instant" });
    const isStillIt = isRecord ? this.#asking(isInRow) : (): boolean => item.element.isConnected;
    return (
      this.#makeReady(item, type, isStillIt, isRecord ? { isInRecord: isStillIt, isBlind: true } : undefined) ??
      "something covers it"
    );
  }

  async landed(): Promise<Landing> {
    return (await this.#guard?.landed) ?? "landed";
  }

  assign(value: string): ReturnType<PageApi["assign"]> {
    const guard = this.#guard;
    if (!guard?.item.element.isConnected || !guard.isStillIt()) return "missed";
    const element = guard.item.element as HTMLInputElement | HTMLSelectElement;
    if (isEditor(element)) return void replaceCode(element, value);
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

  async setFields({ steps, values }: Parameters<PageApi["setFields"]>[0]): Promise<boolean> {
    for (const step of steps) {
      const watched = await this.watch({ values, next: step, calm: "typing", quietMs: 0, timeoutMs: FIELD_MS });
      const aim = watched?.sighting.aim;
      if (!aim || isObstacle(aim) || (step.type !== "fill" && step.type !== "select")) return false;
      if (aim.isDone) continue;
      const text =
        step.type === "fill" ? fill(step.text, values) : aim.element?.options?.find(matcher(step.option, values));
      if (text === undefined || !(watched.ready?.isAssigned ? !this.assign(text) : this.#insert(text))) return false;
    }
    return true;
  }

  async still(ref: string): Promise<void> {
    const item = this.#screen && (Tree.of(this.#screen).get(ref) as Item | undefined);
    if (item) await stillness(item);
  }

  rest(): void {
    this.#turn++;
    this.#reader.scope = undefined;
    this.#guard?.stop();
    this.#guard = undefined;
    this.#observer.disconnect();
    this.#wake?.();
  }

  /** Types into the readied field by the browser's own editing command, whose `input` event is a trusted one. */
  #insert(text: string): boolean {
    const guard = this.#guard;
    const field = guard?.item.element;
    if (!field?.matches("input, textarea") || field !== focusedElement() || !guard?.isStillIt()) return false;
    return field.ownerDocument.execCommand(text ? "insertText" : "delete", false, text);
  }

  #makeReady(item: Item, type: string, isStillIt: () => boolean, release?: Release): Ready | undefined {
    const isKeyed = type === "fill" || type === "type" || type === "key" || type === "select";
    const caret = type === "fill" ? "all" : type === "type" ? "end" : "keep";
    const point = isKeyed ? (focus(item, caret) ? { x: 0, y: 0 } : undefined) : pointOn(item);
    if (!point) return undefined;
    const assigns = (type === "fill" || type === "select") && isAssigned(item);
    const input = assigns || type === "hover" || type === "scroll" ? "none" : isKeyed ? "keyboard" : "pointer";
    this.#guard = new Guard(item, input, isStillIt, release);
    return { ref: item.ref, type, point, isAssigned: assigns, checked: item.checked };
  }

  /** A test that held on the last screen, and is made again only when the page has changed. */
  #asking(test: (tree: Tree) => boolean): () => boolean {
    let [screen, holds] = [this.#screen, true];
    return () => {
      const hasChanged = this.#hasMutated || this.#observer.takeRecords().length > 0 || screen !== this.#screen;
      if (!hasChanged) return holds;
      screen = this.#look();
      holds = test(Tree.of(screen));
      return holds;
    };
  }

  #look(): PageScreen {
    this.#hasMutated = false;
    this.#observer.takeRecords();
    this.#screen = readScreen(
      (root) => this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true }),
      this.#reader.scope,
    );
    return this.#screen;
  }

  /** Resolves in a task of its own, so that the app has finished the update that it was in the middle of. */
  #change(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        nativeClearTimeout(timer);
        if (this.#wake === wake) this.#wake = undefined;
        inNextTask(resolve);
      };
      const timer = nativeSetTimeout(wake, ms);
      this.#wake = wake;
    });
  }
}

const CALLED_OFF = new Error("The wait was called off.");
