// A spreadsheet that saves a file again respells it: 007 becomes 7, and 2030-04-03 becomes 4/3/30. A row is known by
// its values, so it would be taken for a new one and done twice. The store keeps which rows look alike, to stop that.
import * as z from "zod";
import { digest } from "../../../core/digest.js";
import { PreactError } from "../../../core/errors.js";
import { rowsOf } from "../../../core/many/rows.js";
import type { KeyRecord, SkillStore } from "../../../index.js";
import { holding } from "./holding.js";
import type { Batch } from "./plan.js";
import type { Row } from "./sheet.js";

const DATE = /^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ t](\d[\d:]*))?$/;
const FIGURE = /^[+\p{Sc} ]*(-?\d[\d., ]*)[\p{Sc}% ]*$/u;

/** The keys of the rows that have been seen, by their likeness. */
const seenSchema = z.record(z.string(), z.array(z.string())).default({});

/** Throws if a row is new, yet looks like one that has left the file and was committed. */
export async function checkRespelled(store: SkillStore, scope: string, batch: Batch): Promise<void> {
  const { goal, rows, sheet, options } = batch;
  const keys = rowsOf(goal, rows, options).map(({ key }) => key);
  const present = new Set(keys);
  const wasCommitted = (key: string): Promise<boolean> =>
    holding(store, scope, key, async ({ record }) => record !== undefined && isCommitted(record));

  await holding(store, scope, `${options.key}/~seen`, async (claim) => {
    const { idColumn = "" } = options;
    const { request = idColumn, result } = claim.record ?? {};
    const seen = seenSchema.parse(result?.outputs);
    if (request !== idColumn) {
      for (const key of Object.values(seen).flat()) {
        if (!(await wasCommitted(key))) continue;
        const flag = request ? `--id-column ${request}` : "no --id-column";
        throw refusal(`Earlier rows of this goal were run with ${flag}, and would not be recognised. Do the same.`);
      }
    }
    for (const [index, key] of keys.entries()) {
      const row = sheet.rows[index] as Row;
      const likeness = digest(Object.values(row.values).flat().map(unspelled));
      const alike = seen[likeness] ?? [];
      if (alike.includes(key)) continue;
      for (const other of alike) {
        if (present.has(other) || !(await wasCommitted(other))) continue;
        const cause = "differs from a row that was done only in spelling, as when a spreadsheet saves 007 as 7";
        throw refusal(`Line ${row.line} ${cause}. Use the file as it was, or delete the rows that are done.`);
      }
      seen[likeness] = [...alike, key];
    }
    await claim.write({ request: idColumn, commits: [], result: { verified: false, mode: "replay", outputs: seen } });
  });
}

/** What is left of a cell however a spreadsheet writes it. */
export function unspelled(cell: string): string {
  const text = cell.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const [, a, b, c, time = ""] = DATE.exec(text) ?? [];
  if (a) {
    const day = [a, b, c].map((part) => Number(part) % 100).sort();
    return `${day} ${[0, 1].map((index) => Number(time.split(":")[index] ?? 0))}`;
  }
  const figure = FIGURE.exec(text)?.[1];
  if (!figure) return text;
  const plain = figure.replace(/ |,(?=\d{3}(\D|$))/g, "").replace(",", ".");
  return plain.replace(/^(-?)0+(?=\d)/, "$1").replace(/\.0*$|(\.\d*?[1-9])0+$/, "$1");
}

function isCommitted({ result, commits }: KeyRecord): boolean {
  return result !== undefined || commits.some(({ fate }) => fate !== "refused");
}

function refusal(reason: string): PreactError {
  return new PreactError("key_conflict", `No row was run. ${reason} If every row is new, give a new --key.`);
}
