// Chat completions, as the servers for open weights speak them.
import type OpenAI from "openai";
import * as z from "zod";
import type { Call, Reply } from "../../core/model/conversation.js";
import type { Tokens } from "../../core/model/usage.js";
import type { Line } from "../shared/line.js";
import { fromJson, wellFormed } from "../shared/wire.js";

export type Message = OpenAI.ChatCompletionMessageParam;
export type Chat = (
  request: Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, "model">,
  signal: AbortSignal,
) => Promise<Said>;

export interface Said extends Pick<Reply, "text" | "flaw"> {
  message: OpenAI.ChatCompletionMessage;
  toolCalls: OpenAI.ChatCompletionMessageFunctionToolCall[];
  tokens: Tokens;
}

/** A small model that rambles is cut off, and does not fill its whole context. */
const MAX_OUTPUT_TOKENS = 2048;

const message = z.object({
  content: z.string().nullish(),
  tool_calls: z.array(z.object({ function: z.object({ name: z.string() }) })).nullish(),
});
const completionSchema = z.object({ choices: z.array(z.object({ message })).min(1) });

export function chatOn(line: Line<OpenAI>, model: string): Chat {
  return async (request, signal) => {
    const completion = await line.call(signal, (client) =>
      client.chat.completions.create({ model, temperature: 0, max_tokens: MAX_OUTPUT_TOKENS, ...request }, { signal }),
    );
    const { choices, usage } = wellFormed(completion, completionSchema);
    const { message, finish_reason } = choices[0] as OpenAI.ChatCompletion.Choice;
    const isRefused = finish_reason === "content_filter" || Boolean(message.refusal);
    return {
      message,
      text: message.refusal || (message.content ?? "").replace(/^.*<\/think>/s, "").trim(),
      toolCalls: (message.tool_calls ?? []) as Said["toolCalls"],
      flaw: isRefused ? "refused" : finish_reason === "length" ? "cut" : undefined,
      tokens: { inputTokens: usage?.prompt_tokens ?? 0, outputTokens: usage?.completion_tokens ?? 0 },
    };
  };
}

export function callOf({ function: { name, arguments: args } }: Said["toolCalls"][number]): Call {
  return { gestures: [{ type: "function", name, args: typeof args === "string" ? fromJson(args) : args }] };
}
