/**
 * A sentence model that runs in this process.
 * @module preact-sdk/embeddings
 */
import * as z from "zod";
import { messageOf, missingPackages, PreactError } from "../core/errors.js";
import type { Embedder } from "../core/model/model.js";
import { check } from "../core/options.js";

export interface LocalEmbedderOptions {
  /** A Hugging Face id or a folder, of a mean-pooled sentence model in ONNX form. Default: `Xenova/all-MiniLM-L6-v2`. */
  model?: string;
}

/** What we use of transformers.js, which is too large to install for its types. */
type Extractor = (texts: string[], options: { pooling: "mean"; normalize: true }) => Promise<{ tolist(): number[][] }>;

const PACKAGE = "@huggingface/transformers";
const optionsSchema = z.strictObject({ model: z.string().min(1).default("Xenova/all-MiniLM-L6-v2") });

/** The model is downloaded on first use, and then read from the cache of transformers.js. */
export function localEmbedder(options: LocalEmbedderOptions = {}): Embedder {
  const { model } = check(optionsSchema, options, "options for localEmbedder");
  let loading: Promise<Extractor> | undefined;
  return {
    name: `local:${model}`,
    async embed(texts): ReturnType<Embedder["embed"]> {
      if (texts.length === 0) return { vectors: [] };
      loading ??= load(model).catch((error) => {
        loading = undefined;
        throw error;
      });
      const extract = await loading;
      return { vectors: (await extract(texts, { pooling: "mean", normalize: true })).tolist() };
    },
  };
}

async function load(model: string): Promise<Extractor> {
  const { pipeline } = await import(PACKAGE).catch(missingPackages("localEmbedder()", PACKAGE));
  try {
    return await pipeline("feature-extraction", model, { dtype: "fp32" });
  } catch (cause) {
    const advice = "Check its name and the network, or give the path of a folder that holds it.";
    throw new PreactError(
      "model_unavailable",
      `The model ${model} could not be loaded: ${messageOf(cause)} ${advice}`,
      { cause },
    );
  }
}
