import { embeddings } from "./openai.js";
import {
  type Dialect,
  inPixels,
  insist,
  type Move,
  onGrid,
  onlyKeys,
  type Request,
  sizeOf,
  type Turn,
  USAGE,
  type Wire,
} from "./server.js";

function guiOwl({ moves = [] }: Turn): string {
  const device = (args: object): object => ({ name: "computer_use", arguments: args });
  const calls = moves.map((move) => {
    if (move.do === "call") return { name: move.name, arguments: { ...move.args, ...(move.at && onGrid(move.at)) } };
    return device(
      move.do === "click"
        ? { action: "left_click", coordinate: Object.values(onGrid(move.at)) }
        : { action: "type", text: move.text },
    );
  });
  const all = calls.length > 0 ? calls : [device({ action: "terminate", status: "success" })];
  return ["Action: Go on.", ...all.map((call) => `<tool_call>\n${JSON.stringify(call)}\n</tool_call>`)].join("\n");
}

function uiTars({ moves = [] }: Turn, request: Request): string {
  const calls = moves.map((move) => {
    if (move.do === "type") return `type(content='${move.text}')`;
    const point = move.at ? [`point='<point>${Object.values(inPixels(move.at, request)).join(" ")}</point>'`] : [];
    if (move.do === "click") return `click(${point})`;
    return `${move.name}(${[...point, ...Object.entries(move.args).map(([key, value]) => `${key}='${value}'`)].join(", ")})`;
  });
  return `Thought: Go on.\nAction: ${calls.join("\n\n") || "finished(content='')"}`;
}

function messageOf(turn: Turn, request: Request): object {
  const { body, pictures } = request;
  if (pictures.length > 0 && (turn.moves || turn.say))
    return { content: (/owl/i.test(body.model) ? guiOwl : uiTars)(turn, request) };
  const tool_calls = (turn.moves as Extract<Move, { do: "call" }>[] | undefined)?.map(({ name, args }, index) => ({
    id: `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  return { content: turn.say ?? null, tool_calls };
}

export const localDialect: Dialect = {
  embeddings,
  check({ path, body, pictures }) {
    insist(path === "/v1/chat/completions", "not found", 404);
    onlyKeys(body, "model messages tools temperature max_tokens response_format");
    insist(pictures.length <= 5, "at most 5 images");
    // A real server would resize it unseen, and every click would be off.
    for (const { width, height } of pictures.map(sizeOf))
      insist(width % 28 === 0 && height % 28 === 0, "not in patches");
    const roles = body.messages.map(({ role }: Wire) => role[0]).join("");
    insist(/^su(a(u|t+))*$/.test(roles), "roles must alternate");
    const calls = body.messages.flatMap(({ tool_calls = [] }: Wire) => tool_calls.map(({ id }: Wire) => id));
    insist(
      String(calls) === String(body.messages.flatMap(({ tool_call_id }: Wire) => tool_call_id ?? [])),
      "each call needs one result",
    );
  },
  isQuestion: (body) => body.response_format !== undefined,
  reply(turn, request) {
    const finish_reason = turn.flaw ? { refusal: "content_filter", cut: "length" }[turn.flaw] : "stop";
    return {
      choices: [{ index: 0, finish_reason, message: { role: "assistant", ...messageOf(turn, request) } }],
      usage: { prompt_tokens: USAGE.input, completion_tokens: USAGE.output },
    };
  },
};
