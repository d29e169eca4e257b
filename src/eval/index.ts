/**
 * Measuring agents.
 * @module preact-sdk/eval
 */

export type { RunAnalysis, TaskAnalysis } from "./analysis/analysis.js";
export type { Reason } from "./analysis/reasons.js";
export type { ScriptLocator, ScriptPage } from "./arena/script.js";
export { type Arena, type ArenaOptions, startArena } from "./arena/server.js";
export { type ArenaFamily, type ArenaState, type ArenaVariant, arenaMutations, type Invoice } from "./arena/state.js";
export type { ArenaTask } from "./arena/tasks.js";
export { type AgentArmOptions, type Arm, type Attempt, agentArm, type Trial } from "./batch/arm.js";
export type { PlanOptions } from "./batch/plan.js";
export type { Outcome, PlannedRun, RunRecord } from "./batch/record.js";
export { type Batch, repeatRun, runBatch } from "./batch/runner.js";
export type { EvalTask, Sandbox } from "./batch/sandbox.js";
export { type ArmSummary, type Score, type Summary, scoreOf } from "./batch/summary.js";
export {
  coldVersusWarm,
  type Experiment,
  gateOnOff,
  guardrailsOnOff,
  recoveryOnOff,
  screenshotsVersusText,
  skillsOnOff,
  stepBudgets,
} from "./experiments.js";
export type { Interruption } from "./perturb/cards.js";
export { mustSurvive, type SurvivalOptions } from "./perturb/gate.js";
export { logRecovery } from "./perturb/log.js";
export { interruption, type Profile, type ProfileName, perturb, profiles } from "./perturb/profiles.js";
export { type BootstrapOptions, bootstrap, type Estimate, type Observation } from "./statistics/bootstrap.js";
export { type Accuracies, type Compared, type Comparison, compare } from "./statistics/compare.js";
export { signTest } from "./statistics/sign-test.js";
