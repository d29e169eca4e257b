// A real model's replies, kept in a file, so that a user's tests can play them back with no key and no network.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { messageOf, PreactError } from "../core/errors.js";
import type { Conversation, Reply } from "../core/model/conversation.js";
import type { Embedder, Model } from "../core/model/model.js";

const tokens = z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional();
const call = z.looseObject({ gestures: z.array(z.looseObject({ type: z.string() })) });
const tapeSchema = z.object({
  name: z.string(),
  sees: z.enum(["pictures", "elements"]).optional(),
  embedder: z.string().optional(),
  conversations: z.array(
    z.object({
      frame: z.object({ width: z.number(), height: z.number() }).optional(),
      replies: z.array(z.looseObject({ text: z.string(), calls: z.array(call) })),
    }),
  ),
  answers: z.array(z.object({ question: z.string(), answer: z.unknown(), tokens })),
  vectors: z.array(z.object({ text: z.string(), vector: z.array(z.number()) })),
});

type Tape = Omit<z.infer<typeof tapeSchema>, "conversations"> & {
  conversations: (Pick<Conversation, "frame"> & { replies: Reply[] })[];
};

/** The same model, without its fallback, writing each reply to `file` as it comes. Prompts and pictures are not kept. */
export function recordModel(model: Model, file: string): Model {
  const { name, sees, embedder } = model;
  const converse = model.converse?.bind(model);
  const tape: Tape = { name, sees, embedder: embedder?.name, conversations: [], answers: [], vectors: [] };
  function keep<T>(list: T[], ...entries: T[]): void {
    list.push(...entries);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${JSON.stringify(tape, null, 2)}\n`);
  }
  return {
    name,
    sees,
    async ask(question, signal): ReturnType<Model["ask"]> {
      const result = await model.ask(question, signal);
      keep(tape.answers, { question: question.name, ...result });
      return result;
    },
    converse:
      converse &&
      ((brief) => {
        const conversation = converse(brief);
        const { frame } = conversation;
        const replies: Reply[] = [];
        tape.conversations.push({ frame, replies });
        return {
          frame,
          async send(prompt, signal): Promise<Reply> {
            const reply = await conversation.send(prompt, signal);
            keep(replies, reply);
            return reply;
          },
        };
      }),
    embedder: embedder && {
      name: embedder.name,
      async embed(texts, signal): ReturnType<Embedder["embed"]> {
        const result = await embedder.embed(texts, signal);
        keep(tape.vectors, ...texts.map((text, index) => ({ text, vector: result.vectors[index] ?? [] })));
        return result;
      },
    },
  };
}

/** Gives the replies that `recordModel` kept, in order, and throws once they run out. */
export function playbackModel(file: string): Model {
  const { name, sees, embedder, conversations, answers, vectors } = readTape(file);
  function lacking(what: string): never {
    throw new PreactError("model_failed", `${file} has no ${what}: the run has gone another way. Record it again.`);
  }
  return {
    name,
    sees,
    async ask(question): ReturnType<Model["ask"]> {
      const at = answers.findIndex((each) => each.question === question.name);
      const { answer, tokens } = answers[at] ?? lacking(`further answer to ${question.name}`);
      answers.splice(at, 1);
      return { answer, tokens };
    },
    converse(): Conversation {
      const { frame, replies } = conversations.shift() ?? lacking("further conversation");
      return { frame, send: async () => replies.shift() ?? lacking("further reply") };
    },
    embedder:
      embedder === undefined
        ? undefined
        : {
            name: embedder,
            embed: async (texts) => ({
              vectors: texts.map((text) => (vectors.find((each) => each.text === text) ?? lacking("such text")).vector),
            }),
          },
  };
}

function readTape(file: string): Tape {
  try {
    // The session checks each action again before it is made.
    return tapeSchema.parse(JSON.parse(readFileSync(file, "utf8"))) as Tape;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new PreactError("invalid_option", `${file} is not a recording. Make one with recordModel(). ${cause}`);
  }
}
