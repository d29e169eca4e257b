// A model of 135 million parameters answers mostly nonsense. That must end in a clear stop, and never in a skill.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { createAgent, memoryStore } from "preact-sdk";
import { local } from "preact-sdk/local";
import { playwright } from "preact-sdk/playwright";
import { serveApp } from "../../../bench/app/server.js";

const [program, weights] = process.argv.slice(2);
const API_KEY = "llama-test-key";
const STOPS = ["verify_failed", "doer_failed", "doer_stuck", "model_failed", "impossible", "budget_spent"];

const options = `--host 127.0.0.1 --port 0 --api-key ${API_KEY} --ctx-size 8192 --parallel 1 --threads 1 --no-webui`;
const server = spawn(program, ["--model", weights, ...options.split(" ")], { stdio: ["ignore", "ignore", "pipe"] });
process.on("exit", () => server.kill());
const address = await new Promise((resolve, reject) => {
  createInterface(server.stderr).on("line", (line) => {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url) resolve(url);
  });
  server.once("exit", (code) => reject(new Error(`llama-server exited with code ${code}.`)));
});
const connection = { baseURL: `${address}/v1`, model: "SmolLM2-135M-Instruct", apiKey: API_KEY };
const model = local(connection);

const schema = {
  type: "object",
  properties: { capital: { enum: ["Rome", "Paris", "Oslo"] } },
  required: ["capital"],
  additionalProperties: false,
};
const question = { name: "capital", instructions: "Answer.", prompt: "What is the capital of France?", schema };
const { answer, tokens } = await model.ask(question, AbortSignal.timeout(120_000));
console.log("A structured question:", answer, tokens);
assert.ok(schema.properties.capital.enum.includes(answer.capital) && tokens.inputTokens > 0);

using app = await serveApp();
const executor = playwright();
const verify = () => app.invoices.length === 1;
const CASES = [
  ["with a verifier", model, { verify, reset: () => app.invoices.splice(0) }, STOPS],
  ["with no verifier", model, {}, STOPS],
  ["with a wrong key", local({ ...connection, apiKey: "wrong" }), { verify }, ["model_rejected"]],
  ["shown a picture", local({ ...connection, grammar: "ui-tars-1.5" }), { verify }, ["model_rejected"]],
];
for (const [label, model, more, codes] of CASES) {
  const agent = createAgent({ executor, model, store: memoryStore() });
  const { status, error, usage } = await agent.run("Send Globex an invoice for 120", { start: app.url, ...more });
  console.log(`\nThe doer ${label}: ${status}, ${error?.code}, ${JSON.stringify(usage.byRole)}\n  ${error?.message}`);
  assert.ok(status === "failed" && codes.includes(error.code));
  assert.deepEqual([await agent.skills.list(), app.invoices], [[], []]);
}
await executor.close();
server.kill();
