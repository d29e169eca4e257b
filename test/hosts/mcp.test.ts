import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { mcpServer } from "../../src/hosts/mcp/index.js";
import { secret } from "../../src/index.js";
import { ADD, never, shop, start, taught } from "../core/shop.js";

const params = { name: "Bob", city: "Graz" };
const check = { is: "shown", target: { role: "cell", name: "{name}" } };

describe.each(["legacy", "auto"])("with the protocol's %s negotiation", (mode) => {
  /** With no `answers`, the client cannot ask its user. */
  async function connect(s, answers = undefined, options = {}) {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const agent = s.agentWith();
    serveStdio(() => mcpServer(agent, options), { transport: far });
    const capabilities = answers ? { elicitation: {} } : {};
    const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
    const asked = [];
    if (answers)
      client.setRequestHandler("elicitation/create", ({ params }) => {
        asked.push(params.message);
        return { action: answers.shift(), content: {} };
      });
    await client.connect(near);
    expect(client.getNegotiatedProtocolVersion() >= "2026").toBe(mode === "auto");
    onTestFinished(() => client.close());
    const call = async (name, args = {}, more = undefined) => {
      const { structuredContent, content, isError } = await client.callTool({ name, arguments: args }, more);
      return { ...structuredContent, text: content[0].text, isError };
    };
    const [{ id } = {}] = await agent.skills.list();
    return { call, asked, id, agent, client };
  }

  async function teach(call, more = {}) {
    const { text } = await call("teach_task", { goal: ADD, params, start, confirmed: true, ...more });
    const idOf = (name) => Number(new RegExp(`^(\\d+) .*(textbox|button)\\W+${name}`, "m").exec(text)[1]);
    const fills = Object.entries({ Name: "Bob", City: "Graz" }).map(([name, text]) => ({
      do: "fill",
      id: idOf(name),
      text,
    }));
    expect(await call("act", { steps: [{ do: "click", id: 999 }] })).toMatchObject({ isError: true });
    await call("act", { steps: [...fills, { do: "click", id: idOf("Add") }] });
    expect((await call("observe")).text).toMatch(/Customers.*Added Bob/s);
    return call("finish");
  }

  it("searches, describes, and runs only what the user agrees to, with progress", async () => {
    const s = await taught();
    const { call, asked, id } = await connect(s, ["decline", "accept"]);
    expect((await call("search_skills", { query: "new customers" })).skills).toMatchObject([
      { id, inputSchema: { required: ["name", "city"] } },
    ]);
    expect((await call("search_skills", { query: "weather" })).skills).toEqual([]);
    expect((await call("describe_skill", { id })).outline).toContain("[commit]");

    // The model's own word does not count where the user can be asked.
    expect(await call("run_skill", { id, params, confirmed: true })).toMatchObject({
      error: { code: "commit_declined" },
    });
    expect([s.app.actions, asked]).toEqual([[], [expect.stringContaining('"name":"Bob"')]]);
    const steps = [];
    const done = await call("run_skill", { id, params }, { onprogress: ({ message }) => steps.push(message) });
    expect(done).toMatchObject({ status: "succeeded", modelCalls: 0 });
    expect(steps).toEqual(expect.arrayContaining([expect.stringContaining("Graz")]));
    expect(s.count("Bob")).toBe(1);
  });

  it("a client that cannot ask has to say that the user agreed, and approves nothing", async () => {
    const s = shop();
    const { call } = await connect(s);
    expect((await call("teach_task", { goal: ADD, params, start })).error.message).toContain("confirmed: true");
    expect(s.app.actions).toEqual([]);
    const { skill } = await teach(call);
    const { error } = await call("run_skill", { id: skill.id, params, confirmed: true });
    expect(error.message).toContain(`preact-sdk skills approve ${skill.id} 1`);
    expect([await s.statuses(), s.count("Bob")]).toEqual([["draft"], 1]);
  });

  it("a skill that is taught with a check is proved by its first call", async () => {
    const s = shop();
    const { call } = await connect(s);
    const { id } = (await teach(call, { check })).skill;
    const next = { id, params: { name: "Cy", city: "Rome" }, key: "cy" };
    expect((await call("run_skill", next)).isError).toBe(true);
    for (const _ of [1, 2])
      expect(await call("run_skill", { ...next, confirmed: true })).toMatchObject({ verified: true });
    expect([await s.statuses(), s.count("Cy")]).toEqual([["active"], 1]);
  });

  it("the client repairs a skill from where it stops", async () => {
    const s = await taught({}, { verify: check });
    const { call, id } = await connect(s, undefined, { confirm: false });
    s.world.add = "Register";
    expect((await call("run_skill", { id, params })).isError).toBe(true);
    const { text } = await call("teach_task", { goal: ADD, params, start });
    const button = Number(/^(\d+) .*Register$/m.exec(text)[1]);
    await call("act", { steps: [{ do: "click", id: button }] });
    expect(await call("finish")).toMatchObject({
      verified: true,
      mode: "hybrid",
    });
    expect(await call("run_skill", { id, params: { name: "Cy", city: "Rome" } })).toMatchObject({ verified: true });
    expect([s.count("Bob"), s.count("Cy")]).toEqual([1, 1]);
  });

  it("on the web, a skill that only reads is run unasked", async () => {
    const s = shop();
    s.app.platform = "web";
    const { call, asked, agent } = await connect(s, ["accept"]);
    await call("teach_task", { goal: "Which town is {name} in?", params: { name: "Globex" }, start });
    const { id } = (await call("give_answer", { text: "Rome" })).skill;
    await agent.skills.approve(id);
    expect(await call("run_skill", { id, params: { name: "Acme Labs" } })).toMatchObject({
      outputs: { answer: "Oslo" },
    });
    expect(asked).toHaveLength(1);
  });

  it("cancelling stops a run, and so does leaving a lesson", async () => {
    const s = await taught();
    const { call, id, agent, client } = await connect(s, undefined, { confirm: false });
    const ended = () => new Promise((resolve) => agent.once("end", resolve));
    const stop = new AbortController();
    s.world.onAdd = () => never(stop.abort());
    const cancelled = ended();
    await expect(call("run_skill", { id, params }, { signal: stop.signal })).rejects.toThrow();
    expect(await cancelled).toMatchObject({ status: "uncertain", error: { code: "aborted" } });

    const idle = await connect(shop(), undefined, { confirm: false });
    await idle.call("teach_task", { goal: "Look around", start });
    expect((await idle.call("run_skill", { id, params })).error.message).toContain("finish or give_up");
    const left = new Promise((resolve) => idle.agent.once("end", resolve));
    await Promise.all([idle.client.close(), client.close()]);
    expect(await left).toMatchObject({ error: { code: "aborted" } });
  });

  it("refuses what a client may not choose", async () => {
    const s = await taught();
    const defaults = { start: "https://bank.test/", params: { password: secret("hunter2") } };
    const { call, id } = await connect(s, undefined, { confirm: false, defaults });
    for (const [name, args, code] of [
      ["act", { steps: [] }, "invalid_action"],
      ["run_skill", { id: "none" }, "unknown_skill"],
      ["run_skill", { id, params: { name: "Bob" } }, "invalid_option"],
      ["run_skill", { id, params, start: "https://other.test/" }, "invalid_option"],
      ["teach_task", { goal: "Go", start, check: { is: "not", check: { is: "file", path: "x" } } }, "invalid_option"],
      ["teach_task", { goal: "Type {password}", start }, "missing_param"],
    ])
      expect(await call(name, args)).toMatchObject({ isError: true, error: { code } });
    expect(s.app.actions).toEqual([]);
  });
});
