// From a goal, a file and flags to a batch.
import { statSync } from "node:fs";
import { format, parse } from "node:path";
import { appOf } from "../../../core/apps.js";
import { digest } from "../../../core/digest.js";
import { PreactError } from "../../../core/errors.js";
import { rowsOf } from "../../../core/many/rows.js";
import { plainValues } from "../../../core/secret.js";
import { essence, slotsOf } from "../../../core/template.js";
import type { BatchOptions, Params } from "../../../index.js";
import type { TaskOptions } from "../../tools/index.js";
import type { Context } from "../context.js";
import { oneLine } from "../report.js";
import { isJsonLines, readRows, type SheetOptions } from "./rows.js";
import type { Sheet } from "./sheet.js";

export interface BatchFlags extends SheetOptions {
  rows?: string;
  results?: string;
  key?: string;
  idColumn?: string;
  concurrency?: number;
  queue?: string;
}

export interface Batch {
  goal: string;
  sheet: Sheet;
  rows: Params[];
  options: TaskOptions & BatchOptions;
  resultsPath: string;
}

/** Reads and checks all that can be checked without acting. */
export async function readBatch(
  { flags, terminal }: Context<BatchFlags>,
  goal: string,
  path: string,
  task: TaskOptions,
): Promise<Batch> {
  const { params = {}, start = "" } = task;
  const slots = [...new Set(slotsOf(goal))].filter((name) => !Object.hasOwn(params, name));
  if (slots.length === 0) {
    const advice = 'Name its columns in the goal, as in "Add customer {name}".';
    throw new PreactError("invalid_option", `The goal has no slot for ${path} to fill. ${advice}`);
  }
  const id = flags.idColumn;
  const idColumn = id && (slots.find((name) => essence(name) === essence(id)) ?? essence(id));
  const sheet = await readRows(path, [...new Set([...slots, ...(idColumn ? [idColumn] : [])])], flags);
  if (sheet.unused.length > 0) terminal.say(`Columns that fill no slot: ${oneLine(sheet.unused.join(", "))}`);

  // Nothing of the file: under another name, or with a row corrected or added, its other rows are still the same.
  const request = digest({ goal: essence(goal), app: appOf(start), values: plainValues(params) });
  const options = { ...task, key: flags.key ?? `rows-${request.slice(0, 12)}`, idColumn };
  const rows = sheet.rows.map(({ values }) => values);
  rowsOf(goal, rows, options);

  const ext = isJsonLines(path) ? ".results.jsonl" : ".results.csv";
  const resultsPath = flags.results ?? format({ ...parse(path), base: undefined, ext });
  const [input, output] = [path, resultsPath].map((each) => statSync(each, { throwIfNoEntry: false, bigint: true }));
  if (input?.ino === output?.ino && input?.dev === output?.dev)
    throw new PreactError("invalid_option", "--results would overwrite the rows. Name another file.");
  return { goal, sheet, rows, options, resultsPath };
}
