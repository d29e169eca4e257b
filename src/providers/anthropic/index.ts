/**
 * Claude, through `@anthropic-ai/sdk`.
 * @module preact-sdk/anthropic
 */
import type Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../core/model/model.js";
import { Line, type Vendor } from "../shared/line.js";
import { checkOptions, type ProviderOptions } from "../shared/options.js";
import { fromJson, MAX_OUTPUT_TOKENS, REQUEST_MS } from "../shared/wire.js";
import { AnthropicConversation, textOf, tokensOf } from "./conversation.js";

export type { ProviderOptions };
export type AnthropicOptions = ProviderOptions<Anthropic>;

const VENDOR: Vendor<Anthropic> = {
  provider: "anthropic",
  package: "@anthropic-ai/sdk",
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  load: () =>
    import("@anthropic-ai/sdk").then(
      ({ Anthropic }) =>
        (apiKey, baseURL) =>
          new Anthropic({ apiKey, baseURL, timeout: REQUEST_MS }),
    ),
};

export function anthropic(options: AnthropicOptions = {}): Model {
  checkOptions("anthropic", options);
  const { model = "claude-sonnet-5-6", sees = "pictures", fallback } = options;
  const line = new Line(VENDOR, options, model);
  return {
    name: model,
    sees,
    fallback,
    converse: (brief) => new AnthropicConversation(line, model, brief),
    async ask({ instructions, prompt, schema }, signal): ReturnType<Model["ask"]> {
      const response = await line.call(signal, async (client) => {
        // The helper moves what the API does not take, such as bounds, into descriptions.
        const { jsonSchemaOutputFormat } = await import("@anthropic-ai/sdk/helpers/json-schema");
        const { parse, ...format } = jsonSchemaOutputFormat({ ...schema, type: "object" });
        const messages = [{ role: "user" as const, content: prompt }];
        return client.messages.create(
          { model, max_tokens: MAX_OUTPUT_TOKENS, system: instructions, messages, output_config: { format } },
          { signal },
        );
      });
      return { answer: fromJson(textOf(response)), tokens: tokensOf(response) };
    },
  };
}
