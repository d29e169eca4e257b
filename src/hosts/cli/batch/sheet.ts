// What a file of rows is read into, whatever its format.
import { essence } from "../../../core/template.js";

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

export interface Line {
  line: number;
  cells: string[];
}

/** What is wrong with the file. `readRows` adds its name. */
export class Fault extends Error {}

export function columnOf(name: string, { line, cells }: Line): number {
  const [column = -1, other] = cells.keys().filter((index) => essence(cells[index] ?? "") === essence(name));
  if (other !== undefined) throw new Fault(`Line ${line} has the column ${name} twice. Rename one of them.`);
  return column;
}
