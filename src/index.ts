/**
 * The composition root: defaults are wired here and nowhere else.
 * @module preact-sdk
 */
import { type Agent, DefaultAgent } from "./core/agent.js";
import { compile } from "./core/compile/compile.js";
import type { Compiler } from "./core/compiler.js";
import type { Executor } from "./core/executor.js";
import { modelDoer } from "./core/model/doer/doer.js";
import { modelsByRole } from "./core/model/model.js";
import { type AgentOptions, checkAgentOptions, DEFAULT_TIMEOUTS } from "./core/options.js";
import { ngramEmbedder } from "./core/recall/ngrams.js";
import { defaultGate } from "./gate/gate.js";
import { verifierOf } from "./gate/verifiers/check.js";
import { cover } from "./pictures/png.js";
import { fileStore } from "./store/file.js";

/** The compiler that agents use unless they are given another. It needs no model. */
export const defaultCompiler: Compiler = { compile };

export function createAgent(options: AgentOptions): Agent {
  checkAgentOptions(options);
  const { executor, doer, confirm, timeouts } = options;
  const executors =
    typeof executor.observe === "function" ? { default: executor as Executor } : (executor as Record<string, Executor>);
  const givenTimeouts = Object.entries(timeouts ?? {}).filter(([, ms]) => ms !== undefined);
  const models = modelsByRole(options.model);
  return new DefaultAgent({
    executors: new Map(Object.entries(executors)),
    doer: doer ?? (models.doer && modelDoer(models.doer)),
    confirm,
    around: options.around,
    models,
    cover,
    embedder: options.embedder ?? models.embed?.embedder ?? ngramEmbedder,
    store: options.store ?? fileStore(".preact"),
    compiler: options.compiler ?? defaultCompiler,
    gate: options.gate ?? defaultGate,
    verifierOf,
    scope: options.scope ?? "default",
    learn: options.learn ?? true,
    heal: options.heal ?? true,
    shortcuts: options.shortcuts ?? options.heal ?? true,
    recovery: options.recovery ?? true,
    timeouts: { ...DEFAULT_TIMEOUTS, ...Object.fromEntries(givenTimeouts) },
  });
}

export type { Action, ClickOptions, ReadKind, Where } from "./core/action.js";
export type { Agent, Recalled, RecallOptions } from "./core/agent.js";
export type { Compiler, Moment, Recording } from "./core/compiler.js";
export type { SkillEntry, SkillLibrary } from "./core/curator.js";
export type { Doer, Session, Usage } from "./core/doer.js";
export { type ErrorCode, Missed, PreactError, Unsupported } from "./core/errors.js";
export type { Executor, Write } from "./core/executor.js";
export type { Candidate, Gate, Rehearsal, Ruling } from "./core/gate.js";
export type { Probe, Sighting } from "./core/locate/watch.js";
export type { BatchResult, Progress, RowResult } from "./core/many/report.js";
export type { BatchOptions } from "./core/many/rows.js";
export type { RunManyOptions } from "./core/many/run-many.js";
export type {
  Brief,
  Call,
  Conversation,
  Gesture,
  Outcome,
  Prompt,
  Reply,
  ToolSpec,
} from "./core/model/conversation.js";
export type { Embedder, Model, Models, Question, Role } from "./core/model/model.js";
export type { RunUsage, Tokens } from "./core/model/usage.js";
export type { AgentOptions, Budget, RunOptions, Timeouts, Tool } from "./core/options.js";
export type { Json, Outputs, Params, Values } from "./core/params.js";
export type { Perturbation } from "./core/perturbation.js";
export type { Miss } from "./core/recall/find.js";
export type { AgentEvents, Diagnosis, Failure, Remedy, Rung, RunResult, StepReport } from "./core/result.js";
export type { Box, Point, Screen, ScreenElement } from "./core/screen.js";
export { type Secret, secret } from "./core/secret.js";
export type { Check, Condition, Program, Skill, Step, Target } from "./core/skill.js";
export type {
  Catalogue,
  Claim,
  Commit,
  Fate,
  KeyRecord,
  SkillStore,
  Standing,
  StatsStore,
  Status,
  StoredSkill,
  Tally,
  VectorIndex,
} from "./core/store.js";
export type { Verdict, VerifiedRun, Verifier, VerifierContext, VerifierFunction } from "./core/verifier.js";
export { type AuditFinding, audit } from "./gate/audit.js";
export * from "./gate/verifiers/index.js";
export { memoryStore } from "./store/memory.js";
export { defaultGate, fileStore, ngramEmbedder };
