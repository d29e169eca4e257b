import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { executorConformance, scriptedDoer } from "../../src/testing/index.js";
import { findOne } from "../../src/testing/scripted-doer.js";
import { conformanceApp, contactsApp } from "./apps.js";
import { button } from "./glass.js";
import { Phone } from "./phone.js";
import { mover } from "./task.js";

async function attach(app = conformanceApp(), options = {}) {
  const phone = await Phone.with(app);
  onTestFinished(() => phone.close());
  const executor = android({ adbPath: phone.adbPath, grpc: false, ...options });
  const at = async (sought) => ({ ref: findOne(await executor.observe(), sought).ref });
  return { phone, executor, at };
}

const showing = (draw) => ({ launch() {}, draw });

describe("conformance over adb alone", () => {
  const setUp = async () => ({ executor: (await attach()).executor, start: "com.example" });
  for (const { name, run } of executorConformance(setUp)) test(name, run);
});

test("a task is learned once, and replayed on the right contact or not at all", async () => {
  const app = contactsApp();
  const { phone, executor } = await attach(app);
  const move = mover(executor, app);
  const starred = () => app.contacts.filter(({ isStarred }) => isStarred).map(({ name }) => name);
  expect(await move("Ann", "1 High St")).toMatchObject({ status: "succeeded", skill: { status: "active" } });

  phone.calls.length = 0;
  const address = `100%s "Rose" & O'Neil's; $(id)`;
  expect(await move("Cy", address)).toMatchObject({ status: "succeeded", mode: "replay", modelCalls: 0 });
  expect([app.contacts[2].address, starred(), phone.trips("input")]).toEqual([address, ["Cy"], 4]);

  expect(await move("Cy", "Zoë 王")).toMatchObject({ status: "failed" });
  expect([app.contacts[2].address, starred()]).toEqual([expect.stringContaining("Granary"), []]);

  const many = Array.from({ length: 12 }, (_, index) => `Dee ${index}`);
  expect(await move("Dee 10", "2 Low Rd", many)).toMatchObject({ status: "succeeded", mode: "replay" });
  expect(starred()).toEqual(["Dee 10"]);
  expect((await move("Dee 1", "2 Low Rd", [...many, "Dee 1"])).error.code).toBe("ambiguous");
  expect(starred()).toEqual([]);
});

test("any printable text replaces any other exactly, and no shell reads it", async () => {
  const { phone, executor, at } = await attach();
  const pieces = fc.constantFrom(
    "%",
    "s",
    "%s",
    " ",
    "'",
    '"',
    "\\",
    "$(touch hit)",
    "`touch hit`",
    ";",
    "*",
    "-n",
    "a",
  );
  const texts = fc.array(pieces, { maxLength: 12 }).map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      await executor.act({ type: "fill", at: await at("Name"), text });
      expect(phone.fields.Name).toBe(text);
    }),
    { seed: 6, numRuns: 12, examples: [["x".repeat(400)], ["'; touch hit; '"]] },
  );
  const url = "https://example.test/?a=1&b='$(touch hit)'";
  await executor.act({ type: "open", target: url });
  expect(phone.calls.at(-1).at(-1)).toBe(url);
  await expect(executor.act({ type: "open", target: "a; touch hit" })).rejects.toThrow(/no such app/);
  expect(existsSync(join(phone.folder, "hit"))).toBe(false);
});

test("no text or address is among adb's arguments, which any process of the host can list", async () => {
  const { phone, executor, at } = await attach();
  await executor.act({ type: "open", target: "https://example.test/?token=tulip" });
  await executor.shell("settings", "put", "global", "token", "tulip");
  await executor.act({ type: "fill", at: await at("Password"), text: "tulip" });
  await executor.act({ type: "type", text: "-tulip" });
  expect(phone.fields.Password).toBe("tulip-tulip");
  const telling = phone.calls.filter((call) => call[0] === "adb" && call.join().includes("tulip"));
  expect(telling.map((call) => call.slice(3, -1))).toEqual(Array(4).fill(["shell", "sh"]));
});

test("what adb cannot enter exactly is refused before any input", async () => {
  const { phone, executor, at } = await attach();
  const field = await at("Name");
  for (const text of ["é", "two\nlines", "a\tb", "\0", "x".repeat(5000)])
    await expect(executor.act({ type: "fill", at: field, text })).rejects.toMatchObject({ code: "unsupported" });
  await expect(executor.act({ type: "key", keys: "constructor" })).rejects.toMatchObject({ code: "unsupported" });
  expect(phone.trips("input")).toBe(0);
});

test("keys, long presses, drags and pictures", async () => {
  let holds = 0;
  const { phone, executor, at } = await attach(showing(() => [{ ...button("Note", () => {}), onHold: () => holds++ }]));
  await executor.act({ type: "click", at: await at("Note"), holdMs: 800 });
  expect(holds).toBe(1);
  phone.calls.length = 0;
  await executor.act({ type: "key", keys: "GoHome" });
  await executor.act({ type: "key", keys: "Control+a" });
  await executor.act({ type: "back" });
  await executor.act({ type: "drag", at: { x: 10, y: 20 }, to: { x: 10.4, y: 920 } });
  expect(phone.calls.filter(([program]) => program === "input").map((call) => call.slice(1).join(" "))).toEqual([
    "keyevent 3",
    "keycombination 113 29",
    "keyevent 4",
    "swipe 10 20 10 920 900",
  ]);
  expect(Buffer.from(await executor.screenshot()).toString()).toBe("?PNG from adb");
});

