// The rows of a CSV or JSON Lines file. Whatever is in doubt stops the batch here, before any row is acted on.
import { parse } from "csv-parse/sync";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { essence } from "../../core/template.js";
import { readText } from "./files.js";

export interface Row {
  /** Where it ends in the file, from 1. */
  line: number;
  values: Record<string, string | string[]>;
}

export interface Sheet {
  rows: Row[];
  /** The columns that fill no slot. */
  unused: string[];
  delimiter: string;
}

export interface SheetOptions {
  encoding?: string;
  allowEmpty?: boolean;
}

interface Line {
  line: number;
  cells: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be, not counting empty rows. */
const MAX_TITLE_ROWS = 20;
/** What a spreadsheet saves in place of a value that it has lost. */
const DAMAGED = /^(#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!)|#{4,}|\d[.,]\d+E\+\d\d)$/;
/** How exports keep a spreadsheet from dropping leading zeros. */
const AS_TEXT = /^="([^"]*)"$/;
const UNTYPABLE = /(?![\t\r\n])\p{Cc}/u;
const TOTAL = /^(grand |sub)?totals?:?$|^sum:?$/i;
const SAVE_AS = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding windows-1252.';

const jsonRow = z.record(z.string(), z.unknown());
const jsonValue = z.union([z.string(), z.boolean().transform(String), z.array(z.string())]).nullish();

class Fault extends Error {}

/** `names` are the columns to take. Headers match them whatever their case, spaces and punctuation. */
export async function readRows(path: string, names: string[], options: SheetOptions = {}): Promise<Sheet> {
  try {
    if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new Fault('It is a workbook. Save its sheet as "CSV UTF-8".');
    const text = await readText(path, options.encoding, SAVE_AS);
    const sheet = isJsonLines(path) ? fromJsonLines(text, names) : fromCsv(text, names);
    if (sheet.rows.length === 0) throw new Fault("It has no rows.");
    for (const row of sheet.rows) checkValues(row, options);
    return sheet;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    throw new PreactError("invalid_option", `No row of ${path} was run. ${error.message}`);
  }
}

export function isJsonLines(path: string): boolean {
  return /\.(jsonl|ndjson|json)$/i.test(path);
}

function fromCsv(text: string, names: string[]): Sheet {
  const { delimiter, header } = findHeader(text, names);
  const columns = names.map((name) => [name, columnOf(name, header)] as const);
  const lines = linesOf(text, delimiter).filter(({ line }) => line > header.line);

  const rows = lines.map(({ line, cells }): Row => {
    if (cells.slice(header.cells.length).some(Boolean))
      throw new Fault(`Line ${line} has more cells than the header. Quote any value with a "${delimiter}" in it.`);
    if (columns.every(([name, column]) => essence(cells[column] ?? "") === essence(name)))
      throw new Fault(`Line ${line} repeats the header. Delete one of the two.`);
    const values = columns.map(([name, column]) => [name, (cells[column] ?? "").replace(AS_TEXT, "$1")]);
    return { line, values: Object.fromEntries(values) };
  });
  const last = lines.at(-1);
  if (last && TOTAL.test(last.cells.find(Boolean) ?? ""))
    throw new Fault(`Line ${last.line} looks like a row of totals. Delete it or, if it is a record, move it up.`);
  const note = noteBelow(header, lines);
  if (note)
    throw new Fault(
      `Line ${note.line} looks like a note below the table. Delete it or, if it is a record, move it up.`,
    );
  const unused = header.cells.filter((cell, index) => cell && columns.every(([, column]) => column !== index));
  return { rows, unused, delimiter };
}

/** The first of some last rows that fill one cell where all others fill more, if it is set apart or cut short. */
function noteBelow(header: Line, lines: Line[]): Line | undefined {
  const at = lines.findIndex(({ cells }) => cells.filter(Boolean).length === 1);
  const [above, note] = [lines[at - 1], lines[at]];
  if (!above || !note || lines.slice(at).some(({ cells }) => cells.filter(Boolean).length > 1)) return undefined;
  return note.line > above.line + 1 || note.cells.length < header.cells.length ? note : undefined;
}

