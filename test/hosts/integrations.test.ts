import { SpanStatusCode } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, it } from "vitest";
import { tracedAgent } from "../../src/hosts/telemetry/index.js";
import { skillTools } from "../../src/hosts/tools/index.js";
import { ADD, add, remove, shop, start, taught } from "../core/shop.js";

it("a proven skill is a tool with a schema, and a draft is not", async () => {
  const s = await taught({ scripts: [remove("Globex")] });
  await s.remove("Globex", { verify: undefined });
  const [tool, ...others] = await skillTools(s.agentWith(), { verify: s.verify });
  expect(others).toEqual([]);
  expect(tool).toMatchObject({ name: expect.stringMatching(/^[a-z_][\w-]{0,63}$/), commits: true });
  expect(tool.inputSchema).toEqual({
    type: "object",
    properties: { name: { type: "string" }, city: { type: "string" } },
    required: ["name", "city"],
    additionalProperties: false,
  });
  const name = "Bob and then remove {city}";
  expect(await tool.execute({ name, city: "Graz" })).toMatchObject({ status: "succeeded", verified: true });
  expect(await tool.execute({ name })).toMatchObject({ status: "failed", error: { code: "invalid_option" } });
  expect(s.count(name)).toBe(1);
});

it.each([
  ["desk/#/new", "desk/#/new"],
  ["desk/?token=abc#access_token=abc", "desk/"],
  ["customers/ada", ""],
])("a skill that was taught at /%s begins at /%s", async (taughtAt, path) => {
  const s = await taught({}, { start: start + taughtAt });
  const [tool] = await skillTools(s.agent);
  expect(new URL(tool.start).href).toBe(start + path);
});

it("a value that the host gives is not the model's to choose", async () => {
  const s = await taught();
  const [tool] = await skillTools(s.agentWith(), { params: { city: "Rome" } });
  expect((await tool.execute({ name: "Bob", city: "Graz" })).status).toBe("failed");
  await tool.execute({ name: "Bob" });
  expect(s.app.state.rows.at(-1)).toEqual(["Bob", "Rome"]);
});

function traced(options, more = {}) {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("test");
  const spans = (name) => exporter.getFinishedSpans().filter((span) => span.name.startsWith(name));
  const under = (parent) => spans("").filter((span) => span.parentSpanContext?.spanId === parent.spanContext().spanId);
  return { agent: tracedAgent(options, { tracer, ...more }), spans, under };
}

it("rows that run side by side each have their own steps under their span", async () => {
  const { app, store } = await taught();
  const { agent, spans, under } = traced({ executor: app, store }, { content: true });
  const rows = ["Bob", "Cy", "Di", "Ed"].map((name) => ({ name, city: "Graz" }));
  await agent.runMany(ADD, rows, { key: "k", start, pool: [shop().app, shop().app] });
  expect(spans("invoke_agent")).toHaveLength(4);
  for (const run of spans("invoke_agent")) {
    const name = run.attributes["preact.goal"].split(" ")[2];
    expect(run.attributes).toMatchObject({ "preact.status": "succeeded", "preact.mode": "replay" });
    expect(under(run).map(({ attributes }) => attributes)).toMatchObject([
      { "preact.step.intent": expect.stringContaining(name), "preact.step.rung": "exact" },
      { "preact.step.commit": false },
      { "preact.step.commit": true },
    ]);
  }
});

it("a model's requests are spans with their tokens, and by default no span holds a value", async () => {
  const { app, store } = shop();
  const giveUp = { type: "function", name: "give_up", args: { reason: "Bob is unknown" } };
  const reply = { text: "", calls: [{ gestures: [giveUp] }], tokens: { inputTokens: 70, outputTokens: 5 } };
  const model = { name: "stand-in", ask: async () => ({}), converse: () => ({ send: async () => reply }) };
  const { agent, spans, under } = traced({ executor: app, store, model });
  await agent.run("Add customer Bob in Graz", { start });
  await agent.run("Add customer Bob in Graz", { start, doer: shop({ scripts: [add("Bob", "Graz")] }).doer });
  const [run] = spans("invoke_agent");
  expect(run).toMatchObject({ status: { code: SpanStatusCode.ERROR }, attributes: { "error.type": "impossible" } });
  expect(under(run)).toMatchObject([
    { name: "chat stand-in", attributes: { "preact.role": "doer", "gen_ai.usage.input_tokens": 70 } },
  ]);
  expect(spans("step")).toHaveLength(3);
  expect(JSON.stringify(spans("").map(({ attributes, status, events }) => [attributes, status, events]))).not.toContain(
    "Bob",
  );
});
