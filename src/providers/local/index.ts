/**
 * Open weights on any server that imitates OpenAI's chat completions, through `openai`.
 * @module preact-sdk/local
 */
import type OpenAI from "openai";
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import type { Model } from "../../core/model/model.js";
import { embedderOn } from "../openai/embedder.js";
import { Line, type Vendor } from "../shared/line.js";
import { checkOptions, type EmbeddingOptions, embeddingOption, type ProviderOptions } from "../shared/options.js";
import { fromJson } from "../shared/wire.js";
import { chatOn, type Message } from "./chat.js";
import { GrammarConversation } from "./grammar-conversation.js";
import { guiOwl } from "./gui-owl.js";
import { ToolConversation } from "./tool-conversation.js";
import { uiTars } from "./ui-tars.js";

export type { EmbeddingOptions, ProviderOptions };

export interface LocalOptions extends ProviderOptions<OpenAI>, EmbeddingOptions {
  /** How it answers a screenshot. Default: by the model's name. A model with none is shown a list of elements. */
  grammar?: "gui-owl-1" | "gui-owl-1.5" | "ui-tars-1" | "ui-tars-1.5";
}

/** The first that a model's name fits is its own. */
const GRAMMARS = {
  "gui-owl-1": { models: /gui.?owl.(7|32)b/i, grammar: guiOwl, speaks: "pixels" },
  "gui-owl-1.5": { models: /gui.?owl/i, grammar: guiOwl, speaks: "grid" },
  "ui-tars-1": { models: /ui.?tars.(2|7|72)b/i, grammar: uiTars, speaks: "grid" },
  "ui-tars-1.5": { models: /ui.?tars/i, grammar: uiTars, speaks: "pixels" },
} as const;

/** Where llama.cpp's server listens. */
const BASE_URL = "http://127.0.0.1:8080/v1";
/** The SDK insists on a key. The user's key for OpenAI must not go to another server. */
const NO_KEY = "no-key-given";

const VENDOR: Vendor<OpenAI> = {
  provider: "local",
  package: "openai",
  keyVariables: [],
  load: () =>
    import("openai").then(
      ({ OpenAI }) =>
        (apiKey, baseURL = BASE_URL) =>
          new OpenAI({ apiKey, baseURL, organization: null, project: null, defaultHeaders: headersFor(apiKey) }),
    ),
};

/** The SDK adds the headers that the environment holds for OpenAI, which may be credentials. Null takes one out. */
function headersFor(apiKey: string): Record<string, string | null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.toLowerCase().match(/^[^:\n]+(?=:)/gm) ?? [];
  return { ...Object.fromEntries(names.map((name) => [name.trim(), null])), authorization: `Bearer ${apiKey}` };
}

export function local(options: LocalOptions = {}): Model {
  checkOptions("local", options, { ...embeddingOption, grammar: z.enum(Object.keys(GRAMMARS)) });
  const { model = "default", embeddingModel, fallback } = options;
  const family = options.grammar
    ? GRAMMARS[options.grammar]
    : Object.values(GRAMMARS).find(({ models }) => models.test(model));
  if (options.sees === "pictures" && !family)
    throw new PreactError(
      "invalid_option",
      `To show ${model} pictures, pass grammar: ${Object.keys(GRAMMARS).join(", ")}.`,
    );
  const lineFor = (name: string): Line<OpenAI> =>
    new Line(VENDOR, { ...options, apiKey: options.client ? undefined : options.apiKey || NO_KEY }, name);
  const chat = chatOn(lineFor(model), model);
  return {
    name: model,
    sees: options.sees ?? (family ? "pictures" : "elements"),
    fallback,
    embedder: embeddingModel === undefined ? undefined : embedderOn(lineFor(embeddingModel), embeddingModel),
    converse: ({ display, ...brief }) =>
      family && display
        ? new GrammarConversation(chat, family.grammar, family.speaks, { ...brief, display })
        : new ToolConversation(chat, brief),
    async ask({ name, instructions, prompt, schema }, signal): ReturnType<Model["ask"]> {
      // Servers hold the reply to the schema, and do not show the schema to the model.
      const messages: Message[] = [
        { role: "system", content: `${instructions}\nAnswer in JSON that fits: ${JSON.stringify(schema)}` },
        { role: "user", content: prompt },
      ];
      const response_format = { type: "json_schema", json_schema: { name, schema, strict: true } } as const;
      const { text, tokens } = await chat({ messages, response_format }, signal);
      return { answer: fromJson(text), tokens };
    },
  };
}
