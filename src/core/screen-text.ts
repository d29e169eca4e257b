// Screens as text in Näky's grammar: the first one whole, and after that only what changed.
import type { Box, Point, Screen } from "./screen.js";

export interface TextItem extends Point {
  /** From 1. The same thing keeps its ID from frame to frame. */
  id: number;
  text: string;
}

export interface TextFrame {
  ms: number;
  size: Screen["size"];
  items: TextItem[];
  /** A region that slid during the last `ms`. */
  slide?: { ms: number; box: Box; dx: number; dy: number };
  /** The items in which pixels changed during the last `ms`. */
  activity?: { ms: number; ids: number[] }[];
}

export interface WriterOptions {
  /** Writes the IDs that the grammar leaves implied, for a reader that must quote them and cannot count. */
  everyId?: boolean;
  /** A smaller shift from the position last written is no move. */
  minMove?: number;
}

/** `rest` follows the ID, and begins with a space or a colon. */
interface Row {
  operation: "=" | "+" | "~" | ">";
  id: number;
  rest: string;
}

export const HEADER = "screenevents-state";
export const MIN_MOVE = 16;
/** The span of an activity whose line gives none. */
export const ACTIVITY_MS = 200;
const MAX_RUN = 3000;

export class ScreenTextWriter {
  readonly #everyId: boolean;
  readonly #minMove: number;
  /** What a reader of the text so far believes. */
  #known?: TextFrame;

  constructor({ everyId = false, minMove = MIN_MOVE }: WriterOptions = {}) {
    this.#minMove = minMove;
    this.#everyId = everyId;
  }

  /** The lines that bring a reader up to this frame: none if nothing changed, and a new screen if that is shorter. */
  write({ ms, size: { width, height }, items, slide, activity = [] }: TextFrame): string {
    const size = { width: Math.round(width), height: Math.round(height) };
    const known = this.#known;
    const frame = {
      ms: Math.max(Math.round(ms), known?.ms ?? 0),
      size,
      items: items.map((item) => ({ ...item, x: Math.round(item.x), y: Math.round(item.y) })),
    };
    const whole = [`S${size.width},${size.height}`, ...this.#runs(frame.items.map((item) => placed("=", item)))];
    const changes = known && this.#changes(known, frame);
    const isShorter = changes && changes.lines.join().length < whole.join().length;
    const lines = [
      ...(slide ? [slideLine(slide)] : []),
      ...(isShorter ? changes.lines : []),
      ...activity.map(({ ms, ids }) => `!${ms === ACTIVITY_MS ? "" : `${ms}/`}${ranges(ids)}`),
    ];
    if (!isShorter) lines.unshift(...whole);
    this.#known = isShorter ? { ...frame, items: changes.items } : frame;
    if (lines.length === 0) return "";
    return `${known ? "" : `${HEADER}\n`}@${frame.ms}${lines[0]?.startsWith("!") ? " " : "\n"}${lines.join("\n")}\n`;
  }

  #changes(known: TextFrame, { size, items }: TextFrame): { lines: string[]; items: TextItem[] } {
    const gone = new Map(known.items.map((item) => [item.id, item]));
    const rows: Row[] = [];
    const written = items.map((item) => {
      const { id, x, y, text } = item;
      const old = gone.get(id);
      gone.delete(id);
      const hasMoved = old && Math.max(Math.abs(x - old.x), Math.abs(y - old.y)) >= this.#minMove;
      if (!old) rows.push(placed("+", item));
      else if (hasMoved) rows.push(text === old.text ? { operation: ">", id, rest: ` ${x},${y}` } : placed(">", item));
      else if (text !== old.text) rows.push({ operation: "~", id, rest: `:${escaped(text)}` });
      return old && !hasMoved ? { ...old, text } : item;
    });
    const isResized = size.width !== known.size.width || size.height !== known.size.height;
    const lines = [
      ...(isResized ? [`R${size.width},${size.height}`] : []),
      ...(gone.size > 0 ? [`-${ranges([...gone.keys()].sort((a, b) => a - b))}`] : []),
      ...this.#runs(rows),
    ];
    return { lines, items: written };
  }

  #runs(rows: Row[]): string[] {
    let length = 0;
    return rows.map(({ operation, id, rest }, index) => {
      const above = rows[index - 1];
      length = above?.operation === operation && length < MAX_RUN ? length + 1 : 1;
      if (length === 1) return `${operation}${id}${rest}`;
      // With no ID, a row that begins with a minus sign would be a removal.
      const isImplied = above?.id === id - 1 && !this.#everyId && !rest.startsWith(" -");
      return isImplied ? rest.replace(/^ /, "") : `${id}${rest}`;
    });
  }
}

function placed(operation: Row["operation"], { id, x, y, text }: TextItem): Row {
  return { operation, id, rest: ` ${x},${y} ${escaped(text)}` };
}

function slideLine({ ms, box, dx, dy }: NonNullable<TextFrame["slide"]>): string {
  return `^${[ms, box.x, box.y, box.width, box.height, dx, dy].join(" ")}`;
}

function escaped(text: string): string {
  return text === "" ? "\\e" : JSON.stringify(text).slice(1, -1);
}

function ranges(ids: number[]): string {
  const runs: number[][] = [];
  for (const id of ids) {
    const run = runs.at(-1);
    if (run?.at(-1) === id - 1) run.push(id);
    else runs.push([id]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join())).join();
}
