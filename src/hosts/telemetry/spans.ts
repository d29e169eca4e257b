// A span around each request to a model, named as OpenTelemetry's conventions for generative AI name them.
import { type Context, context, SpanKind, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { type Conversation, type Embedder, type Model, PreactError, type Tokens } from "../../index.js";

export class Spans {
  readonly #tracer: Tracer;
  readonly #parent: () => Context;

  constructor(tracer: Tracer, parent: () => Context) {
    this.#tracer = tracer;
    this.#parent = parent;
  }

  model(model: Model, role: string): Model {
    const { name, sees, fallback, embedder } = model;
    const [score, converse] = [model.score?.bind(model), model.converse?.bind(model)];
    const chat = <T extends { tokens?: Tokens }>(send: () => Promise<T>): Promise<T> =>
      this.#around("chat", name, role, send);
    const traced = (conversation: Conversation): Conversation => ({
      get frame(): Conversation["frame"] {
        return conversation.frame;
      },
      send: (prompt, signal) => chat(() => conversation.send(prompt, signal)),
    });
    return {
      name,
      sees,
      fallback: fallback && this.model(fallback, role),
      embedder: embedder && this.embedder(embedder),
      ask: (question, signal) => chat(() => model.ask(question, signal)),
      score: score && ((choice, signal) => chat(() => score(choice, signal))),
      converse: converse && ((brief) => traced(converse(brief))),
    };
  }

  embedder(embedder: Embedder): Embedder {
    const { name } = embedder;
    return {
      name,
      embed: (texts, signal) => this.#around("embeddings", name, "embed", () => embedder.embed(texts, signal)),
    };
  }

  async #around<T extends { tokens?: Tokens }>(
    operation: string,
    model: string,
    role: string,
    send: () => Promise<T>,
  ): Promise<T> {
    const attributes = { "gen_ai.operation.name": operation, "gen_ai.request.model": model, "preact.role": role };
    const parent = this.#parent();
    const span = this.#tracer.startSpan(`${operation} ${model}`, { kind: SpanKind.CLIENT, attributes }, parent);
    try {
      const reply = await context.with(trace.setSpan(parent, span), send);
      span.setAttributes({
        "gen_ai.usage.input_tokens": reply.tokens?.inputTokens,
        "gen_ai.usage.output_tokens": reply.tokens?.outputTokens,
      });
      return reply;
    } catch (error) {
      // The message is not masked yet.
      span.setAttribute("error.type", PreactError.is(error) ? error.code : "_OTHER");
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  }
}
