// A batch's rows: checked before any of them runs, and each given a key that outlasts the process.
import * as z from "zod";
import { digest } from "../digest.js";
import { PreactError } from "../errors.js";
import { check, checkRun, type RunOptions } from "../options.js";
import type { Params } from "../params.js";
import { plainValues } from "../secret.js";

export interface BatchOptions {
  /** Names the batch. Under the same name no row is done twice, so running it again resumes it. */
  key: string;
  /** A column that identifies a row, such as an order number. Default: all of its values together do. */
  idColumn?: string;
  /** For every row. A row's own values are laid over them. */
  params?: Params;
}

export interface Row {
  /** Its place among the rows, from 0. */
  index: number;
  /** Its run's key, which `agent.settle` takes. */
  key: string;
  params: Params;
}

const MAX_ROWS = 100_000;

const batchSchema = z.object({
  key: z.string("expected a name for the batch, by which it is resumed").min(1),
  idColumn: z.string().min(1).optional(),
});

/** A key does not depend on its row's place, so rows may be added, removed and reordered between tries. */
export function rowsOf(goal: string, rows: readonly Params[], options: BatchOptions & RunOptions): Row[] {
  check(batchSchema, options, "options for a batch");
  if (!Array.isArray(rows) || rows.length > MAX_ROWS) {
    throw new PreactError("invalid_option", `A batch takes an array of up to ${MAX_ROWS} rows. Split a longer one.`);
  }
  const { key, idColumn, params: shared, ...runOptions } = options;
  const seen = new Map<string, number>();

  function rowOf(row: Params, index: number): Row {
    check(z.record(z.string(), z.unknown()), row, "row");
    const params = { ...shared, ...row };
    checkRun(goal, { ...runOptions, params });
    const values = plainValues(row);
    const id = idColumn === undefined ? digest(values) : Object.hasOwn(values, idColumn) && values[idColumn];
    if (!id) throw new PreactError("invalid_option", `It has no ${idColumn}. Every row needs one that is no secret.`);
    const nth = (seen.get(id) ?? 0) + 1;
    seen.set(id, nth);
    if (idColumn === undefined) return { index, key: `${key}/${id}-${nth}`, params };
    if (nth > 1)
      throw new PreactError("invalid_option", `An earlier row has the same ${idColumn}. Remove one of them.`);
    return { index, key: `${key}/${id}`, params };
  }

  return Array.from(rows, (row, index) => {
    try {
      return rowOf(row, index);
    } catch (error) {
      if (!PreactError.is(error)) throw error;
      throw new PreactError(error.code, `No row was run, because of row ${index + 1}. ${error.message}`);
    }
  });
}
