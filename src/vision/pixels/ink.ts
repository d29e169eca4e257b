// A part of a picture as how far each pixel stands out from its ground, which is the same in a light and a dark theme.
import { CROP_SIDE, encodeCrop } from "../../core/locate/crops.js";
import type { Box } from "../../core/screen.js";
import { type Colour, colourAt, contrast, type Raster } from "../../pictures/raster.js";

export interface Ink {
  width: number;
  height: number;
  /** From 0 for the ground to 255 for what stands out most. */
  data: Uint8Array;
  /** The mean colour of what stands out. */
  colour: Colour;
}

/** A picture that is all ink has no shape to be known by. */
const FLAT_SHARE = 0.93;
/** How many samples across each cell of a crop is averaged from. */
const SAMPLES = 6;

export function inkOf(raster: Raster, { x, y, width, height }: Box, ground: Colour): Ink {
  const levels = new Float32Array(width * height);
  const sum: Colour = [0, 0, 0];
  let [peak, weights] = [1, 1e-9];
  for (let at = 0; at < levels.length; at++) {
    const colour = colourAt(raster, x + (at % width), y + at / width);
    const level = contrast(colour, ground);
    if (level === 0) continue;
    levels[at] = level;
    peak = Math.max(peak, level);
    const weight = level * level;
    weights += weight;
    sum[0] += colour[0] * weight;
    sum[1] += colour[1] * weight;
    sum[2] += colour[2] * weight;
  }
  const data = new Uint8Array(levels.map((level) => (255 * level) / peak + 0.5));
  return { width, height, data, colour: sum.map((each) => each / weights) as Colour };
}

/** The mean level, from 0 to 1, of a part of the ink. */
export function density({ data, width: stride }: Ink, { x, y, width, height }: Box): number {
  let sum = 0;
  for (let row = y; row < y + height; row++)
    for (const level of data.subarray(row * stride + x, row * stride + x + width)) sum += level;
  return sum / (255 * width * height);
}

/** The ink fitted into a small square, so that its size on the screen does not matter. */
export function cropOf(ink: Ink): string {
  const { width, height, data, colour } = ink;
  if (density(ink, { x: 0, y: 0, width, height }) > FLAT_SHARE) return encodeCrop({ colour, cells: [] });
  const side = Math.max(width, height);
  const samples = CROP_SIDE * SAMPLES;
  const sums = new Array<number>(CROP_SIDE ** 2).fill(0);
  const pixel = (sample: number, size: number): number =>
    Math.floor(((sample + 0.5) / samples) * side - (side - size) / 2);
  for (let down = 0; down < samples; down++)
    for (let across = 0; across < samples; across++) {
      const [x, y] = [pixel(across, width), pixel(down, height)];
      const cell = Math.floor(down / SAMPLES) * CROP_SIDE + Math.floor(across / SAMPLES);
      if (x >= 0 && x < width && y >= 0 && y < height) (sums[cell] as number) += data[y * width + x] as number;
    }
  const peak = Math.max(1, ...sums);
  return encodeCrop({ colour, cells: sums.map((sum) => sum / peak) });
}
