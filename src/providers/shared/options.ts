import * as z from "zod";
import type { Model } from "../../core/model/model.js";
import { check, modelSchema } from "../../core/options.js";

export interface ProviderOptions<Client> extends Pick<Model, "sees" | "fallback"> {
  /** The vendor's id for it. An id that is not known is taken to be of the newest family. */
  model?: string;
  /** Default: the vendor's own environment variable. It is not needed until the model is. */
  apiKey?: string;
  baseURL?: string;
  /** A client of the vendor's SDK, in place of `apiKey` and `baseURL`: for a proxy, other retries or another cloud. */
  client?: Client;
}

export interface EmbeddingOptions {
  /** The model that embeds text. */
  embeddingModel?: string;
}

const common = {
  model: z.string().min(1),
  apiKey: z.string(),
  baseURL: z.url({ protocol: /^https?$/ }),
  client: z.custom((client) => typeof client === "object" && client !== null, "expected a client of the vendor's SDK"),
  sees: z.enum(["pictures", "elements"]),
  fallback: modelSchema,
};

export const embeddingOption = { embeddingModel: z.string().min(1) };

export function checkOptions(provider: string, options: unknown, more: z.ZodRawShape = {}): void {
  check(z.strictObject({ ...common, ...more }).partial(), options, `options for ${provider}()`);
}
