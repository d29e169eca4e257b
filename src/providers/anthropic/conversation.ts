// The Messages API. A thinking block's signature binds all that came before it, so the transcript is only added to.
import type Anthropic from "@anthropic-ai/sdk";
import * as z from "zod";
import type { Brief, Call, Conversation, Outcome, Prompt, Reply, Size } from "../../core/model/conversation.js";
import type { Tokens } from "../../core/model/usage.js";
import { malformed, translate } from "../../core/model/vocabulary.js";
import { enlarged, resized } from "../../pictures/png.js";
import type { Line } from "../shared/line.js";
import { isFull, MAX_OUTPUT_TOKENS, pictureSize, wellFormed } from "../shared/wire.js";
import { ACTIONS, regionOf } from "./actions.js";

/** The models that do not take the toolset. */
const DATED_TOOLS = [
  { models: /(haiku|sonnet)-4-5|-4-(0|1\b|2025)/, type: "computer_20250124", beta: "computer-use-2025-01-24" },
  { models: /opus-4-[567]|sonnet-4-6/, type: "computer_20251124", beta: "computer-use-2025-11-24", enable_zoom: true },
];
const WHOLE: ReadonlySet<string | null> = new Set(["tool_use", "end_turn", "stop_sequence"]);

const messageSchema = z.object({ content: z.array(z.object({ type: z.string() })) });

export class AnthropicConversation implements Conversation {
  readonly frame?: Size;
  readonly #line: Line<Anthropic>;
  readonly #request: Omit<Anthropic.MessageCreateParamsNonStreaming, "messages">;
  readonly #headers: Record<string, string> = {};
  readonly #messages: Anthropic.MessageParam[] = [];
  #unanswered: Anthropic.ToolUseBlock[] = [];

  constructor(line: Line<Anthropic>, model: string, brief: Brief) {
    this.#line = line;
    this.frame = brief.display && pictureSize(brief.display);
    const tools: Anthropic.ToolUnion[] = brief.tools.map(({ parameters, ...tool }) => ({
      ...tool,
      input_schema: { ...parameters, type: "object" },
    }));
    const dated = DATED_TOOLS.find(({ models }) => models.test(model));
    if (this.frame && dated) {
      const { models, beta, ...tool } = dated;
      const display = { display_width_px: this.frame.width, display_height_px: this.frame.height };
      tools.unshift({ ...tool, ...display, name: "computer" } as never);
      this.#headers["anthropic-beta"] = beta;
    } else if (this.frame) {
      tools.unshift({ type: "computer_toolset_20260801" });
    }
    const caching = { cache_control: { type: "ephemeral" } } as const;
    this.#request = { model, max_tokens: MAX_OUTPUT_TOKENS, system: brief.instructions, tools, ...caching };
  }

  async send(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const messages = this.#messages;
    messages.push({ role: "user", content: await this.#contentOf(prompt) });
    const response = await this.#line.call(signal, (client) =>
      client.messages.create({ ...this.#request, messages: [...messages] }, { signal, headers: this.#headers }),
    );
    const { content, stop_reason, stop_details } = wellFormed(response, messageSchema);
    const tokens = tokensOf(response);
    this.#unanswered = [];
    if (stop_reason === "refusal")
      return { text: stop_details?.explanation ?? "no reason given", calls: [], flaw: "refused", tokens };
    if (!WHOLE.has(stop_reason))
      return { text: "", calls: [], flaw: "cut", tokens, isFull: stop_reason === "model_context_window_exceeded" };

    const text = textOf(response);
    this.#unanswered = content.filter((block) => block.type === "tool_use");
    if (text.trim() || this.#unanswered.length > 0)
      messages.push({
        role: "assistant",
        content: content.filter((block) => block.type !== "text" || block.text.trim()),
      });
    return { text, calls: this.#unanswered.map((use) => this.#callOf(use)), tokens, isFull: isFull(messages, tokens) };
  }

  #callOf(use: Anthropic.ToolUseBlock): Call {
    const action = actionOf(use);
    if (!this.frame || action === undefined)
      return { gestures: [{ type: "function", name: use.name, args: use.input }] };
    if (action !== "zoom") return { gestures: translate(ACTIONS, action, use.input) };
    return { gestures: regionOf(use.input, this.frame) ? [] : malformed("The region must be a part of the screen.") };
  }

  async #contentOf({ outcomes, text, picture }: Prompt): Promise<Anthropic.ContentBlockParam[]> {
    const { frame } = this;
    const screen = frame && picture && image(await resized(picture, frame));
    const blocks: Anthropic.ContentBlockParam[] = [];
    let isShown = false;
    for (const [index, use] of this.#unanswered.entries()) {
      const { status, text: said } = outcomes[index] as Outcome;
      const action = status === "done" ? actionOf(use) : undefined;
      const region = frame && action === "zoom" && regionOf(use.input, frame);
      const content: (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] = [{ type: "text", text: said }];
      const isLast = index === this.#unanswered.length - 1;
      if (region && picture) {
        content.push(image(await enlarged(picture, frame, region)));
      } else if (screen && (action === "screenshot" || (action !== undefined && isLast))) {
        content.push(screen);
        isShown = true;
      }
      blocks.push({
        type: "tool_result",
        tool_use_id: use.id,
        ...(use.toolset_name && { toolset_name: use.toolset_name }),
        ...(status !== "done" && { is_error: true }),
        content,
      });
    }
    if (text) blocks.push({ type: "text", text });
    // A failed result may hold only text, and the model must still see what it acts on next.
    return screen && !isShown ? [...blocks, screen] : blocks;
  }
}

/** The computer action that a block calls, in either form of the tool. Nothing for a function tool. */
function actionOf({ name, toolset_name, input }: Anthropic.ToolUseBlock): string | undefined {
  if (toolset_name === "computer") return name;
  return name === "computer" ? String(Object(input).action) : undefined;
}

function image(data: string): Anthropic.ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: "image/png", data } };
}

export function textOf(message: Anthropic.Message): string {
  const { content } = wellFormed(message, messageSchema);
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export function tokensOf({ usage }: Partial<Anthropic.Message>): Tokens {
  const cached = (usage?.cache_read_input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0);
  return { inputTokens: (usage?.input_tokens ?? 0) + cached, outputTokens: usage?.output_tokens ?? 0 };
}
