import { type Dialect, insist, type Move, onGrid, onlyKeys, USAGE, type Wire } from "./server.js";

const PREDEFINED = ["click", "click_at", "type"];

function partsOf(content: Wire, kind: string): Wire[] {
  return content?.parts.flatMap((part: Wire) => part[kind] ?? []) ?? [];
}

function checkResponses(content: Wire, previous: Wire, isLast: boolean): void {
  const calls = partsOf(previous, "functionCall");
  insist(calls.length === partsOf(content, "functionResponse").length, "each call needs one response");
  insist(calls.length === 0 || calls.length === content.parts.length, "a turn of responses holds nothing else");
  for (const [index, { id, name, args }] of calls.entries()) {
    const { response, parts, ...answering } = content.parts[index].functionResponse;
    insist(answering.id === id && answering.name === name, "responses must be in the calls' order");
    insist(!args.safety_decision || response.safety_acknowledgement, "the safety decision must be acknowledged");
    if (!PREDEFINED.includes(name)) continue;
    insist(response.url, "the response must hold the URL");
    insist(!isLast || parts?.[0].inlineData.mimeType === "image/png", "the response must hold a PNG");
  }
}

function callOf(move: Move): { name: string; args: object } {
  if (move.do === "call") return { name: move.name, args: { ...move.args, ...(move.at && onGrid(move.at)) } };
  return move.do === "click" ? { name: "click", args: onGrid(move.at) } : { name: "type", args: { text: move.text } };
}

export const geminiDialect: Dialect = {
  embeddings({ path, body }) {
    if (!path.endsWith(":batchEmbedContents")) return undefined;
    insist(body.requests.length <= 100, "at most 100 requests");
    return { embeddings: body.requests.map(({ content }: Wire) => ({ values: [content.parts[0].text.length, 1] })) };
  },
  check({ path, body }) {
    insist(/^\/v1beta\/models\/[\w.-]+:generateContent$/.test(path), "not found", 404);
    onlyKeys(body, "contents systemInstruction tools generationConfig");
    for (const { computerUse } of body.tools ?? [])
      insist(!computerUse || /^ENVIRONMENT_(BROWSER|MOBILE|DESKTOP)$/.test(computerUse.environment), "bad environment");
    insist(body.contents.at(-1).role === "user", "the last turn must be the user's");
    for (const [index, content] of body.contents.entries()) {
      insist(content.parts.length > 0 && !partsOf(content, "text").includes(""), "a part must not be empty");
      const call = content.parts.find((part: Wire) => part.functionCall);
      insist(!call || call.thoughtSignature === btoa(`turn ${index}`), "a function call has lost its thoughtSignature");
      if (content.role === "user")
        checkResponses(content, body.contents[index - 1], index === body.contents.length - 1);
    }
  },
  isQuestion: (body) => body.generationConfig?.responseJsonSchema !== undefined,
  reply({ moves = [], say, flaw, caution }, { body }) {
    const turn = body.contents.length;
    const safety = caution && { safety_decision: { decision: "require_confirmation", explanation: caution } };
    const calls = moves.map(callOf).map(({ name, args }, index) => ({
      functionCall: { id: `${turn}-${index}`, name, args: { ...args, ...safety } },
      ...(index === 0 && { thoughtSignature: btoa(`turn ${turn}`) }),
    }));
    const parts = [...(say ? [{ text: say }] : []), ...calls];
    const finishReason = flaw ? { refusal: "SAFETY", cut: "MAX_TOKENS" }[flaw] : "STOP";
    return {
      candidates: [{ finishReason, ...(parts.length > 0 && { content: { role: "model", parts } }) }],
      usageMetadata: {
        promptTokenCount: USAGE.input,
        cachedContentTokenCount: USAGE.cached,
        candidatesTokenCount: USAGE.output - USAGE.reasoning,
        thoughtsTokenCount: USAGE.reasoning,
      },
    };
  },
};
