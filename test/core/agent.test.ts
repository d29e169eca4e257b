import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createAgent, defaultCompiler, fileStore, secret } from "../../src/index.js";
import { conformanceApp, fakeExecutor } from "../../src/testing/index.js";
import { ADD, add, boom, failed, never, replayed, shop, start, taught, uncertain } from "./shop.js";

describe("bad input", () => {
  test.each([{ stor: 1 }, { executor: {} }, { timeouts: { stepMs: -1 } }])("createAgent refuses %j", (options) => {
    expect(() => createAgent({ executor: shop().app, ...options })).toThrow(/Invalid options/);
  });

  test.each([
    [" ", {}, "invalid_option"],
    ["Go", { verfy: true }, "invalid_option"],
    ["Go", { start: "localhost:3000" }, "invalid_option"],
    ["Go", { trials: [{ a: 1 }] }, "invalid_option"],
    [ADD, { params: { name: "Ada" } }, "missing_param"],
  ])("run(%j, %j) throws %s", async (goal, options, code) => {
    await expect(shop().agent.run(goal, options)).rejects.toMatchObject({ code });
  });

  test.each([
    [{ verify: boom }, "verifier_error"],
    [{ verify: never }, "verifier_error"],
    [{ verify: () => [] }, "verifier_error"],
    [{ reset: boom }, "reset_failed"],
    [{ reset: never }, "reset_failed"],
    [{ beforeCommit: boom }, "hook_failed"],
    [{ budget: { actions: 2 } }, "budget_spent"],
    [{ budget: { ms: 10 }, doer: { run: never } }, "budget_spent"],
    [{ signal: AbortSignal.abort() }, "aborted"],
    [{ doer: { run: boom } }, "doer_failed"],
    [{ doer: { run: (session) => session.act({ type: "fly" }) } }, "invalid_action"],
  ])("%o fails with %s", async (options, code) => {
    const s = shop({ scripts: [add("Ada", "Bern")], timeouts: { callMs: 200, verifyMs: 0 } });
    expect(await s.add("Ada", options)).toMatchObject(failed(code));
    expect(await s.statuses()).not.toContain("active");
  });

  test.each([{ origins: "https://shop.test" }, { origin: ["https://shop.test"] }])("secret refuses %j", (options) => {
    expect(() => secret("hunter22", options)).toThrow(/one option/);
  });

  test("a store that hangs does not outlast the budget", async () => {
    const s = shop();
    const agent = s.agentWith({ store: { ...s.store, list: never } });
    expect(await s.add("Ada", { budget: { ms: 10 } }, agent)).toMatchObject(failed("budget_spent"));
  });

  test.each([{ compiler: { compile: boom } }, { gate: { judge: boom } }])("%o leaves the task done", async (part) => {
    const result = await shop({ scripts: [add("Ada", "Bern")], ...part }).add("Ada");
    expect(result).toMatchObject({ status: "succeeded", notes: [expect.stringContaining("boom")] });
  });
});

