// CSV as spreadsheets save it, with titles above the table and notes below.
import { parse } from "csv-parse/sync";
import { messageOf } from "../../../core/errors.js";
import { essence } from "../../../core/template.js";
import { columnOf, Fault, type Line, type Row, type Sheet } from "./sheet.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be, not counting empty rows. */
const MAX_TITLE_ROWS = 20;
/** How exports keep a spreadsheet from dropping leading zeros. */
const AS_TEXT = /^="([^"]*)"$/;
const TOTAL = /^(grand |sub)?totals?:?$|^sum:?$/i;

export function fromCsv(text: string, names: string[]): Sheet {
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
