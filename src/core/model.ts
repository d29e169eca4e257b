import type { Tokens } from "./model-usage.js";

/** A vendor's model behind one small surface. It translates and sends; the core decides what to ask and checks the answer. */
export interface Model {
  /** The vendor's id for it. */
  readonly name: string;
  /** One question, answered in JSON. */
  ask(question: Question, signal: AbortSignal): Promise<{ answer: unknown; tokens?: Tokens }>;
  /** Absent where the vendor has no embeddings. */
  readonly embedder?: Embedder;
}

export interface Question {
  /** Names the kind of question, in letters, digits and underscores. */
  name: string;
  instructions: string;
  /** The data to judge, with secrets masked. */
  prompt: string;
  /** The answer's JSON Schema. All vendors take an object whose keys are all required, with null for absence. */
  schema: Record<string, unknown>;
}

export interface Embedder {
  /** Vectors compare only with those made under the same name. */
  readonly name: string;
  /** A vector for each text, in order. `tokens` is there if a service was asked, and makes it count as a model call. */
  embed(texts: string[], signal: AbortSignal): Promise<{ vectors: number[][]; tokens?: Tokens }>;
}

/** What a model is asked for: doing a task, recalling a skill, healing a step, compiling a run, embedding text. */
export const ROLES = ["doer", "recall", "heal", "compile", "embed"] as const;
export type Role = (typeof ROLES)[number];

/** A model for each role. A role with none is done without. */
export type Models = Partial<Record<Role, Model>>;

export function modelsByRole(model: Model | Models = {}): Models {
  return "ask" in model ? Object.fromEntries(ROLES.map((role) => [role, model])) : model;
}
