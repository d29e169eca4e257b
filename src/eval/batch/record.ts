// What is kept of a run, before and after it.
import * as z from "zod";

const plannedSchema = z.object({
  /** Names the run's folder. It changes with anything else here. */
  id: z.string(),
  arm: z.string(),
  task: z.string(),
  goal: z.string(),
  /** Without secrets. */
  params: z.record(z.string(), z.string()),
  family: z.string(),
  cluster: z.string(),
  profile: z.string(),
  /** "clean", "state", "action", "transition", or "custom" for a perturbation that has none. */
  category: z.string(),
  seed: z.number(),
  /** What `perturb` is given. It comes from the seed and the task, or every task would lose the same actions. */
  profileSeed: z.number(),
});

export const OUTCOMES = ["right", "failed", "wrong", "error", "excluded"] as const;

export const recordSchema = plannedSchema.extend({
  outcome: z.enum(OUTCOMES),
  /** What the arm said, and then what ground truth did. */
  status: z.enum(["succeeded", "failed", "uncertain"]).optional(),
  verified: z.boolean(),
  harmed: z.boolean(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  mode: z.string().optional(),
  modelCalls: z.number(),
  tokens: z.number(),
  ms: z.number(),
  /** Each kind of trouble that recovery saw, in order. */
  troubles: z.array(z.string()),
});

/** A line of `manifest.jsonl`. */
export type PlannedRun = z.infer<typeof plannedSchema>;
export type RunRecord = z.infer<typeof recordSchema>;

/**
 * "right": it claimed success, and ground truth agrees. "failed": it said so. "wrong": a false claim, or harm done.
 * "error": the setup broke, which counts against the arm until it is run again. "excluded": it could not be measured.
 */
export type Outcome = (typeof OUTCOMES)[number];
