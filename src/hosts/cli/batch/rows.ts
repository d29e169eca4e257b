// The rows of a CSV or JSON Lines file. Whatever is in doubt stops the batch here, before any row is acted on.
import { PreactError } from "../../../core/errors.js";
import { readText } from "../files.js";
import { fromCsv } from "./csv.js";
import { fromJsonLines } from "./json-lines.js";
import { Fault, type Row, type Sheet } from "./sheet.js";

export interface SheetOptions {
  encoding?: string;
  allowEmpty?: boolean;
}

/** What a spreadsheet saves in place of a value that it has lost. */
const DAMAGED = /^(#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!)|#{4,}|\d[.,]\d+E\+\d\d)$/;
const UNTYPABLE = /(?![\t\r\n])\p{Cc}/u;
const SAVE_AS = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding windows-1252.';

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
