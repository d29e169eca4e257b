// The built command, as a process, in a real browser and with no config file.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
import { idIn } from "../providers/vendors/listed.js";
import { localDialect } from "../providers/vendors/local.js";
import { KEY, serveVendor } from "../providers/vendors/server.js";
import { CHECK, scratch, serveDesk } from "./desk.js";

const BIN = fileURLToPath(new URL("../../bin/preact-sdk.js", import.meta.url));
const GOAL = "Add customer {name} in {city}";
const SCRIPT = `export default async ({ page }: { page: any }) => {
  await page.getByLabel("Name").fill("Globex");
  await page.getByLabel("City").fill("Rome");
  await page.getByRole("button").click();
};`;

function launch(...args) {
  const child = spawn(process.execPath, args);
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[code], out, err]) => ({ code, out, err })),
    { child },
  );
}

it("--help loads no package but the argument parser", async () => {
  const hook = `import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) });`;
  const { code, out, err } = await launch("--import", scratch()("hook.mjs", hook), BIN, "--help");
  expect([code, out]).toEqual([0, expect.stringContaining("Exit codes")]);
  expect(new Set(err.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(["commander"]));
});

it("the user's own code, which may spell out a password, is not copied to the cache of compiled code", () => {
  const [file, password] = [scratch(), crypto.randomUUID()];
  const source = `console.log("loaded"); export default { scope: "${password}" };`;
  const module = file("module.mts", source);
  const run = (...args) => spawnSync(process.execPath, [BIN, ...args], { cwd: dirname(module), encoding: "utf8" });
  const cached = () => globSync(join(BIN, "../../node_modules/.cache/compiled/*/*")).map((path) => readFileSync(path));
  const expectUncached = (...args) => {
    expect(run(...args).stdout).toContain("loaded");
    expect(cached().some((bytes) => bytes.includes(password))).toBe(false);
  };
  run("skills", "list");
  expect(cached()).not.toEqual([]);
  expectUncached("skills", "list", `--config=${module}`);
  expectUncached("teach", "Sign in", "--start", "http://127.0.0.1/", "--script", module);
  expectUncached("eval", module);
  file("preact-sdk.config.mts", source);
  expectUncached("skills", "list");
});

it("a taught task is done once for each row, through Ctrl-C and kill -9", async () => {
  const [desk, file] = [await serveDesk(), scratch()];
  const where = ["--start", desk.url, "--store", file("store")];
  const values = ["-p", "name=Globex", "-p", "city=Rome", "--check", JSON.stringify(CHECK)];
  const lesson = await launch(BIN, "teach", GOAL, ...where, ...values, "--script", file("teach.mts", SCRIPT));
  expect(lesson).toMatchObject({ code: 0, out: expect.stringContaining("ready to run") });

  const names = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"];
  const rows = file("rows.csv", `Name;City\n${names.map((name) => `${name};0${name}ton`).join("\n")}`);
  const batch = (signal = undefined, at = undefined) => {
    const running = launch(BIN, "run", GOAL, ...where, "--rows", rows);
    desk.onPost = async ({ name }) => {
      if (name !== at) return;
      running.child.kill(signal);
      await once(running.child.stderr, signal === "SIGINT" ? "data" : "close");
    };
    return running;
  };
  expect(await batch("SIGINT", "Bob")).toMatchObject({
    code: 130,
    out: expect.stringContaining("2 of 6 rows succeeded"),
  });
  expect((await batch("SIGKILL", "Di")).code).toBeNull();
  expect(await batch()).toMatchObject({ code: 0, out: expect.stringContaining("6 of 6 rows succeeded") });
  expect(desk.customers.slice(1)).toEqual(names.map((name) => ({ name, city: `0${name}ton` })));
  expect(readFileSync(file("rows.results.csv"), "utf8").match(/"succeeded";"true"/g)).toHaveLength(6);
});

it("--model learns a goal in the session of --storage-state, and the next run needs no model", async () => {
  const [desk, file] = [await serveDesk(), scratch()];
  using vendor = await serveVendor(localDialect);
  vendor.play = ({ text }) => {
    if (desk.customers.length > 0) return { say: "Done." };
    const steps = [
      { do: "fill", id: idIn(text, "Name"), text: "Globex" },
      { do: "fill", id: idIn(text, "City"), text: "Rome" },
      { do: "click", id: idIn(text, "Add") },
    ];
    return { moves: [{ do: "call", name: "act", args: { steps } }] };
  };
  // The vendor wants a key, and a local server is sent none.
  const keyless = createServer(async (request, response) => {
    const options = { method: "POST", headers: { authorization: `Bearer ${KEY}` }, body: await text(request) };
    const answer = await fetch(vendor.url + request.url, options);
    response.writeHead(answer.status, { "content-type": "application/json" }).end(await answer.text());
  });
  await once(keyless.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void keyless.close());
  const model = ["--model", "local:org/model:7b", "--base-url", `http://127.0.0.1:${keyless.address().port}/v1`];
  desk.cookie = "session=1";
  const cookie = { name: "session", value: "1", domain: "127.0.0.1", path: "/" };
  const session = file("session.json", JSON.stringify({ cookies: [cookie], origins: [] }));
  const shown = JSON.stringify({ is: "shown", target: { role: "status", name: "Added {name}" } });
  const run = async (name, ...flags) => {
    const where = ["--start", desk.url, "--store", file("store"), "--check", shown, "--json"];
    const { code, out } = await launch(BIN, "run", GOAL, "-p", `name=${name}`, "-p", "city=Rome", ...where, ...flags);
    return { code, ...JSON.parse(out) };
  };

  const learned = await run("Globex", "--storage-state", session, ...model);
  expect([learned.error, learned.mode, vendor.requests[0].body.model]).toEqual([undefined, "doer", "org/model:7b"]);
  expect(await run("Initech", "--storage-state", session)).toMatchObject({ code: 0, mode: "replay", modelCalls: 0 });
  for (const bad of [file("absent.json"), file("bad.json", "{")])
    expect(await run("Hooli", "--storage-state", bad)).toMatchObject({
      code: 2,
      error: { message: expect.stringContaining(bad) },
    });
  expect(desk.customers.map(({ name }) => name)).toEqual(["Globex", "Initech"]);
});

it("a batch that only reads gives today's values each time", async () => {
  const [desk, file] = [await serveDesk(), scratch()];
  const script = `export default async ({ page, read }) => {
    await page.getByLabel("Name").fill("Globex");
    await read(page.getByRole("heading"), "title");
  };`;
  const task = ["Look up {name}", "--start", desk.url, "--store", file("store"), "--json"];
  await launch(BIN, "teach", ...task, "-p", "name=Globex", "--approve", "--script", file("teach.mjs", script));
  const run = async () => JSON.parse((await launch(BIN, "run", ...task, "--rows", file("rows.csv", "name\nBob"))).out);
  for (const { succeeded, earlier } of [await run(), await run()]) expect([succeeded, earlier]).toEqual([1, 0]);
});

it("the official MCP client teaches a task as the doer, and replays it in one call", async () => {
  const [desk, file] = [await serveDesk(), scratch()];
  async function connect() {
    const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
    const args = [BIN, "mcp", "--store", file("store")];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env }));
    onTestFinished(() => client.close());
    return (name, args = {}) => client.callTool({ name, arguments: args });
  }

  const call = await connect();
  const { content } = await call("teach_task", {
    goal: GOAL,
    params: { name: "Globex", city: "Rome" },
    start: desk.url,
  });
  const idOf = (name) => Number(new RegExp(`^(\\d+) .*(textbox|button)\\W+${name}`, "m").exec(content[0].text)[1]);
  const steps = [
    { do: "fill", id: idOf("Name"), text: "Globex" },
    { do: "fill", id: idOf("City"), text: "Rome" },
    { do: "click", id: idOf("Add") },
  ];
  expect((await call("act", { steps })).content[0].text).toContain("Added Globex");
  const { id } = (await call("finish")).structuredContent.skill;

  // Another process, which knows only the store.
  const replay = await (await connect())("run_skill", { id, params: { name: "Initech", city: "Oslo" } });
  expect(replay.structuredContent).toMatchObject({ status: "succeeded", mode: "replay", modelCalls: 0 });
  expect(desk.customers).toEqual([
    { name: "Globex", city: "Rome" },
    { name: "Initech", city: "Oslo" },
  ]);
});
