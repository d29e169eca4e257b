// Screens from real devices, which are not part of the project. ANDROID_DUMPS names their folder.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { findOne, scriptedDoer } from "../../src/testing/scripted-doer.js";
import { conformanceApp } from "./apps.js";
import { Phone } from "./phone.js";

const folder = process.env.ANDROID_DUMPS ?? "../shared/data/android";

async function showing(name) {
  const phone = await Phone.with(conformanceApp());
  onTestFinished(() => phone.close());
  const shown = { xml: readFileSync(join(folder, `${name}.xml`), "utf8"), onTap() {} };
  const taps = [];
  phone.intercept = ([program, verb, x, y]) => {
    if (program === "uiautomator") return `${shown.xml}UI hierchary dumped to: /dev/tty\n`;
    if (program !== "input") return undefined;
    if (verb === "tap") shown.onTap(taps[taps.push({ x: Number(x), y: Number(y) }) - 1]);
    return "";
  };
  const executor = android({ adbPath: phone.adbPath, grpc: false });
  return { executor, shown, taps, screen: await executor.observe() };
}

/** The tags of the dump's nodes that lie under a point, outermost first. */
function under(xml, { x, y }) {
  return xml.match(/<node [^>]*>/g).filter((tag) => {
    const [left, top, right, bottom] = /bounds="(.*?)"/.exec(tag)[1].match(/\d+/g).map(Number);
    return left <= x && x < right && top <= y && y < bottom;
  });
}

const names = readdirSync(folder).flatMap((file) => (file.endsWith(".xml") ? file.slice(0, -4) : []));

test.each(names)("%s: a tap on any button, link or switch reaches a view that takes taps", async (name) => {
  const { executor, screen, shown, taps } = await showing(name);
  const controls = screen.elements.filter(({ role, disabled }) => /^(button|link|switch)$/.test(role) && !disabled);
  expect(controls.length).toBeGreaterThan(0);
  for (const { ref, name } of controls) {
    await executor.act({ type: "click", at: { ref } });
    expect(under(shown.xml, taps.at(-1)).join(), name).toContain(' clickable="true"');
  }
});

test.each([
  ["compose-switches", { name: "Power saving mode" }, { role: "switch", checked: false }],
  ["compose-switches", { name: "Thermal-aware inference" }, { role: "switch", checked: true }],
  ["compose-switches", { name: "Model name" }, { role: "textbox", value: "gpt-4o-mini" }],
  ["compose-switches", { name: "API key" }, { value: "", attributes: { type: "password" } }],
  ["compose-form", { name: "Run Triage Assessment" }, { role: "button" }],
  ["compose-form", { name: "Vital Signs & Patient-Reported Symptoms" }, { role: "text" }],
  ["settings-list", { name: "Display" }, { role: "link" }],
  ["settings-list", { name: "100%", in: "Battery" }, { role: "text" }],
  ["settings-sliders", { name: "Call volume" }, { role: "slider", value: "3" }],
  ["flutter-list", { role: "button", in: "lib" }, { name: "" }],
  ["flutter-dialog", { name: "Select This Folder" }, { role: "button" }],
  ["launcher-grid", { name: "Chrome" }, { role: "link" }],
])("%s has %j as %j", async (name, sought, expected) => {
  expect(findOne((await showing(name)).screen, sought)).toMatchObject(expected);
});

test("entities and quotes are decoded, and the status bar is left out", async () => {
  const words = async (name) => (await showing(name)).screen.elements.map((each) => each.name).join("|");
  expect(await words("compose-text")).toMatch(/📷 Uses rear camera.*Tap "Start Measurement" above\n2\./);
  expect(await words("settings-list")).not.toMatch(/\d:\d\d/);
});

test("a skill learned on one Compose switch sets another by its label", async () => {
  const { executor, shown } = await showing("compose-switches");
  const first = shown.xml.replaceAll('checked="true"', 'checked="false"');
  shown.onTap = (point) => {
    const tag = under(shown.xml, point).findLast((each) => each.includes('checkable="true"'));
    shown.xml = shown.xml.replace(tag, tag.replace('checked="false"', 'checked="true"'));
  };
  const reset = async () => void Object.assign(shown, { xml: first });
  const on = async () => (await executor.observe()).elements.filter(({ checked }) => checked).map(({ name }) => name);
  const doer = scriptedDoer((hands) => hands.click("Power saving mode"));
  const agent = createAgent({ executor, doer, store: memoryStore() });
  const turnOn = async (setting) => {
    await reset();
    const verify = async () => (await on()).includes(setting);
    return agent.run("Turn on {setting}", { params: { setting }, reset, verify });
  };
  expect(await turnOn("Power saving mode")).toMatchObject({ status: "succeeded", skill: { status: "active" } });
  expect(await turnOn("Adaptive core selection")).toMatchObject({ status: "succeeded", mode: "replay" });
  expect(await on()).toEqual(["Adaptive core selection"]);
});

test("a skill learned on one Flutter row presses the nameless button of another", async () => {
  const { executor, shown, screen } = await showing("flutter-list");
  const first = shown.xml;
  shown.onTap = (point) => {
    const [row, button] = under(shown.xml, point).slice(-2);
    if (button.includes("Button"))
      shown.xml = shown.xml.replace(row, row.replace(/content-desc=".*?"/, 'content-desc="gone"'));
  };
  const reset = async () => void Object.assign(shown, { xml: first });
  const doer = scriptedDoer((hands) => hands.click({ role: "button", in: "linux" }));
  const agent = createAgent({ executor, doer, store: memoryStore() });
  const remove = async (file) => {
    await reset();
    return agent.run("Remove {file}", { params: { file }, reset, verify: () => !shown.xml.includes(`"${file}"`) });
  };
  const gone = () =>
    screen.elements.filter(({ name }) => name && !shown.xml.includes(`"${name}"`)).map(({ name }) => name);
  expect(await remove("linux")).toMatchObject({ status: "succeeded", skill: { status: "active" } });
  expect(await remove("pubspec.yaml")).toMatchObject({ status: "succeeded", mode: "replay" });
  expect(gone()).toEqual(["pubspec.yaml"]);
  expect(await remove("pubspec")).toMatchObject({ status: "failed", error: { code: "not_found" } });
  expect(gone()).toEqual([]);
});
