// Frames of other origins. The page cannot look into them, so each is read by itself and the screens are joined here.
import type { Frame, Page } from "playwright-core";
import { appOf } from "../../core/apps.js";
import { FIELDS } from "../../core/locate/roles.js";
import type { Point, Screen, ScreenElement } from "../../core/screen.js";
import type { Channel } from "./channel.js";
import { frameCaller } from "./portable.js";
import { API_KEY, type Glance, type PageApi, type Ready } from "./protocol.js";

/** Where a frame's content begins, and the ref of its element. */
type Place = Point & { ref: string };

interface Part {
  call: Channel["call"];
  /** It has shown a field or a button. A frame with neither, as most advertisements are, is left out. */
  isUseful: boolean;
  refs: Set<string>;
}

export class Frames {
  readonly #page: Page;
  readonly #channel: Channel;
  readonly #parts = new WeakMap<Frame, Part>();

  constructor(page: Page, channel: Channel) {
    this.#page = page;
    this.#channel = channel;
  }

  /** Outer ones first. */
  get foreign(): Frame[] {
    return this.#page.frames().filter((frame) => {
      const parent = frame.parentFrame();
      return parent && /^https?:/.test(frame.url()) && appOf(frame.url()) !== appOf(parent.url());
    });
  }

  /** Adds the frames to the top page's glance. `known` is a frame's screen as it was a moment ago. */
  async join(top: Glance, apps: ReadonlySet<string> | undefined, known?: [Frame, Screen]): Promise<Glance> {
    let whole = top;
    for (const frame of this.foreign) {
      // A frame may go away, or to another document, at any moment.
      whole = await this.#withFrame(whole, frame, apps, known?.[0] === frame ? known[1] : undefined).catch(() => whole);
    }
    return whole;
  }

  async elementAt(point: Point): Promise<string | undefined> {
    let ref = await this.#channel.call("elementAt", point);
    for (const frame of this.foreign) {
      const part = this.#parts.get(frame);
      const place = part?.isUseful ? await this.#placeOf(frame) : undefined;
      if (part && place && place.ref === ref)
        ref = await part.call("elementAt", { x: point.x - place.x, y: point.y - place.y });
    }
    return ref;
  }

  /** The way to the document that holds an element. Its points are the top page's. */
  channelTo(ref: string | undefined): Channel {
    const frame = this.foreign.find((each) => ref !== undefined && this.#parts.get(each)?.refs.has(ref));
    const part = frame && this.#parts.get(frame);
    if (!frame || !part) return this.#channel;
    const ready = async (request: Parameters<PageApi["ready"]>[0]): Promise<Ready | string> => {
      const inner = await part.call("ready", request);
      if (typeof inner === "string") return inner;
      // The browser routes input to a frame by the last picture that it drew.
      await this.#channel.call("scrolled");
      const place = await this.#placeOf(frame);
      if (!place) return "its frame is gone";
      const point = { x: inner.point.x + place.x, y: inner.point.y + place.y };
      const isKeyed = /^(fill|type|key|select)$/.test(request.type);
      return isKeyed || (await this.elementAt(point)) ? { ...inner, point } : "something covers it";
    };
    const call = (name: keyof PageApi, argument: never): unknown =>
      name === "ready" ? ready(argument) : (part.call as (name: string, argument: never) => unknown)(name, argument);
    return { ...this.#channel, call: call as Channel["call"] };
  }

  async #withFrame(
    whole: Glance,
    frame: Frame,
    apps: ReadonlySet<string> | undefined,
    known?: Screen,
  ): Promise<Glance> {
    const place = await this.#placeOf(frame);
    const { elements } = whole.screen;
    const index = elements.findIndex(({ ref }) => ref === place?.ref);
    if (!place || index < 0) return whole;
    const part = await this.#partOf(frame);
    const inner = await part.call("glance");
    const origin = appOf(frame.url());
    const own = (known ?? inner.screen).elements;
    part.isUseful ||= apps?.has(origin) || own.some(({ role }) => FIELDS.has(role) || role === "button");
    if (!part.isUseful) return whole;
    part.refs = new Set(own.map(({ ref }) => ref));

    const placed = own.map(
      ({ parent = place.ref, box, attributes, focused, ...element }): ScreenElement => ({
        ...element,
        ...(focused && elements[index]?.focused && { focused }),
        parent,
        box: { ...box, x: box.x + place.x, y: box.y + place.y },
        attributes: { ...attributes, origin },
      }),
    );
    return {
      screen: { ...whole.screen, elements: elements.toSpliced(index + 1, 0, ...placed) },
      pending: [...whole.pending, ...inner.pending],
      isBusy: whole.isBusy || inner.isBusy,
      background: [...whole.background, ...inner.background],
    };
  }

  async #partOf(frame: Frame): Promise<Part> {
    const known = this.#parts.get(frame);
    if (known) return known;
    const part = { call: frameCaller(frame), isUseful: false, refs: new Set<string>() };
    this.#parts.set(frame, part);
    await this.#channel.follow?.(frame);
    return part;
  }

  async #placeOf(frame: Frame): Promise<Place | undefined> {
    const element = await frame.frameElement();
    const own = await element
      .evaluate((node, key): Place | undefined => Reflect.get(globalThis, Symbol.for(key)).placeOf(node), API_KEY)
      .finally(() => element.dispose());
    let outer = frame.parentFrame();
    while (outer && !this.#parts.has(outer)) outer = outer.parentFrame();
    const around = outer ? await this.#placeOf(outer) : { x: 0, y: 0 };
    return own && around && { ref: own.ref, x: own.x + around.x, y: own.y + around.y };
  }
}
