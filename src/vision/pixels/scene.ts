// Everything that can be made out in a picture, as a tree.
import { PreactError } from "../../core/errors.js";
import { centreOf } from "../../core/locate/ground.js";
import type { Box } from "../../core/screen.js";
import { areaOf, bottom, encloses, gapAcross, gapDown, right } from "../../pictures/boxes.js";
import { colourAt, type Raster } from "../../pictures/raster.js";
import type { Reader } from "../ocr.js";
import { arrange, group, linesOf } from "./layout.js";
import { PHRASE_GAP, phrasesOf } from "./phrases.js";
import { type Mark, type Panel, segment } from "./segment.js";
import type { Thing } from "./thing.js";
import { Widgets } from "./widgets.js";

const MAX_MARKS = 30_000;
const MAX_PANELS = 3000;
/** The widest rule between the rows or cells of a table. */
const RULE = 3;
/** What lies behind a dialog is at most this bright, by its share of the dialog's brightness. */
const DIMMED = 0.8;

export interface Scene {
  /** Empty while a dialog shuts it out, since it is then dimmed and partly covered. */
  page: Thing[];
  menus: Thing[];
  dialog?: Thing;
}

export function sceneOf(raster: Raster, reader: Reader): Promise<Scene> {
  return new Survey(raster, reader).scene();
}

class Survey {
  readonly #raster: Raster;
  readonly #frame: Box;
  readonly #widgets: Widgets;
  /** From the smallest. */
  readonly #panels: Panel[];
  readonly #pictures: Box[];
  readonly #inside: Map<Panel | undefined, Panel[]>;

  constructor(raster: Raster, reader: Reader) {
    this.#raster = raster;
    this.#frame = { x: 0, y: 0, width: raster.width, height: raster.height };
    this.#widgets = new Widgets(raster, reader);
    const { panels, pictures } = segment(raster);
    panels.sort((a, b) => areaOf(a.box) - areaOf(b.box));
    this.#pictures = pictures;
    if (panels.length > MAX_PANELS || panels.reduce((sum, { marks }) => sum + marks.length, 0) > MAX_MARKS)
      throw new PreactError("bad_picture", "The picture holds too much to be read. Show less of the app at once.");
    this.#panels = panels;
    const holderOf = ({ box }: Panel, at: number): Panel | undefined =>
      panels.find((other, index) => index > at && encloses(other.box, box));
    this.#inside = Map.groupBy(panels, holderOf);
  }

  async scene(): Promise<Scene> {
    for (const panel of this.#panels.filter((each) => this.#mayBeDialog(each))) {
      const children = arrange(await this.#contentOf(panel), this.#frame);
      const parts = children.flatMap((line) => line.children ?? []);
      const name = parts.find(({ role }) => role === "heading" || role === "text")?.name ?? "";
      if (parts.some(({ role }) => role === "button"))
        return { page: [], menus: [], dialog: { role: "dialog", name, box: panel.box, modal: true, children } };
    }
    const all = await Promise.all((this.#inside.get(undefined) ?? []).map((panel) => this.#thingsOf(panel)));
    const { menus = [], page = [] } = Object.groupBy(all.flat(), ({ role }) => (role === "menu" ? "menus" : "page"));
    const pictures = this.#pictures.map((box) => this.#widgets.canvas(box));
    return { page: [...pictures, ...arrange(page, this.#frame)], menus };
  }

  /** One thing, or all that is on it if it is only a background. */
  async #thingsOf(panel: Panel): Promise<Thing[]> {
    const isLeaf = !this.#inside.has(panel);
    if (isLeaf && this.#isMenu(panel)) {
      const items = await this.#contentOf(panel);
      const children = items.map((item) => (item.name ? { ...item, role: "menuitem" } : item));
      return [group("menu", linesOf(children).flat(), panel.box)];
    }
    const isBackground = this.#isBackground(panel);
    const widget = isLeaf && !isBackground && (await this.#widgets.ofPanel(panel));
    if (widget) return [widget];
    const things = await this.#contentOf(panel);
    const { menus = [], rest = [] } = Object.groupBy(things, ({ role }) => (role === "menu" ? "menus" : "rest"));
    const isCard = !isBackground && rest.length > 1;
    return isCard ? [group("generic", arrange(rest, this.#frame), panel.box), ...menus] : things;
  }

  async #contentOf(panel: Panel): Promise<Thing[]> {
    const { width, height } = this.#frame;
    const covers = this.#covers;
    // Part of a name is another name, so what the picture's edge cuts is left out, and what a menu may cut is marked.
    const whole = phrasesOf(panel.marks).filter(
      ({ box }) => box.x > 0 && box.y > 0 && right(box) < width && bottom(box) < height,
    );
    const drawn = whole.map(async (phrase) => {
      const thing = await this.#widgets.ofPhrase(phrase);
      const { box } = phrase;
      const isCut = ({ box: cover }: Panel): boolean =>
        !encloses(cover, box) && gapDown(cover, box) < 1 && gapAcross(cover, box) < PHRASE_GAP * box.height;
      return thing.name && covers.some(isCut) ? { ...thing, name: `${thing.name}…` } : thing;
    });
    const nested = (this.#inside.get(panel) ?? []).map((each) => this.#thingsOf(each));
    return (await Promise.all([...drawn, ...nested])).flat();
  }

  #floating?: Panel[];

  /** The panels that lie across the edge of a wider one. */
  get #covers(): Panel[] {
    const crosses = (a: Box, b: Box): boolean =>
      a.width < b.width && gapAcross(a, b) < -RULE && gapDown(a, b) < -RULE && !encloses(b, a);
    const isRectangle = ({ box, colour }: Panel): boolean =>
      [box.x + 1, right(box) - 2].every((x) => String(colourAt(this.#raster, x, centreOf(box).y)) === String(colour));
    this.#floating ??= this.#panels.filter(
      (panel) => isRectangle(panel) && this.#panels.some((other) => crosses(panel.box, other.box)),
    );
    return this.#floating;
  }

  #isMenu(panel: Panel): boolean {
    const hasLines = panel.marks.some((mark) => gapDown(mark.box, (panel.marks[0] as Mark).box) > RULE);
    return this.#covers.includes(panel) && hasLines && panel.box.width < this.#frame.width / 2;
  }

  /** It spans the picture, or is one of several rows or cells that are edge to edge. */
  #isBackground({ box }: Panel): boolean {
    const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= RULE;
    const abuts = ({ box: other }: Panel): boolean =>
      other !== box &&
      ((isNear(other.x, box.x) && isNear(other.width, box.width) && isNear(gapDown(other, box), 0)) ||
        (isNear(other.y, box.y) && isNear(other.height, box.height) && isNear(gapAcross(other, box), 0)));
    const isBand = box.width >= 0.6 * this.#frame.width && box.width > 12 * box.height;
    return box.width >= 0.9 * this.#frame.width || isBand || this.#panels.some(abuts);
  }

  /** In the middle, and over a page that is dimmed or that it plainly covers. */
  #mayBeDialog(panel: Panel): boolean {
    const { box, colour } = panel;
    const { width, height } = this.#frame;
    const isCentral = Math.abs(centreOf(box).x - width / 2) < width / 50 && box.width < 0.9 * width;
    if (!isCentral || !this.#inside.has(panel) || Math.abs(centreOf(box).y - height / 2) > height / 4) return false;
    const brightness = (each: number[]): number => Math.max(...each);
    const limit = DIMMED * brightness(colour);
    const isDimmed = this.#panels.every((other) => encloses(box, other.box) || brightness(other.colour) < limit);
    return isDimmed || this.#covers.includes(panel);
  }
}
