// An executor with elements from pixels beside those of its tree. Input to them goes by pointer and keyboard.
import { setTimeout } from "node:timers/promises";
import type { Action, Where } from "../core/action.js";
import { Missed, PreactError, Unsupported } from "../core/errors.js";
import type { Executor, Focus } from "../core/executor.js";
import { isFromPixels, patchOf } from "../core/locate/crops.js";
import { centreOf, elementAt } from "../core/locate/ground.js";
import { Tree } from "../core/locate/tree.js";
import type { Point, Screen, ScreenElement } from "../core/screen.js";
import { gapDown } from "../pictures/boxes.js";
import { Reader } from "./ocr.js";
import { blindSpotsOf, Sight } from "./sight.js";
import { Typed } from "./typed.js";

export interface VisionOptions {
  /** `false` leaves the executor's own elements out, as for a remote desktop's window. Default: `true`. */
  tree?: boolean;
  /** Tesseract's code for the language, whose `@tesseract.js-data` package must be installed. Default: "eng". */
  language?: string;
}

export type Camera = Executor & Required<Pick<Executor, "screenshot">>;

/** Input that is aimed from an older picture is aimed again first. Reading new text can take seconds. */
const FRESH_MS = 250;
const RETRY = { tries: 4, waitMs: 100 };

export class VisionExecutor {
  readonly #inner: Camera;
  readonly #hasTree: boolean;
  readonly #sight: Sight;
  readonly #typed = new Typed();
  #latest?: { screen: Screen; takenAt: number };

  constructor(inner: Camera, { tree = true, language = "eng" }: VisionOptions) {
    this.#inner = inner;
    this.#hasTree = tree;
    this.#sight = new Sight(Reader.of(language));
  }

  async observe(focus: Focus = {}): Promise<Screen> {
    const own = await this.#inner.observe();
    const bare = this.#hasTree ? own : { ...own, elements: [] };
    const spots = blindSpotsOf(bare);
    const picture = spots.length > 0 ? await this.#screenshot() : undefined;
    const takenAt = performance.now();
    const { elements } = picture ? await this.#sight.fillIn(bare, spots, picture) : bare;
    const corrected = this.#typed.correct(elements.filter(({ ref }) => isFromPixels(ref))).values();
    const merged = elements.map((each) => (isFromPixels(each.ref) ? (corrected.next().value as ScreenElement) : each));
    const patches = picture ? await this.#sight.patches({ ...bare, elements: merged }, spots, picture, focus) : [];
    this.#latest = { screen: { ...bare, elements: [...merged, ...patches] }, takenAt };
    return this.#latest.screen;
  }

  async elementAt(point: Point): Promise<string | undefined> {
    const screen = this.#latest?.screen ?? (await this.observe());
    const byBox = elementAt(Tree.of(screen), point)?.ref;
    if (!this.#hasTree || !this.#inner.elementAt) return byBox;
    const hit = await this.#inner.elementAt(point);
    const tree = Tree.of(screen);
    const drawn = byBox !== undefined && isFromPixels(byBox) ? tree.get(byBox) : undefined;
    return drawn && (hit === undefined || tree.lineage(drawn).some(({ ref }) => ref === hit)) ? byBox : hit;
  }

  async act(action: Action, signal?: AbortSignal): Promise<unknown> {
    const send = (each: Action): Promise<unknown> => {
      signal?.throwIfAborted();
      if (each.type === "click") this.#typed.focus = "ref" in each.at ? undefined : each.at;
      if (each.type === "key" && each.keys.endsWith("Tab")) this.#typed.focus = undefined;
      if (each.type === "open") this.#typed.leavePage();
      if ("text" in each) this.#typed.note(each.text);
      return this.#inner.act(each, signal);
    };
    const element = "at" in action ? this.#drawn(action.at) : undefined;
    const end = action.type === "drag" ? this.#drawn(action.to) : undefined;
    if (action.type !== "scroll") await this.#checkStillThere([element, end].filter((each) => each !== undefined));
    const aimed = { ...action, ...(element && { at: centreOf(element.box) }) } as Action;
    if (aimed.type === "drag" && end) {
      const { x, y, width, height } = end.box;
      const spot = aimed.spot ?? { x: 0.5, y: 0.5 };
      return send({ type: "drag", at: aimed.at, to: { x: x + width * spot.x, y: y + height * spot.y } });
    }
    if (!element) return send(aimed);
    for (const each of byHand(aimed, element)) await send(each);
    return undefined;
  }

  /** A browser that is between two pages has no picture to give, for a moment. */
  async #screenshot(): Promise<Uint8Array> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#inner.screenshot();
      } catch (error) {
        if (tries === RETRY.tries || PreactError.is(error)) throw error;
        await setTimeout(RETRY.waitMs * tries);
      }
    }
  }

  #drawn(at: Where | undefined): ScreenElement | undefined {
    if (!at || !("ref" in at) || !isFromPixels(at.ref)) return undefined;
    const element = this.#latest && Tree.of(this.#latest.screen).get(at.ref);
    if (!element) throw new Missed("That element is not on the latest screen. Observe again.");
    return element;
  }

  /** Each element must be where it was, with the same things level with it: a button is only as good as its row. */
  async #checkStillThere(elements: ScreenElement[]): Promise<void> {
    const then = this.#latest;
    if (!then || elements.length === 0) return;
    const lineOf = ({ elements: all }: Screen, { box }: ScreenElement): string =>
      JSON.stringify(
        all
          .filter(
            (each) =>
              isFromPixels(each.ref) &&
              (each.name || patchOf(each) || (each.attributes?.crop && !each.attributes.tag)) &&
              gapDown(each.box, box) < 0,
          )
          .map(({ name, attributes, box: { x, y } }) => [name, attributes?.crop, x >> 2, y >> 2]),
      );
    if (performance.now() - then.takenAt >= FRESH_MS) {
      const now = await this.observe({ patch: patchOf(elements[0]) });
      if (elements.some((each) => lineOf(then.screen, each) !== lineOf(now, each)))
        throw new Missed("The picture changed while it was being read, so nothing was sent.");
    }
    if (!this.#hasTree) return;
    for (const { ref, box } of elements) {
      const hit = await this.elementAt(centreOf(box));
      if (hit !== undefined && !isFromPixels(hit)) throw new Missed(`Something covers the element ${ref}.`);
    }
  }
}

/** The action as a person would make it, since pixels cannot be given a value. */
function byHand(action: Action, element: ScreenElement): Action[] {
  const click: Action = { type: "click", at: centreOf(element.box) };
  const key = (keys: string): Action => ({ type: "key", keys });
  const needs = (role: string): void => {
    if (element.role !== role)
      throw new Unsupported(`That does not look like a ${role}. Click and type instead.`, { final: true });
  };
  switch (action.type) {
    case "fill":
      needs("textbox");
      return [click, key("Control+a"), action.text ? { type: "type", text: action.text } : key("Backspace")];
    case "check":
      needs("checkbox");
      return element.checked === action.checked ? [] : [click];
    case "select":
      needs("combobox");
      return [click, ...[...action.option].map((letter) => key(letter === " " ? "Space" : letter)), key("Enter")];
    default:
      return [action];
  }
}
