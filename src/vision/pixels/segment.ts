// Splitting a picture into panels, which are areas of one colour, and the marks that are drawn on them.
import type { Box } from "../../core/screen.js";
import { areaOf } from "../../pictures/boxes.js";
import { type Colour, colourAt, type Raster } from "../../pictures/raster.js";

/** A background, or the inside of a button, field, row or dialog. */
export interface Panel {
  box: Box;
  colour: Colour;
  marks: Mark[];
}

/** A glyph, an icon or a part of one. */
export interface Mark {
  box: Box;
  /** How much of its box it takes up, with its holes. */
  fill: number;
  /** The colour beside it. */
  ground: Colour;
}

/** Neighbours that differ by no more are of one colour, so a smooth gradient is too. A grainy picture needs more. */
const TOLERANCES = { clean: 6, grainy: 20 };
/** A picture is grainy if this share of its neighbours differ by an amount between the two. */
const GRAIN = 0.04;
/** A prime, so that the pixels that are sampled line up with no pattern. */
const SAMPLE_STRIDE = 61;
const PICTURE = { side: 200, fill: 0.3 };
const PANEL = { width: 28, height: 14, squareWidth: 40, fill: 0.85, anyShapeArea: 2500, meanRun: 8 };

/** Pixels of one colour side by side. Runs that belong together lead, through `parent`, to the first of them. */
interface Run {
  x: number;
  end: number;
  y: number;
  parent?: Run;
  /** On the first run of a patch or mark. */
  extent?: Extent;
  panel?: Panel;
}

interface Extent {
  box: Box;
  area: number;
  /** The area with each row's holes filled. */
  span: number;
  last: Run;
  runs: number;
  runsInFirstRow: number;
  runsInLastRow: number;
}

/** `pictures` are large areas with no ground of their own, such as a photo. */
export function segment(raster: Raster): { panels: Panel[]; pictures: Box[] } {
  const tolerance = toleranceFor(raster);
  const rows = scan(raster, tolerance);
  eachTouch(rows, (a, b) => {
    const x = Math.max(a.x, b.x);
    if (
      a.y !== b.y &&
      x < Math.min(a.end, b.end) &&
      isAlike(raster, a.y * raster.width + x, b.y * raster.width + x, tolerance)
    )
      join(a, b);
  });
  const runs = rows.flat();
  const panels = measure(runs).flatMap((first) => {
    const extent = first.extent as Extent;
    if (!isPanel(extent)) return [];
    first.panel = { box: extent.box, colour: colourAt(raster, (first.x + first.end) / 2, first.y), marks: [] };
    return [first.panel];
  });
  for (const run of runs) run.panel = firstOf(run).panel;

  // All else is ink. Ink that lies on one panel is a mark, and ink between several is their border.
  const beside: [ink: Run, ground: Run][] = [];
  eachTouch(rows, (a, b) => {
    if (!a.panel && !b.panel) join(a, b);
    else if (!a.panel || !b.panel) beside.push(a.panel ? [b, a] : [a, b]);
  });
  const grounds = new Map<Run, Run | undefined>();
  for (const [ink, ground] of beside) {
    const first = firstOf(ink);
    if (!grounds.has(first)) grounds.set(first, ground);
    else if (grounds.get(first)?.panel !== ground.panel) grounds.set(first, undefined);
  }
  const pictures: Box[] = [];
  for (const first of measure(runs.filter(({ panel }) => !panel))) {
    const { box, area } = first.extent as Extent;
    const ground = grounds.get(first);
    const isPicture = Math.min(box.width, box.height) > PICTURE.side && area > PICTURE.fill * areaOf(box);
    if (isPicture) pictures.push(box);
    if (isPicture || !ground) continue;
    const x = Math.min(Math.max(first.x - 2, ground.x), ground.end - 1);
    ground.panel?.marks.push({ box, fill: area / areaOf(box), ground: colourAt(raster, x, ground.y) });
  }
  return { panels, pictures };
}