test("a program's arguments stay words, and its failure is told", async () => {
  const { executor } = await attach();
  await executor.shell("settings", "put", "global", "device_name", "Ann's $(id); phone");
  expect(await executor.shell("settings", "get", "global", "device_name")).toBe("Ann's $(id); phone\n");
  await expect(executor.shell("settings", "pat")).rejects.toThrow(/exit status 255: Invalid command/);
});

test("a button under the keyboard is pressed, and not the letter over it", async () => {
  const { phone, executor, at } = await attach();
  await executor.act({ type: "click", at: await at("Name") });
  await executor.act({ type: "click", at: await at("Save") });
  expect(phone.xml()).toContain("Saved old text");
});

test("a slider is set to its value, or put back", async () => {
  let volume = 2;
  const onTap = (share) => (volume = Math.round(share * 7));
  const { executor, at } = await attach(
    showing(() => [{ class: "SeekBar", has: { "content-desc": "Volume", text: `${volume}.0` }, onTap }]),
  );
  for (const wanted of [0, 7, 3]) {
    await executor.act({ type: "fill", at: await at("Volume"), text: String(wanted) });
    expect(volume).toBe(wanted);
  }
  await expect(executor.act({ type: "fill", at: await at("Volume"), text: "9" })).rejects.toThrow(/no stop at 9/);
  expect(volume).toBe(3);
});

test.each([
  ["", {}, "no_device"],
  ["a\tdevice\n", { serial: "b" }, "no_device"],
  ["a\tdevice\nb\tdevice\n", {}, "several_devices"],
  ["a\tunauthorized\n", {}, "device_unauthorized"],
  ["a\tno permissions (missing udev rules?)\n", {}, "device_unauthorized"],
  ["a\toffline\n", {}, "device_offline"],
  ["a\tdevice\n", { adbPath: "/no/such/adb" }, "missing_dependency"],
])("devices %j with %j fail a run as %s", async (devices, options, code) => {
  const { phone, executor } = await attach(undefined, options);
  phone.devices = devices;
  const agent = createAgent({ executor, doer: scriptedDoer(), store: memoryStore() });
  expect(await agent.run("Save", { start: "com.example" })).toMatchObject({ status: "failed", error: { code } });
});

test("a phone unplugged at a commit leaves the run uncertain, and no other phone takes its place", async () => {
  const { phone, executor } = await attach();
  phone.intercept = ([program]) => void (program === "input" && Object.assign(phone, { devices: "other\tdevice\n" }));
  const agent = createAgent({ executor, doer: scriptedDoer((hands) => hands.click("Save")), store: memoryStore() });
  expect(await agent.run("Save", { start: "com.example" })).toMatchObject({ status: "uncertain" });
  await expect(executor.observe()).rejects.toMatchObject({ code: "device_offline" });
  expect(phone.trips("input")).toBe(1);
});

test("a failed input is not repeated, and its error does not quote the text", async () => {
  const { phone, executor } = await attach();
  phone.intercept = (call) => (call[0] === "input" ? `java.lang.SecurityException: ${call}` : undefined);
  const error = await executor.act({ type: "type", text: "tulip" }).catch((thrown) => thrown);
  expect(error.message).toMatch(/SecurityException/);
  expect([/tulip/.test(`${error.stack}${error.cause}`), phone.trips("input")]).toEqual([false, 1]);
});

test("a dump that fails with exit status 0, is broken or is cut short is taken again", async () => {
  const { phone, executor } = await attach();
  phone.dumps = [
    "ERROR: null root node returned.",
    `${phone.xml().slice(0, 500)}</hierarchy>`,
    phone.xml().slice(0, 500),
  ];
  expect(findOne(await executor.observe(), "Name").value).toBe("old text");
});

test.concurrent.for([
  ["ERROR: could not get idle state.", false, "tree_unavailable", /never came to rest/],
  ["Killed", false, "tree_unavailable", /another tool/],
  ['<hierarchy rotation="0" />', false, "tree_unavailable", /empty/],
  ["ERROR: null root node returned.", true, "device_locked", /Unlock/],
  ['<hierarchy><node package="com.android.systemui" /></hierarchy>', true, "device_locked", /Unlock/],
])("dumps that keep giving %s say so", async ([dump, isLocked, code, message], { expect, onTestFinished }) => {
  const phone = Object.assign(await Phone.with(conformanceApp()), { dumps: Array(9).fill(dump), isLocked });
  onTestFinished(() => phone.close());
  const failure = { code, message: expect.stringMatching(message) };
  await expect(android({ adbPath: phone.adbPath }).observe()).rejects.toMatchObject(failure);
});

test("a missing app or activity is an error, and an app that a URL opens may be used", async () => {
  const { executor } = await attach();
  for (const target of ["com.missing", "com.example/.Gone"])
    await expect(executor.act({ type: "open", target })).rejects.toThrow(/could not be opened/);
  const agent = createAgent({ executor, doer: scriptedDoer((hands) => hands.check("Agree")), store: memoryStore() });
  expect(await agent.run("Agree", { start: "https://example.test/" })).toMatchObject({ status: "succeeded" });
});
