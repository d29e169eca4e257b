import { createHash } from "node:crypto";
import {
  checkSchema,
  type Dialect,
  inPixels,
  insist,
  type Move,
  onlyKeys,
  type Request,
  sizeOf,
  USAGE,
  type Wire,
} from "./server.js";

const TOOLSET = "computer_toolset_20260801";
const BETAS: Wire = { computer_20251124: "computer-use-2025-11-24", computer_20250124: "computer-use-2025-01-24" };

/** A thinking block is bound to everything before it. */
function signature({ system, tools, messages }: Wire, count: number): string {
  return createHash("sha256")
    .update(JSON.stringify([system, tools, messages.slice(0, count)]))
    .digest("hex");
}

function blocksOf(message: Wire, type: string): Wire[] {
  return Array.isArray(message?.content) ? message.content.filter((block: Wire) => block.type === type) : [];
}

function checkTools({ body, headers, pictures }: Request): void {
  for (const tool of body.tools ?? []) {
    if (!tool.type) {
      onlyKeys(tool, "name description input_schema");
      insist(tool.name !== "computer" && tool.input_schema.type === "object", "bad custom tool");
      continue;
    }
    insist((tool.type === TOOLSET) !== /-4-[567]/.test(body.model), `${body.model} does not support ${tool.type}`);
    if (tool.type === TOOLSET) {
      onlyKeys(tool, "type configs cache_control");
      continue;
    }
    insist(headers["anthropic-beta"] === BETAS[tool.type], "the tool needs its beta header");
    const { width, height } = sizeOf(pictures[0] as Buffer);
    insist(
      tool.display_width_px === width && tool.display_height_px === height,
      "the display is not the picture's size",
    );
  }
}

function checkResults(message: Wire, previous: Wire): void {
  const [uses, results] = [blocksOf(previous, "tool_use"), blocksOf(message, "tool_result")];
  insist(uses.length === results.length, "each tool_use needs one tool_result");
  for (const [index, use] of uses.entries()) {
    const result = message.content[index];
    insist(result.tool_use_id === use.id, "tool results must come first, in order");
    insist(result.toolset_name === use.toolset_name, "toolset_name must match");
    insist(!result.is_error || blocksOf(result, "image").length === 0, "an error may hold only text");
  }
}

function useOf(move: Move, request: Request): object {
  if (move.do === "call")
    return { name: move.name, input: { ...move.args, ...(move.at && inPixels(move.at, request)) } };
  const [action, input] =
    move.do === "click"
      ? ["left_click", { coordinate: Object.values(inPixels(move.at, request)) }]
      : ["type", { text: move.text }];
  return request.body.tools[0].type === TOOLSET
    ? { name: action, toolset_name: "computer", input }
    : { name: "computer", input: { action, ...input } };
}

export const anthropicDialect: Dialect = {
  check(request) {
    const { path, body, pictures } = request;
    insist(path === "/v1/messages", "not found", 404);
    onlyKeys(body, "model max_tokens system tools messages cache_control output_config");
    insist(body.messages.at(-1).role === "user", "the last message must be the user's");
    insist(!/"text":"\s*"|"content":\[\]/.test(JSON.stringify(body.messages)), "content must not be empty");
    checkSchema(body.output_config?.format.schema);
    checkTools(request);
    for (const { width, height } of pictures.map(sizeOf))
      insist(
        Math.max(width, height) <= 1568 && Math.ceil(width / 28) * Math.ceil(height / 28) <= 1568,
        "image too large",
      );
    for (const [index, message] of body.messages.entries()) {
      if (message.role === "user") checkResults(message, body.messages[index - 1]);
      else insist(message.content[0].signature === signature(body, index), "thinking is bound to another conversation");
    }
  },
  isQuestion: (body) => body.output_config !== undefined,
  reply({ moves = [], say, flaw }, request) {
    const { body } = request;
    const count = body.messages.length;
    const uses = moves.map((move, index) => ({
      type: "tool_use",
      id: `toolu_${count}_${index}`,
      caller: { type: "direct" },
      ...useOf(move, request),
    }));
    const thinking = { type: "thinking", thinking: "", signature: signature(body, count) };
    return {
      type: "message",
      role: "assistant",
      content: [thinking, ...(say ? [{ type: "text", text: say }] : []), ...uses],
      stop_reason: flaw ? { refusal: "refusal", cut: "max_tokens" }[flaw] : uses.length > 0 ? "tool_use" : "end_turn",
      usage: {
        input_tokens: USAGE.input - USAGE.cached,
        cache_read_input_tokens: USAGE.cached,
        cache_creation_input_tokens: null,
        output_tokens: USAGE.output,
      },
    };
  },
};