function toleranceFor(raster: Raster): number {
  const { clean, grainy } = TOLERANCES;
  const pixels = raster.width * raster.height;
  let specks = 0;
  for (let at = 1; at < pixels; at += SAMPLE_STRIDE)
    if (!isAlike(raster, at - 1, at, clean) && isAlike(raster, at - 1, at, grainy)) specks++;
  return specks * SAMPLE_STRIDE > GRAIN * pixels ? grainy : clean;
}

function scan(raster: Raster, tolerance: number): Run[][] {
  const { width, height } = raster;
  return Array.from({ length: height }, (_, y) => {
    const row: Run[] = [];
    for (let x = 0, end = 1, at = y * width + 1; end <= width; end++, at++) {
      if (end < width && isAlike(raster, at - 1, at, tolerance)) continue;
      row.push({ x, end, y, parent: undefined, extent: undefined, panel: undefined });
      x = end;
    }
    return row;
  });
}

function isAlike({ data }: Raster, a: number, b: number, tolerance: number): boolean {
  return (
    Math.abs((data[a * 3] as number) - (data[b * 3] as number)) <= tolerance &&
    Math.abs((data[a * 3 + 1] as number) - (data[b * 3 + 1] as number)) <= tolerance &&
    Math.abs((data[a * 3 + 2] as number) - (data[b * 3 + 2] as number)) <= tolerance
  );
}

/** Visits each pair of runs that meet at a side or a corner, the earlier one first. */
function eachTouch(rows: Run[][], visit: (a: Run, b: Run) => void): void {
  rows.forEach((row, y) => {
    const above = rows[y - 1] ?? [];
    let from = 0;
    row.forEach((run, index) => {
      if (index > 0) visit(row[index - 1] as Run, run);
      while (from < above.length && (above[from] as Run).end < run.x) from++;
      for (let at = from; at < above.length && (above[at] as Run).x <= run.end; at++) visit(above[at] as Run, run);
    });
  });
}

function firstOf(run: Run): Run {
  let first = run;
  while (first.parent) {
    first.parent = first.parent.parent ?? first.parent;
    first = first.parent;
  }
  return first;
}

function join(a: Run, b: Run): void {
  const one = firstOf(a);
  const other = firstOf(b);
  if (one === other) return;
  if (one.y < other.y || (one.y === other.y && one.x < other.x)) other.parent = one;
  else one.parent = other;
}

/** Gives the first run of each group, with the group's extent on it. */
function measure(runs: Run[]): Run[] {
  const firsts: Run[] = [];
  for (const run of runs) {
    const { x, end, y } = run;
    const width = end - x;
    if (!run.parent) {
      const box = { x, y, width, height: 1 };
      run.extent = { box, area: width, span: width, last: run, runs: 1, runsInFirstRow: 1, runsInLastRow: 1 };
      firsts.push(run);
      continue;
    }
    const extent = firstOf(run).extent as Extent;
    const { box, last } = extent;
    box.width = Math.max(box.x + box.width, end) - Math.min(box.x, x);
    box.x = Math.min(box.x, x);
    box.height = y - box.y + 1;
    extent.area += width;
    extent.runs++;
    extent.span += last.y === y ? end - last.end : width;
    extent.runsInLastRow = last.y === y ? extent.runsInLastRow + 1 : 1;
    if (y === box.y) extent.runsInFirstRow++;
    extent.last = run;
  }
  return firsts;
}

/** The strokes of large letters and the lines of a grid are areas of one colour too. */
function isPanel({ box, area, span, runs, runsInFirstRow, runsInLastRow }: Extent): boolean {
  const isSparse = area < span / 3;
  if (isSparse && area < PANEL.meanRun * runs) return false;
  if (box.height < PANEL.height || box.width < PANEL.width) return false;
  const isRectangle = span >= PANEL.fill * areaOf(box) && runsInFirstRow === 1 && runsInLastRow === 1;
  const isWide = box.width >= Math.min(1.3 * box.height, PANEL.squareWidth);
  return (isRectangle && isWide && !isSparse) || area >= PANEL.anyShapeArea;
}
