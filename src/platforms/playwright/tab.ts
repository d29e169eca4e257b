// One window as one screen: its page, its frames of other origins, and the browser's box in front of them.
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Page } from "playwright-core";
import type { Action } from "../../core/action.js";
import { isObstacle } from "../../core/locate/aim.js";
import { modalOver } from "../../core/locate/locate.js";
import { type Probe, watch } from "../../core/locate/watch.js";
import type { Point, Screen } from "../../core/screen.js";
import { targetOf } from "../../core/step.js";
import { Boxes } from "./box.js";
import { pictureOfBox } from "./box-picture.js";
import type { Channel } from "./channel.js";
import { DeltaReader } from "./delta.js";
import { Frames } from "./frames.js";
import { sendInput } from "./input.js";
import type { Glance, Ready, Watched } from "./protocol.js";

const POLL_MS = 15;
const PNG_SIZE_AT = 16;
const STILL = { pending: [], isBusy: false, background: [] };

export class Tab {
  readonly page: Page;
  readonly channel: Channel;
  readonly boxes: Boxes;
  /** The origins that the run may visit. */
  apps?: ReadonlySet<string>;
  readonly #frames: Frames;
  readonly #deltas = new DeltaReader();

  constructor(page: Page, channel: Channel, onBox: () => void) {
    this.page = page;
    this.channel = channel;
    this.boxes = new Boxes(page, onBox);
    this.#frames = new Frames(page, channel);
  }

  async observe(): Promise<Screen> {
    const read = (): Promise<Screen> => this.#deltas.read((request) => this.channel.call("observeDelta", request));
    return (await this.boxes.screen()) ?? this.around(this.page.mainFrame(), await read());
  }

  /** The whole screen, given what one of its documents shows. */
  async around(frame: Frame, screen: Screen): Promise<Screen> {
    const { alert } = this.boxes;
    const isForeign = this.#frames.foreign.includes(frame);
    const top = isForeign ? await this.channel.call("glance") : { ...STILL, screen };
    return this.boxes.withAlert((await this.#frames.join(top, this.apps, [frame, screen])).screen, alert ?? "");
  }

  elementAt(point: Point): Promise<string | undefined> {
    return this.boxes.isOpen ? this.boxes.elementAt(point) : this.#frames.elementAt(point);
  }

  /** A page behind a box draws nothing, so the box is drawn in its place. */
  async screenshot(): Promise<Uint8Array> {
    const boxed = await this.boxes.screen();
    if (boxed) return pictureOfBox(boxed);
    // A window that a person can see may have more pixels than the viewport, as on a dense display.
    const png = await this.channel.capture?.();
    const { width, height } = this.page.viewportSize() ?? {};
    const isViewport = png && png.readUInt32BE(PNG_SIZE_AT) === width && png.readUInt32BE(PNG_SIZE_AT + 4) === height;
    return isViewport ? png : this.page.screenshot({ scale: "css", caret: "initial" });
  }

  isAtFirstPage(): Promise<boolean> {
    return this.page.evaluate(() => !Reflect.get(globalThis, "navigation")?.canGoBack);
  }

  /** Where the page can see all that there is, the whole wait runs in it. */
  watch(probe: Probe, signal: AbortSignal): Promise<Watched | undefined> {
    const isAllInPage = !this.boxes.isOpen && !this.boxes.alert && this.#frames.foreign.length === 0;
    return isAllInPage ? this.channel.call("watch", probe) : this.#watchFromOutside(probe, signal);
  }

  async act(action: Action, ready: Ready | undefined, signal?: AbortSignal): Promise<void> {
    if (action.type === "open") await this.boxes.dismiss();
    if (this.boxes.isOpen) return this.boxes.act(action);
    this.boxes.alert = undefined;
    const ref = "at" in action && action.at && "ref" in action.at ? action.at.ref : ready?.ref;
    return sendInput(this.page, this.#frames.channelTo(ref), action, ready, signal);
  }

  async #watchFromOutside(probe: Probe, signal: AbortSignal): Promise<Watched> {
    const deadline = performance.now() + probe.timeoutMs;
    const background: string[] = [];
    let isBusy = false;
    const look = async (): Promise<Screen> => {
      for (; ; await sleep(POLL_MS, undefined, { signal })) {
        const glance = await this.#glance();
        background.push(...glance.background);
        isBusy = glance.isBusy;
        if (!glance.pending.includes(probe.calm) || performance.now() > deadline) return glance.screen;
      }
    };
    const sighting = await watch(probe, {
      look,
      isPending: () => false,
      isBusy: () => isBusy,
      reach: (element, _step, tree) => !this.boxes.isOpen || !modalOver(tree, element),
      change: (ms) => sleep(Math.min(ms, POLL_MS), undefined, { signal }),
    });
    const { aim } = sighting;
    const { next, handsOff } = probe;
    const needsInput = next && next.type !== "read" && !handsOff && !this.boxes.isOpen;
    if (!needsInput || !aim || isObstacle(aim) || !aim.element || aim.isDone) return { sighting, background };
    signal.throwIfAborted();
    const { ref } = aim.element;
    const request = { ref, type: next.type, isRecord: targetOf(next)?.record !== undefined };
    const channel = this.#frames.channelTo(ref);
    // No guard can see a press that strays into a frame of another origin.
    if (next.type === "click" || next.type === "check") await channel.call("still", ref);
    const ready = await channel.call("ready", request);
    return typeof ready === "string"
      ? { sighting: { ...sighting, aim: { obstacle: "blocked" } }, background }
      : { sighting, ready, background };
  }

  async #glance(): Promise<Glance> {
    const boxed = await this.boxes.screen();
    if (boxed) return { ...STILL, screen: boxed };
    const glance = await this.#frames.join(await this.channel.call("glance"), this.apps);
    return { ...glance, screen: this.boxes.withAlert(glance.screen) };
  }
}
