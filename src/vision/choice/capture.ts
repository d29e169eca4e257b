// Whether a screenshot that a choice was made on still holds.
import type { Point } from "../../core/screen.js";
import { colourAt, contrast, decode } from "../../pictures/raster.js";

const NOTICEABLE = 16;
/** How far above and below a point, as a share of the height, nothing may change but a caret. */
const BAND = 0.1;
const CARET_WIDTH = 4;
/** The share of all pixels that may change elsewhere, as a clock's do. */
const ELSEWHERE = 0.002;

/** `point` is in fractions of the picture. */
export async function isStale(then: Uint8Array, now: Uint8Array | undefined, point: Point): Promise<boolean> {
  if (!now) return true;
  if (Buffer.compare(then, now) === 0) return false;
  const [old, current] = await Promise.all([decode(then), decode(now)]);
  const { width, height } = old;
  if (width !== current.width || height !== current.height) return true;
  const columns = new Set<number>();
  let changed = 0;
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      if (contrast(colourAt(old, x, y), colourAt(current, x, y)) < NOTICEABLE) continue;
      changed++;
      if (Math.abs(y / height - point.y) <= BAND) columns.add(x);
    }
  return columns.size > CARET_WIDTH || changed > ELSEWHERE * width * height;
}

/** A model that is shown nothing would choose all the same. */
export async function isBlank(picture: Uint8Array): Promise<boolean> {
  const { data } = await decode(picture);
  return Buffer.compare(data.subarray(3), data.subarray(0, -3)) === 0;
}
