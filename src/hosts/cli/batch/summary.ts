// A batch's end, for a person.
import type { BatchResult } from "../../../index.js";
import { asCommands } from "../../tools/advice.js";
import { oneLine } from "../report.js";
import type { Batch } from "./plan.js";

const MAX_FAILURES_SHOWN = 10;

export function summaryOf(report: BatchResult, earlier: number, { sheet, resultsPath }: Batch): string {
  const { total, succeeded, failed, uncertain, pending, rows } = report;
  const failures = rows.filter(({ error }) => error);
  // The uncertain ones need a person most.
  const shown = failures.toSorted((a, b) => b.status.localeCompare(a.status)).slice(0, MAX_FAILURES_SHOWN);
  const unverified = rows.filter(({ status, verified }) => status === "succeeded" && !verified).length;
  const lines = [
    ...shown.map(
      ({ index, status, error }) =>
        `Line ${sheet.rows[index]?.line} ${status} (${error?.code}): ${oneLine(asCommands(error?.message ?? ""))}`,
    ),
    failures.length > shown.length && `And ${failures.length - shown.length} more.`,
    `${succeeded} of ${total} rows succeeded, ${failed} failed, ${uncertain} uncertain, ${pending} pending.`,
    earlier > 0 &&
      `${earlier} of them had been done by an earlier run, and were not repeated. To do them again, give a new --key.`,
    unverified > 0 && `${unverified} of them were not verified: only the skill's own conditions held.`,
    succeeded < total && "The same command carries on, and sends no commit twice.",
    `Results: ${resultsPath}`,
  ];
  return lines.filter(Boolean).join("\n");
}
