// Finding an icon by its look. `preact-sdk/vision` gives each shape on the screen a crop, as an attribute.
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import type { Tree } from "./tree.js";

export const CROP_SIDE = 16;
/** How the ref of an element that was made from pixels begins. */
export const PIXEL_REF = "pixels:";
/** Stands for text that could not be read, and so equals no value. */
export const UNREADABLE = "\uFFFD";

/** `difference` is at most `same` for one shape at two sizes, and no rival may come within `margin` of the best. */
const LIMITS = { same: 0.26, margin: 0.1, tint: 4 };
/** Shapes are compared by their most different part of this side, so that a small badge is not averaged away. */
const WINDOW = 4;
/** How far a neighbour may be, in the shape's own sizes. */
const REACH = 3;
const LEVELS = 25;
const LETTER_A = 97;

export function isFromPixels(ref: string): boolean {
  return ref.startsWith(PIXEL_REF);
}

/** One letter a level: two for the tint, then the cells row by row. A flat shape has no cells. */
export function encodeCrop({ colour, cells }: { colour: [number, number, number]; cells: number[] }): string {
  const [red, green, blue] = colour;
  const tint = [red - green, (red + green) / 2 - blue].map((axis) => (axis + 255) / 510);
  return String.fromCharCode(...[...tint, ...cells].map((level) => LETTER_A + Math.round(level * LEVELS)));
}

export function cellsOf(crop: string): number[] {
  return [...crop.slice(2)].map((letter) => (letter.charCodeAt(0) - LETTER_A) / LEVELS);
}

/** A patch is a place that is listed only when a look asks for it, so its coming and going shows no effect. */
export function patchOf(subject: ScreenElement | Target | undefined): string | undefined {
  return subject?.attributes?.patch;
}

/** The element's crop, unless it has none or is flat. */
export function shapeOf(element: ScreenElement | undefined): string | undefined {
  const crop = element?.attributes?.crop;
  return crop?.length === 2 + CROP_SIDE ** 2 ? crop : undefined;
}

/** The candidates that look like the crop: one if there is a clear winner, and else all that are in doubt. */
export function likeCrop(tree: Tree, candidates: ScreenElement[], crop: NonNullable<Target["crop"]>): ScreenElement[] {
  const { shape, beside } = crop;
  const placed = candidates.filter((each) => !beside || difference(beside, shapeBeside(tree, each)) <= LIMITS.same);
  const differences = placed.map((each) => difference(shape, shapeOf(each)));
  const best = Math.min(...differences);
  return best > LIMITS.same ? [] : placed.filter((_, at) => (differences[at] as number) < best + LIMITS.margin);
}

/** Whether a crop, or the lack of one, is the element's too. */
export function isLike(crop: string | undefined, { attributes }: ScreenElement): boolean {
  return crop === attributes?.crop || (crop !== undefined && difference(crop, attributes?.crop) <= LIMITS.same);
}

/** The nearest other shape, if it is close by and no twin. */
export function shapeBeside(tree: Tree, element: ScreenElement): string | undefined {
  const { x, y, width, height } = element.box;
  const distance = ({ box }: ScreenElement): number =>
    Math.hypot(box.x - x + (box.width - width) / 2, box.y - y + (box.height - height) / 2);
  const reach = REACH * Math.max(width, height);
  const near = tree.screen.elements.filter((each) => each !== element && shapeOf(each) && distance(each) <= reach);
  const shape = shapeOf(near.sort((a, b) => distance(a) - distance(b))[0]);
  return shape && difference(shape, shapeOf(element)) > LIMITS.same ? shape : undefined;
}

/** From 0, for the same shape and tint, to 1. */
export function difference(a: string, b: string | undefined): number {
  const at = (index: number): number => a.charCodeAt(index) - (b as string).charCodeAt(index);
  if (a.length !== b?.length || Math.hypot(at(0), at(1)) > LIMITS.tint) return 1;
  let worst = 0;
  for (let top = 0; top <= CROP_SIDE - WINDOW; top++)
    for (let left = 0; left <= CROP_SIDE - WINDOW; left++) {
      let sum = 0;
      for (let row = top; row < top + WINDOW; row++)
        for (let column = left; column < left + WINDOW; column++) sum += Math.abs(at(2 + row * CROP_SIDE + column));
      worst = Math.max(worst, sum);
    }
  return worst / (LEVELS * WINDOW ** 2);
}
