// Checking a reading against its ink, for accents that stick out of the line.
import type { Box } from "../../core/screen.js";
import { bottom, gapAcross, runsOf } from "../../pictures/boxes.js";
import type { Ink } from "./ink.js";

/** The least levels of a stroke, and of a hairline. */
const STROKE = 80;
const HAIRLINE = 20;
/** The small letters begin at the first row that is this full. */
const FULL_ROW = 0.4;
/** The least share of the ink's height by which an accent sticks out. */
const REACH = 0.15;
/** Plain words in which nothing reaches below the line. An italic f does. */
const ON_THE_LINE = /^[A-IK-PR-Za-ehik-or-x .'-]{3,}$/;
/** Plain words with a capital or another letter as tall. */
const HAS_TALL = /^(?=[A-Za-z .-]{3,}$).*[A-Zbdhkl]/;
/** Plain words with a capital and another tall letter. */
const TWO_TALL = /^(?=[A-Za-z .,-]+$).*[A-HK-Z].*[A-Zbdhikl]/;

/** Whether the ink has dots, accents or a tail that the text does not account for. */
export function losesAccent(text: string, ink: Ink, marks: { box: Box }[]): boolean {
  const isOver = (accent: Box, letter: Box): boolean =>
    accent.height < letter.height / 2 && bottom(accent) <= letter.y + 1 && gapAcross(accent, letter) < 0;
  const seen = marks.filter(({ box }) => marks.some((other) => isOver(box, other.box)));
  const read =
    text
      .normalize("NFD")
      .replaceAll("\u0308", "ii")
      .match(/[ij;%"'‘’“”*^\p{M}]/gu) ?? [];
  if (seen.length > read.length) return true;
  // In small type an accent touches its letter.
  if (HAS_TALL.test(text) && topsIn(ink) > topsOf(text)) return true;
  const rows = strokesOf(ink);
  return (TWO_TALL.test(text) && sticksOut(rows)) || (ON_THE_LINE.test(text) && sticksOut(rows.toReversed()));
}

/** The most separate pieces that the text can have above its small letters. */
function topsOf(text: string): number {
  return [/[A-Zbdfhijklt]/g, /[HKMNUVWXY]/g, /W/g].reduce(
    (sum, letters) => sum + (text.match(letters)?.length ?? 0),
    0,
  );
}

function topsIn({ data, width, height }: Ink): number {
  const rows = Array.from({ length: height }, (_, y) => data.subarray(y * width, (y + 1) * width));
  const firstFull = rows.findIndex((row) => row.filter((level) => level >= HAIRLINE).length >= FULL_ROW * width);
  // Round letters reach a little into the row above the others.
  const above = rows.slice(0, Math.max(0, Math.min(firstFull - 1, Math.floor(height / 5))));
  const peaks = Array.from({ length: width }, (_, x) => Math.max(0, ...above.map((row) => row[x] as number)));
  return runsOf(peaks, (_, peak) => peak >= HAIRLINE).filter((run) => Math.max(...run) >= STROKE).length;
}

/** For each row that has any, the columns of its strokes. */
function strokesOf({ data, width, height }: Ink): number[][] {
  const columnsAt = (y: number): number[] =>
    [...data.subarray(y * width, (y + 1) * width)].flatMap((level, x) => (level >= STROKE ? x : []));
  return Array.from({ length: height }, (_, y) => columnsAt(y)).filter((row) => row.length > 0);
}

/** The first rows belong to one letter alone, as to the caron of "Šimon" or, from below, the cedilla of "Garçon". */
function sticksOut(rows: number[][]): boolean {
  const columns = rows.slice(0, Math.max(2, Math.round(REACH * rows.length))).flat();
  return columns.length > 0 && Math.max(...columns) - Math.min(...columns) < rows.length / 2;
}
