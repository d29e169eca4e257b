/**
 * OpenAI's models, through `openai`.
 * @module preact-sdk/openai
 */
import type OpenAI from "openai";
import type { Model } from "../../core/model/model.js";
import { Line, type Vendor } from "../shared/line.js";
import { checkOptions, type EmbeddingOptions, embeddingOption, type ProviderOptions } from "../shared/options.js";
import { fromJson, MAX_OUTPUT_TOKENS, REQUEST_MS } from "../shared/wire.js";
import { OpenAIConversation, read } from "./conversation.js";
import { embedderOn } from "./embedder.js";

export type { EmbeddingOptions, ProviderOptions };
export type OpenAIOptions = ProviderOptions<OpenAI> & EmbeddingOptions;

const VENDOR: Vendor<OpenAI> = {
  provider: "openai",
  package: "openai",
  keyVariables: ["OPENAI_API_KEY"],
  load: () =>
    import("openai").then(
      ({ OpenAI }) =>
        (apiKey, baseURL) =>
          new OpenAI({ apiKey, baseURL, timeout: REQUEST_MS }),
    ),
};

export function openai(options: OpenAIOptions = {}): Model {
  checkOptions("openai", options, embeddingOption);
  const { model = "gpt-6.1-sol", embeddingModel = "text-embedding-3-small", sees = "pictures", fallback } = options;
  const line = new Line(VENDOR, options, model);
  return {
    name: model,
    sees,
    fallback,
    embedder: embedderOn(new Line(VENDOR, options, embeddingModel), embeddingModel),
    converse: (brief) => new OpenAIConversation(line, model, brief),
    async ask({ name, instructions, prompt, schema }, signal): ReturnType<Model["ask"]> {
      const format = { type: "json_schema" as const, name, schema, strict: true };
      const request = { model, instructions, input: prompt, store: false, max_output_tokens: MAX_OUTPUT_TOKENS };
      const { text, tokens } = read(
        await line.call(signal, (client) => client.responses.create({ ...request, text: { format } }, { signal })),
      );
      return { answer: fromJson(text), tokens };
    },
  };
}
