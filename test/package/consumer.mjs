// Runs in a project that has installed the package and nothing else. Its arguments are the entry points.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";

const require = createRequire(import.meta.url);
const box = { x: 0, y: 0, width: 100, height: 20 };

for (const specifier of process.argv.slice(2)) {
  const names = Object.keys(await import(specifier)).sort();
  assert.ok(names.length > 0, `${specifier} exports nothing`);
  assert.deepEqual(Object.keys(require(specifier)).sort(), names);
}
assert.ok(require("preact-sdk/skill.schema.json").required.includes("steps"));

for (const load of [(specifier) => import(specifier), require]) {
  const { createAgent, memoryStore } = await load("preact-sdk");
  const { playwright } = await load("preact-sdk/playwright");

  const field = { ref: "name", role: "textbox", name: "Name", value: "", box };
  const executor = {
    platform: "form",
    observe: async () => ({ location: "form", size: box, elements: [{ ...field }] }),
    act: async ({ text }) => Object.assign(field, { value: text }),
  };
  const doer = {
    async run(session) {
      await session.observe();
      await session.act({ type: "fill", at: { ref: "name" }, text: "Ada" });
    },
  };
  const agent = createAgent({ executor, doer, store: memoryStore() });
  const enter = (name) => agent.run("Enter {name}", { params: { name }, verify: () => field.value === name });
  assert.equal((await enter("Ada")).mode, "doer");
  const { status, mode, verified } = await enter("Grace");
  assert.deepEqual({ status, mode, verified }, { status: "succeeded", mode: "replay", verified: true });

  const { error } = await createAgent({ executor: playwright(), doer, store: memoryStore() }).run("Look");
  assert.equal(error.code, "missing_dependency");
  assert.match(error.message, /npm install playwright-core/);
}

// Nothing should reach this server, since each client is missing.
const server = createServer((socket) => socket.destroy()).unref();
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;

const command = (...args) => spawnSync("node_modules/.bin/preact-sdk", args, { encoding: "utf8" });
assert.match(command("--help").stdout, /Exit codes/);
assert.match(command("skills", "list").stdout, /no skills/);
assert.match(command("teach", "Look", "--start", `http://${host}/`).stdout, /npm install playwright-core/);
const inPostgres = command("skills", "list", "--store", `postgres://${host}/skills`);
assert.match(inPostgres.stderr, /npm install pg/);

for (const [name, peer] of [
  ["anthropic", "@anthropic-ai/sdk"],
  ["openai", "openai"],
  ["gemini", "@google/genai"],
  ["local", "openai"],
]) {
  const model = (await import(`preact-sdk/${name}`))[name]({ apiKey: "unused", baseURL: `http://${host}` });
  const question = { name: "greeting", instructions: "Answer.", prompt: "Hello", schema: { type: "object" } };
  await assert.rejects(model.ask(question, new AbortController().signal), new RegExp(`npm install ${peer}`));
}
