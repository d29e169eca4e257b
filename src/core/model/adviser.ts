// A run's optional calls to models. Each is masked, counted and checked, and if it fails the run goes on without it.
import * as z from "zod";
import { messageOf, PreactError } from "../errors.js";
import type { Run } from "../run/run.js";
import { within } from "../time.js";
import { type Choice, choose } from "./choice.js";
import { type Models, type Question, type Role, withFallback } from "./model.js";
import { coveredScreenshot } from "./screenshot.js";
import { addUsage } from "./usage.js";

const PATIENCE_MS = 60_000;

export type Query<Answer> = Omit<Question, "schema"> & { schema: z.ZodType<Answer> };

export class Adviser {
  readonly #models: Models;
  readonly #run: Run;

  constructor(run: Run) {
    this.#models = run.settings.models;
    this.#run = run;
  }

  has(role: Role): boolean {
    return this.#models[role] !== undefined;
  }

  /** Gives nothing if the role has no model, or the model gave no answer that fits the schema. */
  async ask<Answer>(role: Role, { schema, prompt, ...rest }: Query<Answer>): Promise<Answer | undefined> {
    const model = this.#models[role];
    if (!model) return undefined;
    const { usage, vault } = this.#run;
    const { $schema, ...jsonSchema } = z.toJSONSchema(schema);
    return this.#optional(role, async (signal) => {
      const { answer, tokens } = await withFallback(model, (each) => {
        addUsage(usage, role, { modelCalls: 1 });
        return each.ask({ ...rest, prompt: vault.mask(prompt), schema: jsonSchema }, signal);
      });
      addUsage(usage, role, { ...tokens });
      const { data, error } = schema.safeParse(answer);
      if (error) throw new Error(`Its answer does not fit the question. ${z.prettifyError(error)}`);
      return data;
    });
  }

  /** The index of the option that the role's model clearly prefers, if it is one that scores. */
  async choose(role: Role, choice: Omit<Choice, "picture">): Promise<number | undefined> {
    const model = this.#models[role];
    const score = model?.score?.bind(model);
    const { usage, vault } = this.#run;
    if (!score) return undefined;
    return this.#optional(role, async (signal) => {
      const masked = vault.maskData(choice);
      const picture = model?.sees === "pictures" ? await coveredScreenshot(this.#run) : undefined;
      return choose(masked.options, async (options) => {
        addUsage(usage, role, { modelCalls: 1 });
        const { scores, tokens } = await score({ ...masked, options, picture }, signal);
        addUsage(usage, role, { ...tokens });
        return scores;
      });
    });
  }

  /** Gives nothing if the embedder failed. */
  async embed(texts: string[]): Promise<number[][] | undefined> {
    const { embedder } = this.#run.settings;
    const { usage, vault } = this.#run;
    return this.#optional("embed", async (signal) => {
      const { vectors, tokens } = await embedder.embed(vault.maskData(texts), signal);
      if (tokens) addUsage(usage, "embed", { modelCalls: 1, ...tokens });
      return z.array(z.array(z.number()).min(1)).length(texts.length).parse(vectors);
    });
  }

  async #optional<T>(role: Role, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const { signal, notes, vault } = this.#run;
    const late = (): PreactError => new PreactError("model_unavailable", `No answer came in ${PATIENCE_MS} ms.`);
    try {
      return await within(PATIENCE_MS, signal, late, work);
    } catch (error) {
      signal.throwIfAborted();
      notes.push(vault.mask(`The run went on without the model's help to ${role}. ${messageOf(error)}`));
      return undefined;
    }
  }
}
