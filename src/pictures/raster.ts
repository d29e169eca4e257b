// A picture as plain pixels.
import { messageOf, PreactError } from "../core/errors.js";
import type { Box } from "../core/screen.js";
import { load, MAX_PIXELS } from "./png.js";

export interface Raster {
  width: number;
  height: number;
  /** Red, green and blue, row by row. */
  data: Uint8Array;
}

export type Colour = [red: number, green: number, blue: number];

export async function decode(picture: Uint8Array): Promise<Raster> {
  try {
    const image = await load(picture);
    const { data, info } = await image
      .flatten({ background: "#fff" })
      .toColourspace("srgb")
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data };
  } catch (error) {
    const advice = `Give a whole PNG or JPEG of at most ${MAX_PIXELS / 1e6} million pixels.`;
    throw new PreactError("bad_picture", `The picture cannot be read (${messageOf(error).trim()}). ${advice}`);
  }
}

/** The part of the picture in a box of whole pixels that lies inside it. */
export function cut(raster: Raster, { x, y, width, height }: Box): Raster {
  if (width === raster.width && height === raster.height) return raster;
  const data = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    const from = ((y + row) * raster.width + x) * 3;
    data.set(raster.data.subarray(from, from + width * 3), row * width * 3);
  }
  return { width, height, data };
}

/** A point outside the picture has the colour of the nearest one inside. */
export function colourAt({ width, height, data }: Raster, x: number, y: number): Colour {
  const within = (value: number, size: number): number => Math.min(Math.max(Math.floor(value), 0), size - 1);
  const at = (within(y, height) * width + within(x, width)) * 3;
  return [data[at] as number, data[at + 1] as number, data[at + 2] as number];
}

/** From 0 to 255. */
export function contrast(a: Colour, b: Colour): number {
  return (Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2])) / 3;
}
