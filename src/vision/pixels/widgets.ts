// What a phrase or a small panel is: text, an icon, a button or a field.
import { hash } from "node:crypto";
import { UNREADABLE } from "../../core/locate/crops.js";
import type { Box } from "../../core/screen.js";
import { around, bottom, gapAcross, right } from "../../pictures/boxes.js";
import { type Colour, colourAt, contrast, cut, type Raster } from "../../pictures/raster.js";
import type { Reader } from "../ocr.js";
import { losesAccent } from "./accents.js";
import { cropOf, density, type Ink, inkOf } from "./ink.js";
import { type Phrase, phrasesOf } from "./phrases.js";
import type { Mark, Panel } from "./segment.js";
import type { Thing } from "./thing.js";

/** In a larger picture it is the place that matters, as in a canvas. */
const MAX_ICON = 200;
/** Colours that differ by less are taken for one. */
const FAINT = 10;

export class Widgets {
  readonly #raster: Raster;
  readonly #reader: Reader;

  constructor(raster: Raster, reader: Reader) {
    this.#raster = raster;
    this.#reader = reader;
  }

  async ofPhrase({ kind, box, marks, ground, isUnderlined }: Phrase): Promise<Thing> {
    const ink = inkOf(this.#raster, box, ground);
    if (kind === "square" && box.width < MAX_ICON / 4) {
      const inset = Math.ceil(box.width / 5);
      const inside = density(ink, { x: inset, y: inset, width: box.width - 2 * inset, height: box.height - 2 * inset });
      if (inside < 0.95) return { role: "checkbox", name: "", box, checked: inside > 0.2 };
    }
    const mayBeDigit = box.width < 0.9 * box.height && box.height < MAX_ICON / 2;
    const text = kind === "words" || mayBeDigit ? await this.#reader.read(ink) : undefined;
    // One shape that reads as one letter, as an arrow does as "v" or "Vv", is more likely an icon.
    const isOneLetter = marks.length === 1 && /^(\p{L})\1?$/iu.test(text ?? "");
    const isText = !isOneLetter && (kind === "words" ? /[\p{L}\p{N}]/u : /^\d$/).test(text ?? "");
    // What has the shape of a word is never kept as a crop, since it may be a secret.
    if (
      !isText &&
      (kind !== "words" || (marks.length <= 3 && box.width <= 3 * box.height) || box.height > MAX_ICON / 2)
    )
      return this.#picture(box, ground);
    const role = isUnderlined ? "link" : isRed(ink.colour) ? "alert" : "text";
    return {
      role,
      name: vetted(text, ink, marks),
      box,
      letters: Math.max(...marks.map((mark) => mark.box.height)),
    };
  }

  /** Gives nothing for a panel that only holds other things. */
  async ofPanel(panel: Panel): Promise<Thing | undefined> {
    const { box } = panel;
    const marks = panel.marks.toSorted((a, b) => right(a.box) - right(b.box));
    const hasArrow = this.#endsInArrow(box, marks);
    const content = hasArrow || endsInCaret(box, marks) ? marks.slice(0, -1) : marks;
    const phrases = phrasesOf(content);
    const words = phrases.filter(({ kind }) => kind === "words");

    const isCentred = phrases.length > 0 && isCentredIn(box, around(phrases));
    const isStacked = words.length === 2 && words.every((each) => isCentredIn(box, each.box));
    if (isCentred && !hasArrow && (words.length <= 1 || isStacked)) return this.#button(box, phrases);

    const outside = colourAt(this.#raster, box.x - 4, box.y + box.height / 2);
    const isOneLine = phrases.length <= 1 && box.width >= 2 * box.height;
    if (isOneLine && (hasArrow || this.#looksEditable(panel, outside))) return this.#field(box, phrases[0], hasArrow);
    return marks.length === 0 ? this.#picture(box, outside) : undefined;
  }

  async #button(box: Box, phrases: Phrase[]): Promise<Thing> {
    const parts = await Promise.all(phrases.toSorted((a, b) => a.box.y - b.box.y).map((each) => this.ofPhrase(each)));
    const name = parts.flatMap((part) => part.name || []).join(" ");
    if (name) return { role: "button", name, box };
    return { ...this.#picture(around(phrases), (phrases[0] as Phrase).ground), role: "button", box };
  }

  async #field(box: Box, phrase: Phrase | undefined, hasArrow: boolean): Promise<Thing> {
    const field = { role: hasArrow ? "combobox" : "textbox", name: "", box };
    if (!phrase) return { ...field, value: "" };
    if (phrase.marks.every(isBullet))
      return { ...field, value: "•".repeat(phrase.marks.length), attributes: { type: "password" } };
    const ink = inkOf(this.#raster, phrase.box, phrase.ground);
    return { ...field, value: vetted(await this.#reader.read(ink), ink, phrase.marks) };
  }

  #picture(box: Box, ground: Colour): Thing {
    if (Math.max(box.width, box.height) > MAX_ICON) return this.canvas(box);
    return { role: "img", name: "", box, attributes: { crop: cropOf(inkOf(this.#raster, box, ground)) } };
  }

  /** Its crop is only a digest: enough to tell that it has changed, and no shape to be found by. */
  canvas(box: Box): Thing {
    const crop = hash("sha1", cut(this.#raster, box).data);
    return { role: "img", name: "", box, attributes: { crop, tag: "canvas" } };
  }

  /** A field has a border, or is paper white. */
  #looksEditable({ box, colour }: Panel, outside: Colour): boolean {
    const edge = colourAt(this.#raster, box.x - 1, box.y + box.height / 2);
    const hasBorder = contrast(edge, colour) + contrast(edge, outside) > contrast(colour, outside) + FAINT;
    return hasBorder || contrast(colour, [255, 255, 255]) < 2;
  }

  /** A drop-down's arrow stands apart at the right, and narrows downward. */
  #endsInArrow(panel: Box, marks: Mark[]): boolean {
    const [last, before] = [marks.at(-1), marks.at(-2)];
    if (!last || !before || gapAcross(before.box, last.box) < 5) return false;
    const { width, height } = last.box;
    if (width < 1.25 * height || height < 4 || right(panel) - right(last.box) > 0.7 * panel.height) return false;
    const ink = inkOf(this.#raster, last.box, last.ground);
    const corner = (y: number): number => density(ink, { x: 0, y, width: Math.ceil(width / 4), height: height >> 1 });
    return corner(0) > 3 * corner(height - (height >> 1));
  }
}

/** The reading, with a mark if it does not account for the ink. */
function vetted(text: string | undefined, ink: Ink, marks: Mark[]): string {
  return text && !losesAccent(text, ink, marks) ? text : `${text?.replace(UNREADABLE, "") ?? ""}${UNREADABLE}`;
}

function isCentredIn(panel: Box, box: Box): boolean {
  const [before, after] = [box.x - panel.x, right(panel) - right(box)];
  return Math.abs(before - after) <= Math.max(4, 0.2 * (before + after));
}

/** A caret blinks, and must not be read as a letter. It is thin, and outreaches the text at both ends. */
function endsInCaret(panel: Box, marks: Mark[]): boolean {
  const last = marks.at(-1)?.box;
  if (!last || last.width > Math.max(2, last.height / 10)) return false;
  if (marks.length === 1) return last.height > panel.height / 3;
  const text = around(marks.slice(0, -1));
  return last.y < text.y && (bottom(last) > bottom(text) || last.height > 0.6 * panel.height);
}

function isBullet({ box, fill }: Mark): boolean {
  return fill > 0.7 && Math.abs(box.width - box.height) <= 1 && box.width >= 3 && box.height <= 7;
}

function isRed([red, green, blue]: Colour): boolean {
  return red > 100 && red > 2 * Math.max(green, blue);
}
