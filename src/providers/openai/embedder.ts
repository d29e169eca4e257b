// Embeddings, from OpenAI or a server that imitates it.
import type OpenAI from "openai";
import type { Embedder } from "../../core/model/model.js";
import type { Line } from "../shared/line.js";
import { batching } from "../shared/wire.js";

export function embedderOn(line: Line<OpenAI>, model: string): Embedder {
  return batching(model, (input, signal) =>
    line.call(signal, async (client) => {
      // Left to itself the SDK asks for base64, and garbles the reply of a server that sends numbers anyway.
      const { data, usage } = await client.embeddings.create({ model, input, encoding_format: "float" }, { signal });
      const vectors = data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
      return { vectors, inputTokens: usage?.prompt_tokens ?? 0 };
    }),
  );
}
