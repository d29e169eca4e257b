// All that the command prints goes through here. Results go to standard output, and narration to standard error.
import { createInterface } from "node:readline/promises";
import type { Readable, Writable } from "node:stream";
import { asCommands } from "../tools/advice.js";

export interface Streams {
  stdin: Readable & { isTTY?: boolean };
  stdout: Writable;
  stderr: Writable & { isTTY?: boolean };
}

/** What a terminal would obey, or would reorder a line by. */
const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** A page's text cannot move the cursor, retitle the window or write to the clipboard. Valid JSON stays valid. */
export function inert(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Lines up rows of cells, each on one line. */
export function table(rows: (string | number)[][]): string {
  const texts = rows.map((row) => row.map((cell) => inert(String(cell)).replace(/\s+/g, " ")));
  const widthOf = (column: number): number => texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = texts[0]?.map((_, column) => widthOf(column)) ?? [];
  const lineOf = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return texts.map((row) => lineOf(row).trimEnd()).join("\n");
}

/** For `JSON.stringify`. It passes over outputs and values, which are the user's own text. */
function withCommands(this: object, name: string, value: unknown): unknown {
  if (name === "message" && "code" in this && typeof value === "string") return asCommands(value);
  return name === "notes" && "status" in this && Array.isArray(value) ? value.map(String).map(asCommands) : value;
}

export class Terminal {
  readonly streams: Streams;
  readonly isJson: boolean;

  constructor(streams: Streams, isJson: boolean) {
    this.streams = streams;
    this.isJson = isJson;
  }

  /** The command's result: `data` under --json, as one line, and otherwise `text`. */
  result(data: unknown, text: string): void {
    this.streams.stdout.write(`${inert(this.isJson ? JSON.stringify(data, withCommands) : text)}\n`);
  }

  say(text: string): void {
    this.streams.stderr.write(`${inert(text)}\n`);
  }

  /** Only a yes that a person types counts. */
  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    const { stdin, stderr } = this.streams;
    if (!stdin.isTTY) return false;
    using lines = createInterface({ input: stdin, output: stderr, terminal: false });
    const answer = await lines.question(`${inert(question)} [y/N] `, { signal }).catch(() => "");
    return /^y(es)?$/i.test(answer.trim());
  }
}
