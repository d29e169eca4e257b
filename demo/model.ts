import type { Model } from "preact-sdk";
import { anthropic } from "preact-sdk/anthropic";
import { gemini } from "preact-sdk/gemini";
import { openai } from "preact-sdk/openai";

/** The default model of the first vendor whose key is in the environment. */
export function modelFromKeys(): Model | undefined {
  const { env } = process;
  if (env.ANTHROPIC_API_KEY) return anthropic();
  if (env.OPENAI_API_KEY) return openai();
  return env.GOOGLE_API_KEY || env.GEMINI_API_KEY ? gemini() : undefined;
}
