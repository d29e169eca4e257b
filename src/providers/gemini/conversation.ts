// generateContent. The model's turns go back untouched, for their signatures; older screenshots are dropped.
import type {
  Content,
  Environment,
  FunctionCall,
  GenerateContentConfig,
  GenerateContentResponse,
  GoogleGenAI,
  Part,
} from "@google/genai";
import * as z from "zod";
import type { Brief, Call, Conversation, Outcome, Prompt, Reply, Size } from "../../core/model/conversation.js";
import type { Tokens } from "../../core/model/usage.js";
import { knows, translate, type Vocabulary } from "../../core/model/vocabulary.js";
import { resized } from "../../pictures/png.js";
import type { Line } from "../shared/line.js";
import { GRID, isFull, pictureSize, wellFormed } from "../shared/wire.js";
import { actionsFor } from "./actions.js";

const PICTURES_KEPT = 3;
const LEGACY_MODELS = /gemini-(2\.5|3-flash-preview|3\.1-pro-preview)/;
const ENVIRONMENTS: Record<string, string> = { web: "BROWSER", android: "MOBILE", ios: "MOBILE" };
/** Any other reason but STOP is a refusal. */
const WORTH_ANOTHER_TRY = /^(MAX_TOKENS|CONTINUATION|MALFORMED_.*|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|OTHER)$/;

const responseSchema = z.object({
  candidates: z
    .array(z.object({ content: z.object({ parts: z.array(z.object({})).optional() }).optional() }))
    .optional(),
});
const cautionSchema = z.object({
  safety_decision: z.object({ decision: z.string(), explanation: z.string().optional() }),
});

export class GeminiConversation implements Conversation {
  readonly frame: Size = GRID;
  readonly #line: Line<GoogleGenAI>;
  readonly #model: string;
  readonly #config: GenerateContentConfig;
  readonly #size?: Size;
  readonly #actions: Vocabulary;
  readonly #contents: Content[] = [];
  #unanswered: FunctionCall[] = [];

  constructor(line: Line<GoogleGenAI>, model: string, { instructions, tools, display, platform }: Brief) {
    this.#line = line;
    this.#model = model;
    this.#size = display && pictureSize(display);
    this.#actions = display ? actionsFor(display) : {};
    const functionDeclarations = tools.map(({ parameters, ...tool }) => ({
      ...tool,
      parametersJsonSchema: parameters,
    }));
    const environment = (name: string): Environment => `ENVIRONMENT_${name}` as Environment;
    // The legacy `search` leaves for a search engine.
    const computerUse = LEGACY_MODELS.test(model)
      ? { environment: environment("BROWSER"), excludedPredefinedFunctions: ["search"] }
      : { environment: environment(ENVIRONMENTS[platform] ?? "DESKTOP") };
    this.#config = {
      systemInstruction: instructions,
      tools: [...(display ? [{ computerUse }] : []), { functionDeclarations }],
    };
  }

  async send(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const contents = this.#contents;
    contents.push(...(await this.#contentsOf(prompt)));
    const pictured = contents.filter(({ parts }) => parts?.some((part) => part.functionResponse?.parts));
    for (const { parts = [] } of pictured.slice(0, -PICTURES_KEPT))
      for (const part of parts) delete part.functionResponse?.parts;

    const response = await this.#line.call(signal, (client) =>
      client.models.generateContent({ model: this.#model, contents, config: { ...this.#config, abortSignal: signal } }),
    );
    const reply = read(response);
    const content = response.candidates?.[0]?.content;
    this.#unanswered = reply.flaw ? [] : (content?.parts ?? []).flatMap(({ functionCall }) => functionCall ?? []);
    if (content && !reply.flaw && (reply.text || this.#unanswered.length > 0))
      contents.push({ role: "model", ...content });
    return {
      ...reply,
      calls: this.#unanswered.map((call) => this.#callOf(call)),
      isFull: isFull(contents, reply.tokens),
    };
  }

  #callOf({ name = "", args }: FunctionCall): Call {
    const gestures: Call["gestures"] = knows(this.#actions, name)
      ? translate(this.#actions, name, args)
      : [{ type: "function", name, args }];
    const caution = cautionIn(args);
    return caution === undefined ? { gestures } : { gestures, caution };
  }

  async #contentsOf({ outcomes, text, location, picture }: Prompt): Promise<Content[]> {
    const screen = this.#size &&
      picture && { inlineData: { mimeType: "image/png", data: await resized(picture, this.#size) } };
    if (this.#unanswered.length === 0) return [{ role: "user", parts: [{ text }, ...(screen ? [screen] : [])] }];

    // The turn must have exactly one part for each call, so what else there is to say goes into the last response.
    const parts = this.#unanswered.map(({ id, name, args }, index): Part => {
      const outcome = outcomes[index] as Outcome;
      const isLast = index === this.#unanswered.length - 1;
      const response = {
        ...(screen && { url: location }),
        [outcome.status === "done" ? "output" : "error"]: outcome.text,
        ...(cautionIn(args) !== undefined && { safety_acknowledgement: "true" }),
        ...(isLast && text && { screen: text }),
      };
      const needsPicture = isLast || knows(this.#actions, name);
      return { functionResponse: { id, name, response, ...(screen && needsPicture && { parts: [screen] }) } };
    });
    return [{ role: "user", parts }];
  }
}

function cautionIn(args: unknown): string | undefined {
  const safety = cautionSchema.safeParse(args).data?.safety_decision;
  return safety && !/^(regular|allow)/.test(safety.decision) ? (safety.explanation ?? safety.decision) : undefined;
}

export function read(response: GenerateContentResponse): Pick<Reply, "text" | "flaw"> & { tokens: Tokens } {
  const { candidates, promptFeedback, usageMetadata: usage } = wellFormed(response, responseSchema);
  const outputTokens = (usage?.candidatesTokenCount ?? 0) + (usage?.thoughtsTokenCount ?? 0);
  const tokens = { inputTokens: usage?.promptTokenCount ?? 0, outputTokens };
  const reason: string = promptFeedback?.blockReason ?? candidates?.[0]?.finishReason ?? "STOP";
  if (reason !== "STOP") {
    const mayRetry = WORTH_ANOTHER_TRY.test(reason) && !promptFeedback?.blockReason;
    return { text: reason, flaw: mayRetry ? "cut" : "refused", tokens };
  }
  const parts = candidates?.[0]?.content?.parts ?? [];
  return { text: parts.map(({ text = "", thought }) => (thought ? "" : text)).join(""), tokens };
}
