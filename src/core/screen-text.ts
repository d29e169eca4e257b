// Screens as text in Näky's grammar: the first one whole, and after that only what changed.
import type { Point, Screen } from "./screen.js";

export interface TextItem extends Point {
  /** From 1. The same thing keeps its ID from frame to frame. */
  id: number;
  text: string;
}

export interface TextFrame {
  ms: number;
  size: Screen["size"];
  items: TextItem[];
}

/** `rest` follows the ID, and begins with a space or a colon. */
interface Row {
  operation: "=" | "+" | "~" | ">";
  id: number;
  rest: string;
}

const HEADER = "screenevents-state";
/** A smaller shift from the position last written is no move. */
const MIN_MOVE = 16;
const MAX_RUN = 3000;

export class ScreenTextWriter {
  readonly #everyId: boolean;
  /** What a reader of the text so far believes. */
  #known?: TextFrame;

  /** `everyId` writes the IDs that the grammar leaves implied, for a reader that must quote them and cannot count. */
  constructor({ everyId = false }: { everyId?: boolean } = {}) {
    this.#everyId = everyId;
  }

  /** The lines that bring a reader up to this frame: none if nothing changed, and a new screen if that is shorter. */
  write({ ms, size, items }: TextFrame): string {
    const known = this.#known;
    const frame = {
      ms: Math.max(Math.round(ms), known?.ms ?? 0),
      size,
      items: items.map((item) => ({ ...item, x: Math.round(item.x), y: Math.round(item.y) })),
    };
    const whole = [`S${size.width},${size.height}`, ...this.#runs(frame.items.map((item) => placed("=", item)))];
    const changes = known && this.#changes(known, frame);
    const isShorter = changes && changes.lines.join().length < whole.join().length;
    const lines = isShorter ? changes.lines : whole;
    this.#known = isShorter ? { ...frame, items: changes.items } : frame;
    if (lines.length === 0) return "";
    return `${[...(known ? [] : [HEADER]), `@${frame.ms}`, ...lines].join("\n")}\n`;
  }

  #changes(known: TextFrame, { size, items }: TextFrame): { lines: string[]; items: TextItem[] } {
    const gone = new Map(known.items.map((item) => [item.id, item]));
    const rows: Row[] = [];
    const written = items.map((item) => {
      const { id, x, y, text } = item;
      const old = gone.get(id);
      gone.delete(id);
      const hasMoved = old && Math.max(Math.abs(x - old.x), Math.abs(y - old.y)) >= MIN_MOVE;
      if (!old) rows.push(placed("+", item));
      else if (hasMoved) rows.push(text === old.text ? { operation: ">", id, rest: ` ${x},${y}` } : placed(">", item));
      else if (text !== old.text) rows.push({ operation: "~", id, rest: `:${escaped(text)}` });
      return old && !hasMoved ? { ...old, text } : item;
    });
    const isResized = size.width !== known.size.width || size.height !== known.size.height;
    const lines = [
      ...(isResized ? [`R${size.width},${size.height}`] : []),
      ...(gone.size > 0 ? [`-${ranges([...gone.keys()])}`] : []),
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
      return above?.id === id - 1 && !this.#everyId ? rest.replace(/^ /, "") : `${id}${rest}`;
    });
  }
}

function placed(operation: Row["operation"], { id, x, y, text }: TextItem): Row {
  return { operation, id, rest: ` ${x},${y} ${escaped(text)}` };
}

function escaped(text: string): string {
  return text === "" ? "\\e" : JSON.stringify(text).slice(1, -1);
}

function ranges(ids: number[]): string {
  const runs: number[][] = [];
  for (const id of ids.toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.at(-1) === id - 1) run.push(id);
    else runs.push([id]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join())).join();
}
