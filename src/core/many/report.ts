// How far a batch has got.
import type { RunResult } from "../result.js";
import type { Row } from "./rows.js";

export interface RowResult extends RunResult, Pick<Row, "index" | "key"> {}

/** How many rows stand where. */
export interface Progress extends Record<RunResult["status"], number> {
  total: number;
  /** Not begun, or not ended. */
  pending: number;
}

export interface BatchResult extends Progress {
  /** The rows that have ended, in the order that they were given. */
  rows: RowResult[];
}

export function noProgress(total: number): Progress {
  return { total, succeeded: 0, failed: 0, uncertain: 0, pending: total };
}

export function withRow(progress: Progress, { status }: RowResult): Progress {
  return { ...progress, [status]: progress[status] + 1, pending: progress.pending - 1 };
}

export function reportOf(total: number, rows: RowResult[]): BatchResult {
  return { ...rows.reduce(withRow, noProgress(total)), rows: rows.toSorted((a, b) => a.index - b.index) };
}
