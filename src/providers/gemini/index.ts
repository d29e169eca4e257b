/**
 * Gemini, through `@google/genai`.
 * @module preact-sdk/gemini
 */
import type { GoogleGenAI } from "@google/genai";
import type { Model } from "../../core/model/model.js";
import { Line, type Vendor } from "../shared/line.js";
import { checkOptions, type EmbeddingOptions, embeddingOption, type ProviderOptions } from "../shared/options.js";
import { batching, fromJson, REQUEST_MS } from "../shared/wire.js";
import { GeminiConversation, read } from "./conversation.js";

export type { EmbeddingOptions, ProviderOptions };
export type GeminiOptions = ProviderOptions<GoogleGenAI> & EmbeddingOptions;

/** The computer tool is a preview feature, and the SDK's default is the stable API. */
const API_VERSION = "v1beta";
const DIMENSIONS = 768;
/** This SDK does not retry until it is asked to. These are the other vendors' defaults. */
const RETRY_OPTIONS = { attempts: 3, initialDelay: 0.5 };

const VENDOR: Vendor<GoogleGenAI> = {
  provider: "gemini",
  package: "@google/genai",
  keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  load: () =>
    import("@google/genai").then(
      ({ GoogleGenAI }) =>
        (apiKey, baseUrl) =>
          new GoogleGenAI({
            apiKey,
            apiVersion: API_VERSION,
            httpOptions: { ...(baseUrl && { baseUrl }), timeout: REQUEST_MS, retryOptions: RETRY_OPTIONS },
          }),
    ),
};

export function gemini(options: GeminiOptions = {}): Model {
  checkOptions("gemini", options, embeddingOption);
  const { model = "gemini-3.8-flash", embeddingModel = "gemini-embedding-001", sees = "pictures", fallback } = options;
  const line = new Line(VENDOR, options, model);
  const embeddingLine = new Line(VENDOR, options, embeddingModel);
  return {
    name: model,
    sees,
    fallback,
    converse: (brief) => new GeminiConversation(line, model, brief),
    async ask({ instructions, prompt, schema }, abortSignal): ReturnType<Model["ask"]> {
      const config = {
        systemInstruction: instructions,
        responseMimeType: "application/json",
        responseJsonSchema: schema,
        abortSignal,
      };
      const { text, tokens } = read(
        await line.call(abortSignal, (client) => client.models.generateContent({ model, contents: prompt, config })),
      );
      return { answer: fromJson(text), tokens };
    },
    embedder: batching(embeddingModel, async (texts, abortSignal) => {
      // Plain strings would be merged into one vector.
      const contents = texts.map((text) => ({ parts: [{ text }] }));
      const config = { outputDimensionality: DIMENSIONS, abortSignal };
      const { embeddings = [] } = await embeddingLine.call(abortSignal, (client) =>
        client.models.embedContent({ model: embeddingModel, contents, config }),
      );
      return { vectors: embeddings.map(({ values = [] }) => normalised(values)), inputTokens: 0 };
    }),
  };
}

/** A vector that was cut short is no longer of length 1. */
function normalised(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
