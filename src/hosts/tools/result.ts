// How a tool's call ended.
import { PreactError } from "../../core/errors.js";
import type { Failure, RunResult } from "../../index.js";

/** What a model needs to know of a run. */
export interface ToolResult extends Pick<RunResult, "status">, Partial<Pick<RunResult, (typeof TOLD)[number]>> {
  error?: Pick<Failure, "code" | "message">;
}

const TOLD = ["verified", "mode", "modelCalls", "outputs", "skill", "notes"] as const;

export function toolResultOf(result: RunResult): ToolResult {
  const { status, error } = result;
  const told = Object.fromEntries(TOLD.map((name) => [name, result[name]]));
  return { status, ...told, ...(error && { error: { code: error.code, message: error.message } }) };
}

/** For a call that was refused before it ran. */
export function refusalOf(error: unknown): ToolResult {
  if (!PreactError.is(error)) throw error;
  return { status: "failed", error: { code: error.code, message: error.message } };
}