/** The header is the first row that has every name, and the delimiter is the one that makes it so. */
function findHeader(text: string, names: string[]): { delimiter: string; header: Line } {
  const wanted = new Set(names.map(essence));
  const candidates = DELIMITERS.flatMap((delimiter) =>
    linesOf(text, delimiter, MAX_TITLE_ROWS + 1).map((header) => {
      const found = wanted.intersection(new Set(header.cells.map(essence)));
      return { delimiter, header, found, width: header.cells.length };
    }),
  );
  // With every name, the earliest: a record may have a cell that reads like a column's name. Else the likeliest.
  const isWhole = ({ found }: (typeof candidates)[number]): boolean => found.size === wanted.size;
  const [best] = candidates.sort(
    (a, b) => b.found.size - a.found.size || (isWhole(a) ? a.header.line - b.header.line : 0) || b.width - a.width,
  );
  if (!best) throw new Fault("It is empty.");
  const missing = names.filter((name) => !best.found.has(essence(name)));
  if (missing.length > 0) {
    const seen = `Line ${best.header.line} has: ${best.header.cells.join(", ").slice(0, 300)}.`;
    throw new Fault(`It has no column ${missing.join(" or ")}. ${seen} Rename the column, or the goal's slot.`);
  }
  return best;
}

/** With `to`, only a first look, which passes over what it cannot read. */
function linesOf(text: string, delimiter: string, to?: number): Line[] {
  const lines: Line[] = [];
  try {
    parse(text, {
      delimiter,
      to,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      skip_records_with_empty_values: true,
      on_record(cells, { lines: line }): string[] {
        lines.push({ line, cells: cells.map((cell) => cell.trim()) });
        return cells;
      },
    });
  } catch (error) {
    const after = lines.at(-1)?.line ?? 0;
    if (to === undefined) throw new Fault(`The row after line ${after} cannot be read: ${messageOf(error)}.`);
  }
  return lines;
}

function columnOf(name: string, { line, cells }: Line): number {
  const [column = -1, other] = cells.keys().filter((index) => essence(cells[index] ?? "") === essence(name));
  if (other !== undefined) throw new Fault(`Line ${line} has the column ${name} twice. Rename one of them.`);
  return column;
}

function fromJsonLines(text: string, names: string[]): Sheet {
  const unused = new Set<string>();
  const rows = text.split(/\r\n?|\n/).flatMap((source, index): Row[] => {
    if (source.trim() === "") return [];
    const line = index + 1;
    const object = objectIn(source, line);
    const keys = Object.keys(object);
    const values = names.map((name) => {
      const key = keys[columnOf(name, { line, cells: keys })];
      const { data, error } = jsonValue.safeParse(key === undefined ? undefined : object[key]);
      if (error) throw new Fault(`On line ${line}, ${name} is not text, a number, a boolean or a list of them.`);
      return [name, data ?? ""];
    });
    for (const key of keys) if (names.every((name) => essence(name) !== essence(key))) unused.add(key);
    return [{ line, values: Object.fromEntries(values) }];
  });
  return { rows, unused: [...unused], delimiter: "," };
}

function objectIn(source: string, line: number): Record<string, unknown> {
  // A number is kept as it is spelled: 1.50 keeps its zero, and a long id its last digits.
  const asSpelled = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === "number" ? context?.source : value;
  try {
    return jsonRow.parse(JSON.parse(source, asSpelled));
  } catch {
    throw new Fault(`Line ${line} is not a JSON object. Write one whole object on each line.`);
  }
}

function checkValues({ line, values }: Row, { allowEmpty }: SheetOptions): void {
  for (const [name, value] of Object.entries(values)) {
    if (value === "" && !allowEmpty)
      throw new Fault(`Line ${line} has no ${name}. Fill it in, delete the row, or pass --allow-empty.`);
    if (UNTYPABLE.test(String(value)))
      throw new Fault(`On line ${line}, ${name} has a control character: ${JSON.stringify(value)}. Delete it.`);
    if (typeof value === "string" && DAMAGED.test(value)) {
      const advice = "Restore the value, and format its column as text.";
      throw new Fault(`On line ${line}, ${name} is ${value}, which a spreadsheet puts for a lost value. ${advice}`);
    }
  }
}
