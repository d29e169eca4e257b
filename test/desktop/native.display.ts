// What only the native executor has, and skills that go from a browser to it.
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { App } from "@crowecawcaw/xa11y";
import { clipboardProbe, createAgent, fileProbe, memoryStore } from "preact-sdk";
import { desktop } from "preact-sdk/macos";
import { playwright } from "preact-sdk/playwright";
import { scriptedDoer } from "preact-sdk/testing";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { apps, displaced, expectRun, newFolder, quitApps, REPLAYED, saveAs, timeouts } from "./harness.js";

afterEach(quitApps);

const find = async (executor, name) =>
  (await executor.observe()).elements.find((each) => each.name === name && each.role !== "text");

test("one skill reads a number in Chromium and saves it in Mousepad", async () => {
  const totals = { Acme: "1,204.50", "Acme Europe": "77.00", Globex: "310.99", Hooli: "pending" };
  const server = createServer((_, response) => {
    const rows = Object.entries(totals).map(([name, total]) => `<tr><td>${name}<td>${total}`);
    response.setHeader("content-type", "text/html").end(`<table><tr><th>Customer<th>Total${rows.join("")}</table>`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const web = playwright();
  onTestFinished(() => web.close().then(() => server.close()));

  const [folder, store] = [newFolder(), memoryStore()];
  const run = (customer, file, desk, doer?) =>
    createAgent({ executor: { web, desk }, store, timeouts, doer }).run("Save the total of {customer} as {file}", {
      start: `http://127.0.0.1:${server.address().port}/`,
      allow: ["editor"],
      params: { customer, file },
      verify: fileProbe({ path: join(folder, "{file}"), equals: `Due: ${totals[customer]?.replace(",", "")}` }),
    });
  const doer = scriptedDoer(async (hands, session) => {
    const { ref } = (await session.observe()).elements.find(({ name }) => name === totals.Globex);
    const total = await session.act({ type: "read", at: { ref }, as: "total", kind: "number" });
    await session.act({ type: "switch", surface: "desk" });
    await session.act({ type: "open", target: "editor" });
    await hands.fill({ role: "textbox" }, `Due: ${total}`);
    await saveAs(hands, join(folder, "first.txt"));
  });
  await expectRun(run("Globex", "first.txt", desktop({ apps }), doer), { mode: "doer", verified: true });
  await quitApps();

  totals.Acme = "1,300.25";
  await expectRun(run("Acme", "second.txt", displaced(desktop({ apps }))), REPLAYED);
  expect(readFileSync(join(folder, "second.txt"), "utf8")).toBe("Due: 1300.25");
  await quitApps();

  await expectRun(run("Initech", "third.txt", desktop({ apps })), { status: "failed", error: { code: "not_found" } });
  const noNumber = { status: "failed", error: { code: "condition_failed" } };
  await expectRun(run("Hooli", "third.txt", desktop({ apps })), noNumber);
  expect(readdirSync(folder).sort()).toEqual(["first.txt", "second.txt"]);
  expect(await App.list()).toEqual([]);
});

test("with a reset, the gate proves keys in place of menus", async () => {
  const path = join(newFolder(), "note.txt");
  const store = memoryStore();
  const doer = scriptedDoer(async (hands) => {
    await hands.fill({ role: "textbox" }, "Buy milk");
    await saveAs(hands, path);
  });
  const result = createAgent({ executor: desktop({ apps }), store, timeouts, doer }).run("Note {note}", {
    start: "editor",
    params: { note: "Buy milk" },
    verify: fileProbe({ path, equals: "{note}" }),
    reset: () => quitApps().then(() => rmSync(path, { force: true })),
  });
  await expectRun(result, { verified: true, skill: { status: "active" } });
  const [{ skill }] = (await store.list("default")).skills;
  expect(skill.steps.map((step) => step.keys ?? step.type)).toEqual(["fill", "ControlOrMeta+Shift+s", "fill", "click"]);
});

test("types a new value where the focus is, and copies it to the clipboard", async () => {
  const doer = scriptedDoer(async (_, session) => {
    await session.act({ type: "type", text: "AB-1234" });
    await session.act({ type: "key", keys: "ControlOrMeta+a" });
    await session.act({ type: "key", keys: "ControlOrMeta+c" });
  });
  const agent = createAgent({ executor: desktop({ apps }), store: memoryStore(), timeouts, doer });
  const run = (code) =>
    agent.run("Copy {code}", { start: "editor", params: { code }, verify: clipboardProbe({ equals: "{code}" }) });
  await expectRun(run("AB-1234"), { mode: "doer", verified: true });
  await quitApps();
  await expectRun(run("Zoë 王 <9>"), REPLAYED);
});

test("sends no input to a window that has moved, or after the emergency stop", async () => {
  const stopFile = join(newFolder(), "stop");
  const executor = desktop({ apps, stopFile });
  await executor.act({ type: "open", target: "conformance" });
  const { ref, box } = await find(executor, "Agree");
  const [window] = await (await App.foreground()).windows();
  await window.moveTo(5, 30);
  await expect.poll(async () => (await (await App.foreground()).windows())[0].bounds.x).not.toBe(window.bounds.x);
  await expect(executor.act({ type: "click", at: { ref } })).rejects.toThrow(/window has moved/);
  await expect.poll(async () => (await find(executor, "Agree")).box.x).not.toBe(box.x);
  await expect(executor.act({ type: "click", at: { x: 1270, y: 790 } })).rejects.toMatchObject({ code: "missed" });

  writeFileSync(stopFile, "");
  await expect(executor.act({ type: "click", at: { ref } })).rejects.toThrow(/emergency stop is on/);
  rmSync(stopFile);
  expect(await find(executor, "Agree")).toMatchObject({ checked: false });
  executor.stop();
  await expect(executor.act({ type: "click", at: { ref } })).rejects.toThrow(/emergency stop was pulled/);
});

test.each(["no-such-program", "mousepad --version", "false"])("says why %j cannot be opened", async (target) => {
  await expect(desktop().act({ type: "open", target })).rejects.toMatchObject({ code: "launch_failed" });
});
