import { checkSchema, type Dialect, inPixels, insist, onlyKeys, type Request, USAGE, type Wire } from "./server.js";

export function embeddings({ path, body }: Request): unknown {
  if (path !== "/v1/embeddings") return undefined;
  insist(body.encoding_format === "float" && !body.input.includes(""), "bad input");
  const data = body.input.map((text: string, index: number) => ({ index, embedding: [text.length, 1] }));
  return { data, usage: { prompt_tokens: data.length } };
}

function checkItem(item: Wire, index: number, items: Wire[]): void {
  if (item.type === "reasoning") {
    insist(item.encrypted_content === `sealed ${item.id}`, "reasoning must be sent back as it came");
    insist(items[index + 1]?.id, "reasoning was sent without the item that follows it");
  } else if (item.id) {
    const isReasoned = items.some(({ id }) => id === `rs_${item.id.split("_")[1]}`);
    insist(isReasoned, `${item.id} was sent without its reasoning`);
  }
  if (/_call$/.test(item.type)) {
    const output = items.find(({ type, call_id }) => type === `${item.type}_output` && call_id === item.call_id);
    insist(output, `no output for ${item.call_id}`);
    insist(item.pending_safety_checks?.length !== 0, "pending_safety_checks must not be empty");
    insist(
      item.pending_safety_checks?.length === output.acknowledged_safety_checks?.length,
      "unacknowledged safety check",
    );
  }
  if (/_output$/.test(item.type))
    insist(
      items.slice(0, index).some(({ call_id }) => call_id === item.call_id),
      "an output with no call",
    );
  if (item.type === "computer_call_output") insist(item.output.image_url, "a computer output needs an image");
}

export const openaiDialect: Dialect = {
  embeddings,
  check({ path, body }) {
    insist(path === "/v1/responses", "not found", 404);
    onlyKeys(body, "model instructions tools input store max_output_tokens prompt_cache_key text");
    checkSchema(body.text?.format.schema);
    for (const tool of body.tools ?? [])
      onlyKeys(tool, tool.type === "computer" ? "type" : "type name description parameters strict");
    if (!Array.isArray(body.input)) return;
    insist(JSON.stringify(body.input).split('"input_image"').length <= 2, "the computer tool takes one input_image");
    body.input.forEach(checkItem);
  },
  isQuestion: (body) => body.text !== undefined,
  reply({ moves = [], say, flaw, caution }, request) {
    const turn = request.body.input.length;
    const calls: Wire[] = [];
    for (const move of moves) {
      const ids = { id: `c_${turn}_${calls.length}`, call_id: `call_${turn}_${calls.length}` };
      if (move.do === "call") {
        const args = { ...move.args, ...(move.at && inPixels(move.at, request)) };
        calls.push({ type: "function_call", ...ids, name: move.name, arguments: JSON.stringify(args) });
        continue;
      }
      const pending_safety_checks = caution ? [{ id: "sc_1", code: "irrelevant_domain", message: caution }] : [];
      if (!calls.at(-1)?.actions) calls.push({ type: "computer_call", ...ids, actions: [], pending_safety_checks });
      calls
        .at(-1)
        .actions.push(
          move.do === "click"
            ? { type: "click", button: "left", ...inPixels(move.at, request) }
            : { type: "type", text: move.text },
        );
    }
    const part = flaw === "refusal" ? { type: "refusal", refusal: "No." } : say && { type: "output_text", text: say };
    const messages = part ? [{ type: "message", id: `msg_${turn}`, role: "assistant", content: [part] }] : [];
    return {
      object: "response",
      status: flaw === "cut" ? "incomplete" : "completed",
      incomplete_details: flaw === "cut" ? { reason: "max_output_tokens" } : null,
      output: [
        { type: "reasoning", id: `rs_${turn}`, summary: [], encrypted_content: `sealed rs_${turn}` },
        ...messages,
        ...calls,
      ],
      usage: {
        input_tokens: USAGE.input,
        input_tokens_details: { cached_tokens: USAGE.cached },
        output_tokens: USAGE.output,
      },
    };
  },
};
