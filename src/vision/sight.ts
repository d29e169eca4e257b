// From a screenshot to elements, for the parts of a screen where its tree has none.
import type { Focus } from "../core/executor.js";
import { PIXEL_REF } from "../core/locate/crops.js";
import { elementAt } from "../core/locate/ground.js";
import { CONTROLS } from "../core/locate/roles.js";
import { Tree } from "../core/locate/tree.js";
import type { Box, Screen, ScreenElement } from "../core/screen.js";
import { encloses, gapAcross, gapDown, overlaps, scaled } from "../pictures/boxes.js";
import { inPixels } from "../pictures/png.js";
import { cut, decode, type Raster } from "../pictures/raster.js";
import type { Reader } from "./ocr.js";
import { Patches } from "./pixels/patches.js";
import { type Scene, sceneOf } from "./pixels/scene.js";
import type { Thing } from "./pixels/thing.js";

/** A smaller element that says nothing is a spacer or an ornament. */
const MIN_AREA = { width: 64, height: 32 };
const REMEMBERED_SCENES = 8;
const MENU_SHADOW = 16;

/** A part of the screen that only pixels can tell about, and the element that it is in, if there is one. */
export interface BlindSpot {
  box: Box;
  ref?: string;
}

export function blindSpotsOf(screen: Screen): BlindSpot[] {
  const tree = Tree.of(screen);
  const says = ({ role, name, attributes }: ScreenElement): boolean =>
    attributes?.tag !== "canvas" && (name !== "" || CONTROLS.has(role));
  if (!screen.elements.some((each) => says(each) || each.attributes?.tag === "canvas"))
    return [{ box: { x: 0, y: 0, ...screen.size } }];
  const isBlind = (element: ScreenElement): boolean =>
    element.attributes?.tag === "canvas" ||
    (!says(element) &&
      /^(generic|img|application|group)$/.test(element.role) &&
      tree.children(element).length === 0 &&
      element.box.width >= MIN_AREA.width &&
      element.box.height >= MIN_AREA.height);
  return screen.elements.filter(isBlind);
}

export class Sight {
  readonly #reader: Reader;
  #last?: { picture: Uint8Array; raster: Raster };
  readonly #patches = new WeakMap<Raster, Patches>();
  #scenes: { raster: Raster; scene: Scene }[] = [];
  /** What each blind spot showed before a dialog or menu came over it. Uncovering that again is no effect. */
  readonly #behind = new Map<string, Thing[]>();

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  async decode(picture: Uint8Array): Promise<Raster> {
    if (!this.#last || Buffer.compare(picture, this.#last.picture) !== 0)
      this.#last = { picture, raster: await decode(picture) };
    return this.#last.raster;
  }

  /** The screen with what the picture shows in each blind spot. */
  async fillIn(screen: Screen, spots: BlindSpot[], picture: Uint8Array): Promise<Screen> {
    const raster = await this.decode(picture);
    const scale = screen.size.width / raster.width;
    const found = new Map<string | undefined, ScreenElement[]>();
    let count = 0;
    for (const key of this.#behind.keys()) if (!key.endsWith(` ${screen.location}`)) this.#behind.delete(key);
    for (const [index, { box, ref }] of spots.entries()) {
      const { left, top, ...size } = inPixels(box, screen.size, raster);
      if (size.width <= 0 || size.height <= 0) continue;
      const { page, menus, dialog } = await this.#sceneOf(cut(raster, { x: left, y: top, ...size }));
      const key = `${index} ${screen.location}`;
      const earlier = this.#behind.get(key) ?? [];
      if (!dialog && menus.length === 0) this.#behind.set(key, page);
      const behind = dialog ? earlier : menus.length > 0 ? underMenus(page, earlier, menus) : page;
      const list = (things: Thing[], parent: string | undefined): ScreenElement[] =>
        things.flatMap(({ children = [], letters, box: { x, y, ...size }, ...thing }) => {
          const own = `${PIXEL_REF}${++count}`;
          const placed = scaled({ x: left + x, y: top + y, ...size }, scale);
          return [{ ...thing, ref: own, box: placed, parent }, ...list(children, own)];
        });
      found.set(ref, list([...behind, ...menus, ...(dialog ? [dialog] : [])], ref));
    }
    const elements = screen.elements.flatMap((element) => [element, ...(found.get(element.ref) ?? [])]);
    return { ...screen, elements: [...elements, ...(found.get(undefined) ?? [])] };
  }

  /** The patch that is looked for, wherever it shows in a blind spot; or a new one, if nothing is at the point. */
  async patches(
    screen: Screen,
    spots: BlindSpot[],
    picture: Uint8Array,
    { point, patch }: Focus,
  ): Promise<ScreenElement[]> {
    const hit = point && elementAt(Tree.of(screen), point);
    const isBare = point && (!hit || hit.attributes?.tag === "canvas" || (hit.role === "generic" && !hit.name));
    if (!isBare && !patch) return [];
    const raster = await this.decode(picture);
    const patches = this.#patches.getOrInsertComputed(raster, () => new Patches(raster));
    const scale = screen.size.width / raster.width;
    const listed = (box: Box, own: string, index = 0): ScreenElement[] => {
      const placed = scaled(box, scale);
      const parent = spots.find((spot) => encloses(spot.box, placed));
      const element = { ref: `${PIXEL_REF}patch${index}`, role: "button", name: "", box: placed, parent: parent?.ref };
      return parent ? [{ ...element, attributes: { patch: own } }] : [];
    };
    if (patch) return patches.find(patch).flatMap((box, index) => listed(box, patch, index));
    // Words are data, by which a patch must neither choose a record nor be remembered.
    const worded = screen.elements.filter(
      ({ name, value, attributes }) => (name || value) && attributes?.tag !== "canvas",
    );
    const isWordless = (box: Box): boolean => !worded.some((each) => overlaps(each.box, scaled(box, scale)));
    const made = point && patches.cut({ x: point.x / scale, y: point.y / scale }, isWordless);
    return made ? listed(made.box, made.patch) : [];
  }

  async #sceneOf(raster: Raster): Promise<Scene> {
    const known = this.#scenes.find(
      (each) => each.raster.width === raster.width && Buffer.compare(each.raster.data, raster.data) === 0,
    );
    if (known) return known.scene;
    const scene = await sceneOf(raster, this.#reader);
    this.#scenes = [{ raster, scene }, ...this.#scenes].slice(0, REMEMBERED_SCENES);
    return scene;
  }
}

/** The earlier page, with what the menus cover disabled, if all that they leave in view is as it was. */
function underMenus(page: Thing[], earlier: Thing[], menus: Thing[]): Thing[] {
  const isCovered = ({ box }: Thing): boolean =>
    menus.some((menu) => gapAcross(menu.box, box) < MENU_SHADOW && gapDown(menu.box, box) < MENU_SHADOW);
  const inView = (things: Thing[]): string[] =>
    things.flatMap((each) => {
      if (each.children) return inView(each.children);
      return each.name && !isCovered(each) ? `${each.name} ${each.value} ${each.checked} ${each.box.y}` : [];
    });
  const shut = (thing: Thing): Thing =>
    thing.children
      ? { ...thing, children: thing.children.map(shut) }
      : isCovered(thing)
        ? { ...thing, disabled: true }
        : thing;
  return earlier.length > 0 && inView(page).join() === inView(earlier).join() ? earlier.map(shut) : page;
}
