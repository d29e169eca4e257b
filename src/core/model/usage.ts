// Counting what a run asks of models.
import type { Usage } from "../doer.js";
import type { Role } from "./model.js";

/** What one request cost. Cached and reasoning tokens are included. */
export type Tokens = Pick<Usage, "inputTokens" | "outputTokens">;

export interface RunUsage extends Usage {
  /** Has only the roles that were used. */
  byRole: Partial<Record<Role, Usage>>;
}

export function noUsage(): Usage {
  return { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
}

export function addUsage(usage: RunUsage, role: Role, more: Partial<Usage>): void {
  usage.byRole[role] ??= noUsage();
  for (const key of ["modelCalls", "inputTokens", "outputTokens"] as const) {
    usage[key] += more[key] ?? 0;
    usage.byRole[role][key] += more[key] ?? 0;
  }
}
