// Finding a place by the pixels around it, where nothing can be made out: on a map, a photo or a grid.
import { CROP_SIDE, cellsOf, difference, encodeCrop } from "../../core/locate/crops.js";
import type { Box, Point } from "../../core/screen.js";
import { type Colour, colourAt, type Raster } from "../../pictures/raster.js";

/** The sides tried for a new patch, until it is unique. */
const SIDES = [32, 48, 72, 108, 160];
/** In the order tried. Refining reaches those between. */
const SCALES = [1, 1.25, 0.8, 1.5, 0.67, 1.12, 0.9, 2, 1.75, 0.5];
/** Correlations: worth refining, a match, and too like it to be told apart. */
const LIKENESS = { rough: 0.65, match: 0.9, rival: 0.82 };
/** The most that any part of a match may differ, so that another icon on the same ground is no match. */
const MAX_DIFFERENCE = 0.16;
/** The least spread of greys in a patch that is not flat. */
const MIN_SPREAD = 24;
const MAX_PEAKS = 12;
const ROUGH_SIDE = CROP_SIDE / 2;

/** A square about a point. */
interface Spot extends Point {
  side: number;
}

/** `likeness` is negative where light and dark have changed places. */
interface Match extends Spot {
  likeness: number;
}

/** A patch is written as its centre, its side and its crop. */
export class Patches {
  readonly #raster: Raster;
  /** For each pixel corner, the sum of the greys above and left of it. Sums wrap around, and their differences do not. */
  readonly #sums: Int32Array;
  readonly #found = new Map<string, Box[]>();

  constructor(raster: Raster) {
    const { width, height, data } = raster;
    const sums = new Int32Array((width + 1) * (height + 1));
    for (let y = 0, at = 0; y < height; y++)
      for (let x = 0, row = 0, to = (y + 1) * (width + 1) + 1; x < width; x++, to++, at += 3) {
        row += ((data[at] as number) + 2 * (data[at + 1] as number) + (data[at + 2] as number)) >> 2;
        sums[to] = (sums[to - width - 1] as number) + row;
      }
    this.#raster = raster;
    this.#sums = sums;
  }

  /** The smallest patch about the point that is like no other place. Gives nothing if all are flat, or not allowed. */
  cut(point: Point, isAllowed: (box: Box) => boolean): { patch: string; box: Box } | undefined {
    for (const side of SIDES) {
      const spot = { x: Math.round(point.x), y: Math.round(point.y), side };
      const cells = this.#cells(spot);
      if (!cells || !isAllowed(boxOf(spot))) return undefined;
      if (Math.max(...cells) - Math.min(...cells) < MIN_SPREAD) continue;
      const rivals = this.#scan(cells, side).filter((match) => !isSamePlace(match, spot));
      if (rivals.length === 0) return { patch: `${spot.x} ${spot.y} ${side} ${this.#crop(spot)}`, box: boxOf(spot) };
    }
    return undefined;
  }

