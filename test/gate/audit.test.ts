import { expect, it } from "vitest";
import { audit, defaultGate } from "../../src/index.js";
import { taught } from "../core/shop.js";

const saved = [{ is: "shown", target: { role: "status", name: "Saved" } }];
const at = (path) => [{ is: "at", path }];
const click = (name, more = {}) => ({ type: "click", intent: name, target: { role: "button", name }, ...more });
const save = click("Save", { after: saved });
const read = (target) => ({ type: "read", intent: "Read", as: "total", target });
const loop = (...steps) => ({ type: "forEach", intent: "Each", list: "names", steps });
const inRow = { role: "link", record: { role: "row", has: [{ text: "{names}" }] } };
const openItem = click("Open", { target: inRow, after: at("/items/{*}") });
const skill = (steps, more = {}) => ({
  ...{ format: 1, id: "job", version: 1, app: "app", phrasings: [{ text: "Do it" }], params: {}, outputs: [] },
  ...{ steps, ...more },
});

it.each([
  ["no_actions", []],
  ["no_actions", [loop()]],
  ["no_end_state", [click("Save")]],
  ["no_end_state", [{ type: "branch", intent: "Either", cases: [{ steps: [save] }, { steps: [click("Keep")] }] }]],
  ["no_way_back", [loop(openItem, save)]],
  ["no_way_back", [click("Help", { after: at("/help") }), { ...save, before: at("/form") }]],
  ["self_loop", [{ type: "call", intent: "Again", skill: "job" }]],
  ["self_loop", [click("Next"), click("Next", { after: saved })]],
  ["self_loop", [{ ...save, before: saved }]],
  ["stray_newline", [{ type: "type", intent: "Type", text: "{name}\n" }, save]],
  ["fragile_read", [read({ role: "text", name: "$1,250" })]],
  ["fragile_read", [{ type: "ask", intent: "Work it out", action: "answer", as: "answer" }]],
])("finds %s (%#)", (kind, steps) => {
  expect(audit(skill(steps)).map((finding) => finding.kind)).toEqual([kind]);
});

it("finds nothing in skills that are whole", async () => {
  const back = { type: "back", intent: "Back", after: at("/items") };
  const letter = { type: "fill", intent: "Write", target: { role: "textbox" }, text: "Dear {name},\nThank you." };
  expect(audit(skill([loop(openItem, letter, save, back), read({ role: "text", label: "Total" })]))).toEqual([]);
  expect(audit(skill([click("Save")], { verify: saved[0] }))).toEqual([]);
  expect((await (await taught()).agent.skills.list()).map(audit)).toEqual([[]]);
});

it("refuses what is no skill", () => {
  expect(() => audit({ steps: 3 })).toThrow(/not a valid skill/);
});

it("is run by the gate", async () => {
  const judge = (steps) =>
    defaultGate.judge({ skill: skill(steps), lessons: [], values: {}, evidence: "verified", trials: [] });
  expect(await judge([loop()])).toMatchObject({ status: "rejected" });
  expect(await judge([click("Save")])).toMatchObject({
    status: "probation",
    reason: expect.stringContaining("no_end_state"),
  });
});
