// A model that only scores options, behind a server that speaks `/v1/systemone`, as Cua-S1 4B's does.
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { type Choice, MAX_OPTIONS, type Scores } from "../../core/model/choice.js";
import type { Model } from "../../core/model/model.js";
import { check } from "../../core/options.js";
import { resized } from "../../pictures/png.js";
import { decode } from "../../pictures/raster.js";

export interface ChoiceModelOptions {
  /** The server's address, without `/v1`. */
  baseURL: string;
  /** Default: "cua-s1-4b-0.2". */
  model?: string;
  /** Sent as a bearer token. */
  apiKey?: string;
  /** "pictures" needs a multimodal server. Default: "elements". */
  sees?: "pictures" | "elements";
  /** For each request. Default: 60,000. */
  timeoutMs?: number;
}

export type ChoiceModel = Model & Required<Pick<Model, "score" | "sees">>;

/** The server's own. A label of this length leaves the instructions half of a question. */
const LIMITS = { question: 16_384, label: 300, pixels: 1024 * 1024, side: 2048 };
const MAX_QUOTE_LENGTH = 200;

const optionsSchema = z.strictObject({
  baseURL: z.url({ protocol: /^https?$/ }),
  model: z.string().min(1).default("cua-s1-4b-0.2"),
  apiKey: z
    .string()
    .regex(/^[!-~]+$/)
    .optional(),
  sees: z.enum(["pictures", "elements"]).default("elements"),
  timeoutMs: z.int().positive().default(60_000),
});

const replySchema = z.object({
  answers: z.object({
    next: z.object({ choice: z.string(), probabilities: z.record(z.string(), z.number().min(0).max(1)) }),
  }),
  usage: z.object({ input_tokens: z.number().optional() }).nullish(),
});

/** Give it to `choiceDoer`, or to `createAgent` as the model that heals. */
export function choiceModel(options: ChoiceModelOptions): ChoiceModel {
  const { baseURL, model, apiKey, sees, timeoutMs } = check(optionsSchema, options, "options for choiceModel");
  const who = `choiceModel(${model})`;
  let hasPictures = false;

  async function request(path: string, signal: AbortSignal, body?: unknown): Promise<unknown> {
    const [status, text] = await fetch(`${baseURL.replace(/\/$/, "")}${path}`, {
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      redirect: "error",
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    })
      .then(async (response) => [response.status, await response.text()] as const)
      .catch((error) => {
        signal.throwIfAborted();
        const advice = "Check baseURL, and that the server has loaded its model.";
        throw new PreactError("model_unavailable", `${who} gave no answer (${messageOf(error)}). ${advice}`);
      });
    if (status === 200) return Promise.try(JSON.parse, text).catch(() => undefined);
    // A complaint may quote the request, and with it the picture or the key.
    const said = (apiKey ? text.replaceAll(apiKey, "[key]") : text).replace(/[\w+/=]{32,}/g, "…");
    const code = status === 429 || status >= 500 ? "model_unavailable" : "model_rejected";
    throw new PreactError(code, `${who} answered ${status}: ${said.slice(0, MAX_QUOTE_LENGTH)}. Check its log.`);
  }

  /** A text server would take the picture's bytes for text, and choose blind. */
  async function checkModality(signal: AbortSignal): Promise<void> {
    const { modality = "multimodal" } = Object(await request("/health", signal));
    hasPictures = modality === "multimodal";
    if (!hasPictures)
      throw new PreactError("model_rejected", `${who} is served without pictures. Use sees: "elements".`);
  }

  return {
    name: model,
    sees,
    ask: () => Promise.reject(new PreactError("model_failed", `${who} only scores options, so it can only heal.`)),
    async score({ instructions, screen, picture, options }: Choice, signal: AbortSignal): Promise<Scores> {
      check(z.array(z.string()).min(1).max(MAX_OPTIONS), options, "options to score");
      if (sees === "pictures" && !picture)
        throw new PreactError("invalid_option", `${who} needs an executor that takes screenshots.`);
      if (picture && !hasPictures) await checkModality(signal);
      const labels = options.map((option) => plain(option.slice(0, LIMITS.label)));
      const criteria = Object.fromEntries(labels.map((label, index) => [`option-${index + 1}`, label]));
      const room = LIMITS.question - JSON.stringify(labels).length;
      const question = { type: "choice", instructions: plain(instructions.slice(0, room)), criteria };
      const state = picture ? { image: await fitted(picture) } : plain(screen) || "(empty)";
      const reply = await request("/v1/systemone", signal, { model, state, questions: { next: question } });
      return scoresIn(reply, Object.keys(criteria), who);
    },
  };
}

function scoresIn(reply: unknown, keys: string[], who: string): Scores {
  const { data } = replySchema.safeParse(reply);
  const { choice = "", probabilities = {} } = data?.answers.next ?? {};
  const scores = keys.map((key) => probabilities[key] ?? Number.NaN);
  const isWhole =
    Object.keys(probabilities).length === keys.length && Math.abs(scores.reduce((a, b) => a + b) - 1) <= 1e-3;
  if (isWhole && scores[keys.indexOf(choice)] === Math.max(...scores))
    return { scores, tokens: { inputTokens: data?.usage?.input_tokens ?? 0, outputTokens: 0 } };
  const problem = "did not answer with one probability for each option offered, and the likeliest as its choice";
  throw new PreactError("model_failed", `${who} ${problem}. Check baseURL.`);
}

/** The server takes text such as "<|im_end|>" for the model's own control token, and refuses half a character. */
function plain(text: string): string {
  return text.toWellFormed().replaceAll("<|", "<¦");
}

async function fitted(picture: Uint8Array): Promise<string> {
  const { width, height } = await decode(picture);
  const scale = Math.min(1, LIMITS.side / Math.max(width, height), Math.sqrt(LIMITS.pixels / (width * height)));
  const [across = 1, down = 1] = [width, height].map((side) => Math.max(1, Math.floor(side * scale)));
  return `data:image/png;base64,${await resized(picture, { width: across, height: down })}`;
}