  /** One box for a clear winner, and several where there is doubt. */
  find(patch: string): Box[] {
    return this.#found.getOrInsertComputed(patch, () => {
      const [, x, y, side, crop = ""] = /^(\d+) (\d+) (\d{2,3}) ([a-z]{258})$/.exec(patch) ?? [];
      if (!side) return [];
      const cells = cellsOf(crop);
      const isMatch = (match: Match): boolean =>
        Math.abs(match.likeness) >= LIKENESS.match &&
        difference(crop, this.#crop(match, match.likeness < 0)) <= MAX_DIFFERENCE;
      // A match near the last spot saves trying other sizes. The rest of the picture is still searched for a twin.
      const near = this.#refine(cells, { x: Number(x), y: Number(y), side: Number(side) });
      for (const each of isMatch(near) ? [near.side] : SCALES.map((scale) => scale * Number(side))) {
        const matches = this.#scan(cells, each);
        if (matches.some(isMatch)) return matches.map(boxOf);
      }
      return [];
    });
  }

  /** Every place that is at least a rival. */
  #scan(cells: number[], side: number): Match[] {
    const matches: Match[] = [];
    for (const peak of this.#peaks(halved(cells), side)) {
      const match = this.#refine(cells, peak);
      const isNew = !matches.some((other) => isSamePlace(other, match));
      if (isNew && Math.abs(match.likeness) >= LIKENESS.rival) matches.push(match);
    }
    return matches;
  }

  /** The best few places by a rough pattern, tried at every half of its cell. */
  #peaks(rough: number[], side: number): Spot[] {
    const step = side / CROP_SIDE;
    const [columns, rows] = [Math.floor(this.#raster.width / step) - 1, Math.floor(this.#raster.height / step) - 1];
    const means = new Float32Array(Math.max(0, columns) * Math.max(0, rows));
    for (let row = 0, at = 0; row < rows; row++)
      for (let column = 0; column < columns; column++) means[at++] = this.#mean(column * step, row * step, 2 * step);
    const found = roughMatches(means, columns, standardised(rough)).map(({ x, y, likeness }) => ({
      x: x * step + side / 2,
      y: y * step + side / 2,
      side,
      likeness,
    }));
    const peaks: Spot[] = [];
    for (const match of found.sort((a, b) => b.likeness - a.likeness))
      if (peaks.length < MAX_PEAKS && !peaks.some((peak) => isSamePlace(peak, match))) peaks.push(match);
    return peaks;
  }

  /** Climbs to the best place and size nearby. */
  #refine(cells: number[], from: Spot): Match {
    const pattern = standardised(cells);
    const scored = (spot: Spot): Match => {
      const seen = standardised(this.#cells(spot) ?? []);
      return { ...spot, likeness: seen.reduce((sum, grey, at) => sum + grey * (pattern[at] as number), 0) };
    };
    let best = scored(from);
    for (let moves = 0; moves < CROP_SIDE; moves++) {
      const { x, y, side } = best;
      const around = [-1, 1].flatMap((by) => [
        { x: x + by, y, side },
        { x, y: y + by, side },
        { x, y, side: side + by },
      ]);
      const next = around.map(scored).reduce((a, b) => (Math.abs(b.likeness) > Math.abs(a.likeness) ? b : a), best);
      if (next === best) break;
      best = next;
    }
    return best;
  }

  #crop(spot: Spot, isInverted = false): string {
    const greys = this.#cells(spot) ?? [];
    const [low, high] = [Math.min(...greys), Math.max(...greys)];
    const cells = greys.map((grey) => (isInverted ? high - grey : grey - low) / Math.max(1, high - low));
    const middle = [-2, -1, 0, 1, 2].flatMap((down, _, all) =>
      all.map((across) => colourAt(this.#raster, spot.x + (across * spot.side) / 10, spot.y + (down * spot.side) / 10)),
    );
    const mean = (channel: number): number =>
      middle.reduce((sum, each) => sum + (each[channel] as number), 0) / middle.length;
    return encodeCrop({ colour: [0, 1, 2].map(mean) as Colour, cells });
  }

  /** Gives nothing for a spot that reaches past the picture. */
  #cells({ x, y, side }: Spot): number[] | undefined {
    const [left, top, cell] = [x - side / 2, y - side / 2, side / CROP_SIDE];
    if (left < 0 || top < 0 || left + side > this.#raster.width || top + side > this.#raster.height) return undefined;
    return Array.from({ length: CROP_SIDE ** 2 }, (_, at) =>
      this.#mean(left + (at % CROP_SIDE) * cell, top + Math.floor(at / CROP_SIDE) * cell, cell),
    );
  }

  #mean(x: number, y: number, side: number): number {
    const [sums, stride] = [this.#sums, this.#raster.width + 1];
    const left = Math.round(x);
    const top = Math.round(y);
    const width = Math.max(1, Math.round(x + side) - left);
    const height = Math.max(1, Math.round(y + side) - top);
    const above = top * stride + left;
    const below = above + height * stride;
    const sum =
      (sums[below + width] as number) -
      (sums[below] as number) -
      (sums[above + width] as number) +
      (sums[above] as number);
    return (sum | 0) / (width * height);
  }
}

/** Each corner at which every second one of the means correlates with the pattern. This is where a search spends its time. */
function roughMatches(means: Float32Array, columns: number, rough: number[]): (Point & { likeness: number })[] {
  const pattern = Float32Array.from(rough);
  const found: (Point & { likeness: number })[] = [];
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let y = 0; (y + CROP_SIDE - 1) * columns <= means.length && columns > 0; y++) {
    // The spread of a window comes from those of its columns, which its neighbours share.
    for (let x = 0; x < columns; x++) {
      let sum = 0;
      let square = 0;
      for (let down = 0, at = y * columns + x; down < ROUGH_SIDE; down++, at += 2 * columns) {
        sum += means[at] as number;
        square += (means[at] as number) ** 2;
      }
      sums[x] = sum;
      squares[x] = square;
    }
    for (let x = 0; x + CROP_SIDE - 2 < columns; x++) {
      let sum = 0;
      let square = 0;
      for (let at = x; at < x + CROP_SIDE; at += 2) {
        sum += sums[at] as number;
        square += squares[at] as number;
      }
      const spread = square - (sum * sum) / pattern.length;
      if (spread < pattern.length) continue;
      let product = 0;
      for (let cell = 0, from = y * columns + x; cell < pattern.length; from += 2 * columns)
        for (let at = from; at < from + CROP_SIDE; at += 2)
          product += (means[at] as number) * (pattern[cell++] as number);
      const likeness = Math.abs(product) / Math.sqrt(spread);
      if (likeness >= LIKENESS.rough) found.push({ x, y, likeness });
    }
  }
  return found;
}

function boxOf({ x, y, side }: Spot): Box {
  return { x: x - side / 2, y: y - side / 2, width: side, height: side };
}

function isSamePlace(a: Spot, b: Spot): boolean {
  return Math.hypot(a.x - b.x, a.y - b.y) < a.side / 4;
}

/** With a mean of 0 and a length of 1, so that the product of two is their correlation. */
function standardised(greys: number[]): number[] {
  const mean = greys.reduce((sum, grey) => sum + grey, 0) / greys.length;
  const length = Math.hypot(...greys.map((grey) => grey - mean)) || 1;
  return greys.map((grey) => (grey - mean) / length);
}

function halved(cells: number[]): number[] {
  return Array.from({ length: ROUGH_SIDE ** 2 }, (_, at) => {
    const first = 2 * (Math.floor(at / ROUGH_SIDE) * CROP_SIDE + (at % ROUGH_SIDE));
    return [0, 1, CROP_SIDE, CROP_SIDE + 1].reduce((sum, offset) => sum + (cells[first + offset] as number), 0);
  });
}
