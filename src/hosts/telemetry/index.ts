/**
 * OpenTelemetry spans for runs, steps and model calls.
 * @module preact-sdk/otel
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { type Context, context, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { modelsByRole } from "../../core/model/model.js";
import { checkAgentOptions } from "../../core/options.js";
import { type Agent, type AgentOptions, createAgent, type RunResult } from "../../index.js";
import { Spans } from "./spans.js";

export interface TraceOptions {
  /** Default: the global provider's. With none registered, nothing is recorded. */
  tracer?: Tracer;
  /** Also record goals, steps' intents and errors' messages. They hold users' values, though never a secret. */
  content?: boolean;
}

/** `createAgent`, with a span for each run, and under it one for each step and each request to a model. */
export function tracedAgent(options: AgentOptions, traceOptions: TraceOptions = {}): Agent {
  checkAgentOptions(options);
  const { tracer = trace.getTracer("preact-sdk"), content = false } = traceOptions;
  // Runs overlap, and the host may have registered no context manager to tell them apart.
  const current = new AsyncLocalStorage<Context>();
  const parent = (): Context => current.getStore() ?? context.active();
  const spans = new Spans(tracer, parent);

  async function around(run: () => Promise<RunResult>): Promise<RunResult> {
    const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "preact-sdk" };
    const span = tracer.startSpan("invoke_agent preact-sdk", { attributes });
    const inside = trace.setSpan(context.active(), span);
    try {
      const result = await current.run(inside, () => context.with(inside, () => options.around?.(run) ?? run()));
      const { status, verified, mode, modelCalls, skill, error } = result;
      span.setAttributes({
        "preact.status": status,
        "preact.verified": verified,
        "preact.mode": mode,
        "preact.model_calls": modelCalls,
        "preact.skill.id": skill?.id,
        "preact.skill.version": skill?.version,
        "error.type": error?.code,
      });
      if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: content ? error.message : error.code });
      return result;
    } finally {
      span.end();
    }
  }

  const models = Object.entries(modelsByRole(options.model)).map(([role, model]) => [
    role,
    model && spans.model(model, role),
  ]);
  const embedder = options.embedder && spans.embedder(options.embedder);
  const agent = createAgent({ ...options, model: Object.fromEntries(models), embedder, around });
  agent.on("start", ({ goal }) => content && trace.getSpan(parent())?.setAttribute("preact.goal", goal));
  agent.on("drift", ({ code }) => trace.getSpan(parent())?.addEvent("preact.drift", { "error.type": code }));
  agent.on("commit", ({ fate }) => trace.getSpan(parent())?.addEvent("preact.commit", { "preact.commit.fate": fate }));
  agent.on("step", ({ intent, rung, commit, ms }) => {
    const attributes = {
      "preact.step.rung": rung,
      "preact.step.commit": commit,
      "preact.step.intent": content ? intent : undefined,
    };
    const now = Date.now();
    tracer.startSpan("step", { attributes, startTime: now - ms }, parent()).end(now);
  });
  return agent;
}
