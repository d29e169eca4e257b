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

/** What is left of `cost` once `spent` is taken off. It is negative where more was spent. */
export function usageLess(cost: Usage, spent: Usage = noUsage()): Usage {
  return {
    modelCalls: cost.modelCalls - spent.modelCalls,
    inputTokens: cost.inputTokens - spent.inputTokens,
    outputTokens: cost.outputTokens - spent.outputTokens,
  };
}

export function addUsage(usage: RunUsage, role: Role, more: Partial<Usage>): void {
  usage.byRole[role] ??= noUsage();
  for (const key of ["modelCalls", "inputTokens", "outputTokens"] as const) {
    usage[key] += more[key] ?? 0;
    usage.byRole[role][key] += more[key] ?? 0;
  }
}
