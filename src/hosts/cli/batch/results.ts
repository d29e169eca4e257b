// A batch's results file. The store is the record of what was done, so this is written afresh on every try.
import { stringify } from "csv-stringify/sync";
import { outputText } from "../../../core/run/attempt.js";
import type { RowResult } from "../../../index.js";
import { asCommands } from "../../tools/advice.js";
import { writeText } from "../files.js";
import { isJsonLines } from "./rows.js";
import type { Sheet } from "./sheet.js";

export function wasDoneEarlier({ status, steps }: RowResult): boolean {
  return status === "succeeded" && steps.length === 0;
}

/** `results` are by the rows' indexes. A row with none is pending. */
export function writeResults(path: string, sheet: Sheet, results: ReadonlyMap<number, RowResult>): void {
  const records = sheet.rows.map(({ line, values }, index) => {
    const result = results.get(index);
    const { status = "pending", verified = false, outputs = {}, key, error } = result ?? {};
    const earlier = result !== undefined && wasDoneEarlier(result);
    const failure = error && { code: error.code, message: asCommands(error.message) };
    return { line, values, status, verified, earlier, outputs, key, error: failure };
  });
  if (isJsonLines(path)) {
    writeText(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return;
  }

  const inputs = Object.keys(sheet.rows[0]?.values ?? {});
  const outputNames = [...new Set(records.flatMap(({ outputs }) => Object.keys(outputs)))];
  const table = records.map(({ line, values, status, verified, earlier, outputs, key, error }) => [
    line,
    ...inputs.map((name) => [values[name]].flat().join(", ")),
    status,
    String(verified),
    String(earlier),
    ...outputNames.map((name) => outputText(outputs[name] ?? "")),
    error?.code,
    error?.message,
    key,
  ]);
  const header = ["line", ...inputs, "status", "verified", "earlier", ...outputNames, "error", "message", "key"];
  // Without the mark, Excel reads UTF-8 as the local code page.
  const options = { delimiter: sheet.delimiter, bom: true, quoted_string: true, escape_formulas: true };
  writeText(path, stringify([header, ...table], options));
}
