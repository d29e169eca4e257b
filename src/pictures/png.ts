// Covering, shrinking and cropping screenshots. sharp is loaded on first use, which replay from a tree never makes.
import type { Sharp, SharpOptions } from "sharp";
import type { Size } from "../core/model/conversation.js";
import type { Box } from "../core/screen.js";

/** Glyphs may reach a little past their element's box. */
const MARGIN = 2;
const GREY = "#808080";
/** An 8K display has 33 million. */
export const MAX_PIXELS = 36_000_000;

export async function cover(png: Uint8Array, size: Size, boxes: Box[]): Promise<Uint8Array> {
  if (boxes.length === 0) return png;
  const image = await load(png);
  const pixels = await image.metadata();
  const patches = boxes
    .map(({ x, y, width, height }) => ({
      x: x - MARGIN,
      y: y - MARGIN,
      width: width + 2 * MARGIN,
      height: height + 2 * MARGIN,
    }))
    .map((box) => inPixels(box, size, pixels))
    .filter(({ width, height }) => width > 0 && height > 0)
    .map(({ left, top, ...patch }) => ({
      left,
      top,
      input: { create: { ...patch, channels: 3 as const, background: GREY } },
    }));
  return image.composite(patches).png().toBuffer();
}

/** The picture at exactly this size, as a PNG in base64. */
export async function resized(png: Uint8Array, { width, height }: Size): Promise<string> {
  return base64((await load(png)).resize(width, height, { fit: "fill" }));
}

/** A part of the picture, given in the units of `size` and enlarged to fit it, as a PNG in base64. */
export async function enlarged(png: Uint8Array, size: Size, box: Box): Promise<string> {
  const image = await load(png);
  return base64(image.extract(inPixels(box, size, await image.metadata())).resize({ ...size, fit: "inside" }));
}

/** Rounded outward, and cut to the picture. */
export function inPixels(
  { x, y, width, height }: Box,
  units: Size,
  pixels: Size,
): Size & { left: number; top: number } {
  const [across, down] = [pixels.width / units.width, pixels.height / units.height];
  const [left, top] = [Math.max(0, Math.floor(x * across)), Math.max(0, Math.floor(y * down))];
  const right = Math.min(pixels.width, Math.ceil((x + width) * across));
  const bottom = Math.min(pixels.height, Math.ceil((y + height) * down));
  return { left, top, width: right - left, height: bottom - top };
}

export async function load(png: Uint8Array, options: SharpOptions = {}): Promise<Sharp> {
  const { default: sharp } = await import("sharp");
  return sharp(png, { limitInputPixels: MAX_PIXELS, ...options });
}

async function base64(image: Sharp): Promise<string> {
  return (await image.png().toBuffer()).toString("base64");
}
