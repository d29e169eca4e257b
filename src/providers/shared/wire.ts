// Small things that every wire format needs.
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import type { Outcome, Size } from "../../core/model/conversation.js";
import type { Embedder } from "../../core/model/model.js";
import type { Tokens } from "../../core/model/usage.js";

/** Within this no vendor shrinks a picture unseen, which would put every click off. */
const PICTURE = { longSide: 1366, pixels: 1280 * 800 };
const TRANSCRIPT = { tokens: 100_000, bytes: 12_000_000 };
const TEXTS_PER_REQUEST = 100;

/** Reasoning counts toward it, so a small limit gives an empty reply. */
export const MAX_OUTPUT_TOKENS = 16_000;

/** Three tries at a vendor that hangs fit in a run's default time, and leave some for the fallback. */
export const REQUEST_MS = 240_000;

/** The size to send a picture of this screen at. */
export function pictureSize({ width, height }: Size): Size {
  const scale = Math.min(1, PICTURE.longSide / Math.max(width, height), Math.sqrt(PICTURE.pixels / (width * height)));
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

export const GRID: Size = { width: 1000, height: 1000 };

export function isFull(transcript: unknown, { inputTokens }: Tokens, maxTokens = TRANSCRIPT.tokens): boolean {
  return inputTokens > maxTokens || JSON.stringify(transcript).length > TRANSCRIPT.bytes;
}

export function dataUrl(base64Png: string): string {
  return `data:image/png;base64,${base64Png}`;
}

/** For formats that have no field for an error. */
export function inWords({ status, text }: Outcome): string {
  return status === "failed" ? `Error: ${text}` : text;
}

/** What is not JSON stays as text, for whoever checks it to reject. */
export function fromJson(text: string | null | undefined): unknown {
  try {
    return JSON.parse(text || "{}");
  } catch {
    return text;
  }
}

/** No vendor's SDK checks that a response has the shape of its types. It is returned untouched, to be echoed. */
export function wellFormed<T>(response: T, schema: z.ZodType): T {
  const { error } = schema.safeParse(response);
  if (!error) return response;
  throw new PreactError(
    "model_failed",
    `The response is not in the vendor's format. Check baseURL.\n${z.prettifyError(error)}`,
  );
}

/** An embedder that sends its texts in requests of a size that every vendor takes. */
export function batching(
  name: string,
  request: (texts: string[], signal: AbortSignal) => Promise<{ vectors: number[][]; inputTokens: number }>,
): Embedder {
  return {
    name,
    async embed(texts, signal): ReturnType<Embedder["embed"]> {
      const vectors: number[][] = [];
      const tokens = { inputTokens: 0, outputTokens: 0 };
      for (let from = 0; from < texts.length; from += TEXTS_PER_REQUEST) {
        const batch = await request(
          texts.slice(from, from + TEXTS_PER_REQUEST).map((text) => text || " "),
          signal,
        );
        vectors.push(...batch.vectors);
        tokens.inputTokens += batch.inputTokens;
      }
      return { vectors, tokens };
    },
  };
}
