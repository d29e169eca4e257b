// A conversation by function calls alone, for any model that can make them.
import type OpenAI from "openai";
import type { Brief, Conversation, Outcome, Prompt, Reply } from "../../core/model/conversation.js";
import { inWords, isFull } from "../shared/wire.js";
import { type Chat, callOf, type Message } from "./chat.js";

/** Local servers are often started with a small context. */
const MAX_TRANSCRIPT_TOKENS = 12_000;

export class ToolConversation implements Conversation {
  readonly #chat: Chat;
  readonly #tools: OpenAI.ChatCompletionTool[];
  readonly #messages: Message[];
  #unanswered: string[] = [];

  constructor(chat: Chat, { instructions, tools }: Brief) {
    this.#chat = chat;
    this.#tools = tools.map((tool) => ({ type: "function", function: tool }));
    this.#messages = [{ role: "system", content: instructions }];
  }

  async send({ outcomes, text }: Prompt, signal: AbortSignal): Promise<Reply> {
    const messages = this.#messages;
    for (const [index, id] of this.#unanswered.entries())
      messages.push({ role: "tool", tool_call_id: id, content: inWords(outcomes[index] as Outcome) });
    // Some chat templates reject a user's message that follows a tool's or another of the user's.
    const last = messages.at(-1) as Message;
    if (last.role !== "tool" && last.role !== "user") messages.push({ role: "user", content: text });
    else if (text) messages.splice(-1, 1, { ...last, content: `${last.content}\n${text}` });

    const { message, toolCalls, ...reply } = await this.#chat({ messages: [...messages], tools: this.#tools }, signal);
    const calls = reply.flaw ? [] : toolCalls;
    this.#unanswered = calls.map(({ id }) => id);
    if (calls.length > 0) messages.push(message);
    else if (!reply.flaw && reply.text) messages.push({ role: "assistant", content: reply.text });
    return { ...reply, calls: calls.map(callOf), isFull: isFull(messages, reply.tokens, MAX_TRANSCRIPT_TOKENS) };
  }
}
