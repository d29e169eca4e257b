// A scripted stand-in for a model. It keeps what it was sent, and throws on anything that its script does not cover.
import { PreactError } from "../core/errors.js";
import type { Brief, Prompt, Reply } from "../core/model/conversation.js";
import type { Model, Question } from "../core/model/model.js";
import type { Tokens } from "../core/model/usage.js";

export interface FakeModelScript extends Pick<Model, "sees" | "fallback"> {
  /** As the doer: one reply for each turn, in order, or a function that gives them all. Text alone ends the task. */
  replies?: (Partial<Reply> | Error)[] | ((prompt: Prompt) => Partial<Reply> | Promise<Partial<Reply>>);
  /** One answer for each question, in order, or a function that answers them all. An `Error` is thrown. */
  answers?: unknown[] | ((question: Question) => unknown);
  /** Gives the model an embedder. */
  embed?: (text: string) => number[];
}

export interface FakeModel extends Model {
  /** What each conversation began with, and each turn's prompt. */
  readonly briefs: Brief[];
  readonly prompts: Prompt[];
  readonly questions: Question[];
  /** The texts of each call to its embedder. */
  readonly embedded: string[][];
}

/** What each of its calls claims to cost. */
const TOKENS: Tokens = { inputTokens: 100, outputTokens: 10 };

export function fakeModel({ replies = [], answers = [], embed, ...rest }: FakeModelScript = {}): FakeModel {
  const briefs: Brief[] = [];
  const prompts: Prompt[] = [];
  const questions: Question[] = [];
  const embedded: string[][] = [];
  return {
    name: "fake",
    ...rest,
    briefs,
    prompts,
    questions,
    embedded,
    converse: (brief) => {
      briefs.push(brief);
      return {
        send: async (prompt) => ({
          text: "",
          calls: [],
          tokens: TOKENS,
          ...(await next(replies, prompts, prompt, "turn")),
        }),
      };
    },
    ask: async (question) => ({ answer: await next(answers, questions, question, "question"), tokens: TOKENS }),
    embedder: embed && {
      name: "fake",
      embed: async (texts) => {
        embedded.push(texts);
        return { vectors: texts.map((text) => embed(text)), tokens: TOKENS };
      },
    },
  };
}

async function next<In, Out>(
  script: (Out | Error)[] | ((input: In) => Out | Promise<Out>),
  log: In[],
  input: In,
  what: string,
): Promise<Out> {
  const count = log.push(input);
  const scripted = typeof script === "function" ? await script(input) : script[count - 1];
  if (scripted === undefined)
    throw new PreactError("model_failed", `The fake model has no script for ${what} ${count}. Add one.`);
  if (scripted instanceof Error) throw scripted;
  return scripted;
}
