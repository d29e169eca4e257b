// The built command, as a process, in a real browser and with no config file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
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

it("a taught task is done once for each row, through Ctrl-C and kill -9", { timeout: 180_000 }, async () => {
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

it("the official MCP client teaches a task as the doer, and replays it in one call", { timeout: 180_000 }, async () => {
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
