import { PreactError } from "../errors.js";
import type { Choice, Scores } from "./choice.js";
import type { Brief, Conversation } from "./conversation.js";
import type { Tokens } from "./usage.js";

/** A vendor's model behind one small surface. It translates and sends; the core decides what to ask and checks the answer. */
export interface Model {
  /** The vendor's id for it. */
  readonly name: string;
  /** One question, answered in JSON. */
  ask(question: Question, signal: AbortSignal): Promise<{ answer: unknown; tokens?: Tokens }>;
  /** For a model that only scores options. It is then used to heal, in place of `ask`, and for no other role. */
  score?(choice: Choice, signal: AbortSignal): Promise<Scores>;
  /** Absent where the vendor has no embeddings. */
  readonly embedder?: Embedder;
  /** Begins a conversation about a task. Without it, the model cannot be the doer. */
  converse?(brief: Brief): Conversation;
  /** How it is shown a screen. Default: "elements", which is also what serves where the executor takes no pictures. */
  readonly sees?: "pictures" | "elements";
  /** Takes over when this one is down or out of credit. */
  readonly fallback?: Model;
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
  if ("ask" in model && model.score) return { heal: model };
  return "ask" in model ? Object.fromEntries(ROLES.map((role) => [role, model])) : model;
}

/** Gives the work to the model, and then to each of its fallbacks for as long as they are unavailable. */
export async function withFallback<T>(model: Model, work: (model: Model) => Promise<T>): Promise<T> {
  try {
    return await work(model);
  } catch (error) {
    if (!model.fallback || !PreactError.is(error, "model_unavailable")) throw error;
    return withFallback(model.fallback, work).catch((next) => {
      if (!PreactError.is(next) || !/^(model|missing)_/.test(next.code)) throw next;
      throw new PreactError(next.code, `${next.message} It was the fallback for this: ${error.message}`);
    });
  }
}
