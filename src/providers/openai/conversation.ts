// The Responses API. Nothing is stored with OpenAI, so every item is sent again, reasoning included.
import { randomUUID } from "node:crypto";
import type OpenAI from "openai";
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import type { Brief, Call, Conversation, Outcome, Prompt, Reply, Size } from "../../core/model/conversation.js";
import type { Tokens } from "../../core/model/usage.js";
import { translate } from "../../core/model/vocabulary.js";
import { resized } from "../../pictures/png.js";
import type { Line } from "../shared/line.js";
import { dataUrl, fromJson, inWords, isFull, MAX_OUTPUT_TOKENS, pictureSize, wellFormed } from "../shared/wire.js";
import { ACTIONS } from "./actions.js";

type Item = OpenAI.Responses.ResponseInputItem;
type Response = OpenAI.Responses.Response;
type ToolCall = OpenAI.Responses.ResponseComputerToolCall | OpenAI.Responses.ResponseFunctionToolCall;

const responseSchema = z.object({ output: z.array(z.object({ type: z.string() })) });

export class OpenAIConversation implements Conversation {
  readonly frame?: Size;
  readonly #line: Line<OpenAI>;
  readonly #request: OpenAI.Responses.ResponseCreateParamsNonStreaming;
  readonly #items: Item[] = [];
  #unanswered: ToolCall[] = [];

  constructor(line: Line<OpenAI>, model: string, { instructions, tools, display }: Brief) {
    this.#line = line;
    this.frame = display && pictureSize(display);
    const functions = tools.map((tool) => ({ type: "function" as const, ...tool, strict: false }));
    this.#request = {
      model,
      instructions,
      tools: display ? [{ type: "computer" }, ...functions] : functions,
      store: false,
      max_output_tokens: MAX_OUTPUT_TOKENS,
      prompt_cache_key: randomUUID(),
    };
  }

  async send(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const items = this.#items;
    items.push(...(await this.#itemsOf(prompt)));
    const response = await this.#line.call(signal, (client) =>
      client.responses.create({ ...this.#request, input: [...items] }, { signal }),
    );
    const reply = read(response);
    const { output } = response;
    const calls = output.filter((item) => item.type === "computer_call" || item.type === "function_call");
    this.#unanswered = reply.flaw ? [] : calls;
    // Reasoning that led to nothing may not be sent back.
    if (!reply.flaw && (reply.text || calls.length > 0)) items.push(...output.map(echoOf));
    return { ...reply, calls: this.#unanswered.map(callOf), isFull: isFull(items, reply.tokens) };
  }

  async #itemsOf({ outcomes, text, picture }: Prompt): Promise<Item[]> {
    const screen = this.frame &&
      picture && { image_url: dataUrl(await resized(picture, this.frame)), detail: "original" as const };
    const remarks: string[] = [];
    const outputs = this.#unanswered.map((call, index): Item => {
      const outcome = outcomes[index] as Outcome;
      const { call_id } = call;
      if (call.type === "function_call") return { type: "function_call_output", call_id, output: inWords(outcome) };
      if (outcome.text !== "OK") remarks.push(inWords(outcome));
      const checks = call.pending_safety_checks?.length
        ? { acknowledged_safety_checks: call.pending_safety_checks }
        : {};
      return { type: "computer_call_output", call_id, output: { type: "computer_screenshot", ...screen }, ...checks };
    });
    // With the computer tool, only the first message may hold a picture.
    const isFirst = this.#items.length === 0;
    if (screen && !isFirst && !outputs.some(({ type }) => type === "computer_call_output"))
      remarks.push("Take a screenshot to see the screen as it is now.");
    const words = [...remarks, text].filter(Boolean).join("\n");
    const image = screen && isFirst ? [{ type: "input_image" as const, ...screen }] : [];
    return words ? [...outputs, { role: "user", content: [{ type: "input_text", text: words }, ...image] }] : outputs;
  }
}

/** A failure comes as HTTP 200 too. */
export function read(response: Response): Pick<Reply, "text" | "flaw"> & { tokens: Tokens } {
  const { output, status, error, incomplete_details, usage } = wellFormed(response, responseSchema);
  if (status === "failed") {
    const code = /server_error|rate_limit/.test(error?.code ?? "") ? "model_unavailable" : "model_failed";
    throw new PreactError(code, `OpenAI could not answer: ${error?.message}. Try again, or use another model.`);
  }
  const tokens = { inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 };
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  const refusal = parts.find((part) => part.type === "refusal")?.refusal;
  if (refusal !== undefined || incomplete_details?.reason === "content_filter")
    return { text: refusal ?? "content filter", flaw: "refused", tokens };
  const text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
  return status === "incomplete" ? { text, flaw: "cut", tokens } : { text, tokens };
}

/** The API sends an empty list of safety checks, and rejects one. */
function echoOf(item: OpenAI.Responses.ResponseOutputItem): Item {
  if (item.type !== "computer_call" || item.pending_safety_checks?.length) return item as Item;
  const { pending_safety_checks, ...rest } = item;
  return rest as Item;
}

function callOf(call: ToolCall): Call {
  if (call.type === "function_call")
    return { gestures: [{ type: "function", name: call.name, args: fromJson(call.arguments) }] };
  const gestures = [call.actions ?? call.action].flat().flatMap((action) => translate(ACTIONS, action?.type, action));
  const checks = (call.pending_safety_checks ?? []).map(({ id, code, message }) => message ?? code ?? id);
  return checks.length > 0 ? { gestures, caution: checks.join(" ") } : { gestures };
}