describe("runs", () => {
  test("keep the values that they were given, though the host reuses its object", async () => {
    const s = await taught();
    const options = { start, params: { name: "", city: "Bern" } };
    const runs = ["Bob", "Cy"].map((name) => {
      options.params.name = name;
      return s.agent.run(ADD, options);
    });
    await Promise.all(runs);
    expect([s.count("Bob"), s.count("Cy")]).toEqual([1, 1]);
  });

  test("events tell the story, and a listener that throws is only noted", async () => {
    const s = await taught();
    const heard = [];
    for (const name of ["start", "step", "commit", "end"]) s.agent.on(name, () => heard.push(name));
    s.agent.on("end", boom);
    expect(await s.add("Bob")).toMatchObject({ ...replayed, notes: [expect.stringContaining("boom")] });
    expect(heard).toEqual(["start", "step", "step", "commit", "step", "end"]);
  });

  test("runs on one executor queue in order, across agents", async () => {
    const s = await taught();
    await Promise.all([s.add("Bob"), s.add("Cy", { signal: AbortSignal.abort() }), s.add("Di", {}, s.agentWith())]);
    expect(s.app.actions.map(({ text, type }) => text ?? type).join()).toBe("open,Bob,Bern,click,open,Di,Bern,click");
  });

  test("closing during a commit is uncertain, and refuses later runs", async () => {
    const s = await taught();
    s.world.onAdd = () => s.agent.close();
    expect(await s.add("Bob")).toMatchObject(uncertain);
    await expect(s.add("Cy")).rejects.toMatchObject({ code: "closed" });
  });

  test.each([false, undefined, null])("beforeCommit giving %s stops doer and replay alike", async (answer) => {
    for (const s of [shop({ scripts: [add("Bob", "Bern")] }), await taught()]) {
      expect(await s.add("Bob", { beforeCommit: () => answer })).toMatchObject(failed("commit_declined"));
      expect(s.presses()).toBe(0);
    }
  });

  test("beforeCommit is asked once for a replayed commit", async () => {
    const [s, asked] = [await taught(), []];
    expect(await s.add("Bob", { beforeCommit: (step) => asked.push(step) > 0 })).toMatchObject(replayed);
    expect(asked).toEqual([{ intent: 'Click the "Add" button' }]);
  });

  test("skills belong to a scope and an app", async () => {
    const s = await taught();
    const elsewhere = { start: "https://staging.test/" };
    expect(await s.add("Bob", {}, s.agentWith({ scope: "other" }))).toMatchObject(failed("no_skill"));
    expect(await s.add("Bob", elsewhere, s.agentWith())).toMatchObject(failed("no_skill"));
    expect(await s.add("Bob", { ...elsewhere, app: start })).toMatchObject(replayed);
  });

  test("a host's compiler is held to the recorded screens", async () => {
    const compile = (recording) =>
      JSON.parse(JSON.stringify(defaultCompiler.compile(recording)).replaceAll('"name":"Add"', '"name":"Remove"'));
    expect(await (await taught({ compiler: { compile } }, { reset: undefined })).statuses()).toEqual(["rejected"]);
  });

  test("a skill crosses executors", async () => {
    const s = shop();
    const desk = fakeExecutor({ ...conformanceApp, location: "com.example.desk" });
    const run = async (session) => {
      await session.act({ type: "switch", surface: "desk" });
      const { ref } = (await session.observe()).elements.find(({ name }) => name === "Agree");
      await session.act({ type: "check", at: { ref }, checked: true });
    };
    const agent = s.agentWith({ executor: { web: s.app, desk }, doer: { run } });
    const options = { start, verify: () => desk.state.agrees };
    await agent.run("Agree", options);
    await desk.reset();
    expect(await agent.run("Agree", options)).toMatchObject({ ...replayed, verified: true });
  });

  test("a tool is replayed on its own merits, masked, and never skipped", async () => {
    const script = async (hands, session) => {
      await hands.fill("City", "Bern");
      await session.act({ type: "tool", name: "mail", args: { to: "Ada" }, as: "receipt" });
    };
    const [s, sent] = [shop({ scripts: [script] }), []];
    const tools = { mail: ({ to }) => ({ n: sent.push(to), 7731: 7731 }) };
    const options = (name) => ({
      params: { name, city: "Bern", pin: secret("7731") },
      verify: () => sent.includes(name),
    });
    await s.add("Ada", { ...options("Ada"), tools });
    const writes = () => [{ method: "POST", url: `${start}suggest`, status: 404 }];
    const result = await s.add("Bob", { ...options("Bob"), tools }, s.agentWith({ executor: { ...s.app, writes } }));
    expect(result).toMatchObject({ ...replayed, outputs: { receipt: { n: 2, "{pin}": "{pin}" } } });
    expect(await s.add("Cy", options("Cy"))).toMatchObject(failed("missing_tool"));
  });
});

describe("keys", () => {
  const key = "k";

  test("a key that succeeded does nothing more, and belongs to its values", async () => {
    const s = await taught();
    const [, rival] = await Promise.all([s.add("Bob", { key }), s.add("Bob", { key })]);
    expect(rival).toMatchObject(failed("key_busy"));
    expect(await s.add("Bob", { key })).toMatchObject({ status: "succeeded", verified: true });
    expect(await s.add("Cy", { key })).toMatchObject(failed("key_conflict"));
    await expect(s.agent.settle(key, "not-done")).rejects.toMatchObject({ code: "key_conflict" });
    await expect(s.agent.settle("other", "done")).rejects.toMatchObject({ code: "unknown_key" });
    expect(s.presses()).toBe(1);
  });

  test.each([
    [422, undefined, 2, "succeeded"],
    [500, undefined, 1, "uncertain"],
    [500, "not-done", 2, "succeeded"],
    [500, "done", 1, "succeeded"],
  ])("after a %s, settled as %s", async (status, fate, presses, outcome) => {
    const s = await taught();
    Object.assign(s.world, { status, saves: false });
    await s.add("Bob", { key });
    Object.assign(s.world, { status: 200, saves: true });
    if (fate) await s.agent.settle(key, fate);
    expect([(await s.add("Bob", { key })).status, s.presses()]).toEqual([outcome, presses]);
  });

  test("after a process is killed in its commit, only the verifier runs", async () => {
    const directory = mkdtempSync(join(tmpdir(), "preact-"));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const child = spawnSync(process.execPath, ["--import", "tsx", "test/core/killed.ts", directory]);
    expect(child.signal, String(child.stderr)).toBe("SIGKILL");
    const s = shop({ store: fileStore(directory) });
    expect(await s.add("Bob", { key })).toMatchObject(uncertain);
    s.app.state.rows.push(["Bob", "Bern"]);
    expect(await s.add("Bob", { key })).toMatchObject({ status: "succeeded", verified: true });
    expect(s.app.actions).toEqual([]);
  });
});
