import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { fileStore } from "../../src/index.js";
import { failed, replayed, taught } from "./shop.js";

const create = (hands) => hands.click("Create");

describe("healing", () => {
  test("the doer finishes from the broken step, and the heal is the whole task", async () => {
    const fillRest = async (hands) => {
      await hands.fill("Region", "Bern");
      await hands.click("Add");
    };
    const s = await taught({ scripts: [fillRest] });
    s.world.city = "Region";
    const { mode, steps } = await s.add("Bob", { reset: s.app.reset });
    expect([mode, steps.map(({ rung }) => rung)]).toEqual(["hybrid", ["exact", "doer", "doer"]]);
    expect(s.doer.calls[1]).toMatchObject({ done: [{ commit: false }], reason: expect.stringContaining("City") });
    expect(await s.add("Eve")).toMatchObject({ ...replayed, verified: true, skill: { version: 2 } });
  });

  test("the doer loses the run as soon as replay can carry on", async () => {
    const overreach = async (hands) => {
      await hands.click("Proceed");
      await hands.fill("Name", "Mallory");
    };
    const s = await taught({ scripts: [overreach] });
    s.world.popup = ["Proceed"];
    const { verified, steps } = await s.add("Bob");
    expect([verified, steps.map(({ rung }) => rung)]).toEqual([true, ["doer", "exact", "exact", "exact"]]);
    expect(JSON.stringify(s.app.actions)).not.toContain("Mallory");
  });

  test("a heal on probation serves when its parent drifts, and only a real proof promotes it", async () => {
    const s = await taught({ scripts: [create] });
    s.world.add = "Create";
    await s.add("Bob");
    s.world.add = "Add";
    expect(await s.add("Cy")).toMatchObject({ ...replayed, skill: { version: 1 } });
    s.world.add = "Create";
    expect((await s.add("Di", { verify: () => true })).skill).toMatchObject({ version: 2, status: "probation" });
    expect(await s.add("Eve")).toMatchObject({ ...replayed, skill: { version: 2, status: "active" } });
  });

  test("a doer that does nothing is no success, and no heal", async () => {
    const s = await taught({ scripts: [() => {}, () => {}] });
    s.world.add = "Create";
    expect(await s.add("Bob", { verify: undefined })).toMatchObject(failed("doer_failed"));
    await s.add("Ada");
    expect(await s.statuses()).toEqual(["active"]);
  });

  test("heal: false fails on drift, and learn: false keeps no heal", async () => {
    const s = await taught({ scripts: [create] });
    s.world.add = "Create";
    expect(await s.add("Bob", {}, s.agentWith({ doer: s.doer, heal: false }))).toMatchObject(failed("target_missing"));
    expect(await s.add("Bob", {}, s.agentWith({ doer: s.doer, learn: false }))).toMatchObject({ mode: "hybrid" });
    expect(await s.statuses()).toEqual(["active"]);
  });

  test.each([
    [["Accept", "No thanks"], undefined, 0, replayed],
    [["Accept"], undefined, 0, failed("blocked")],
    [["Accept"], () => true, 1, replayed],
  ])("an overlay with %j is accepted only on confirm (%#)", async (popup, confirm, accepts, outcome) => {
    const s = await taught({ confirm });
    s.world.popup = popup;
    expect(await s.add("Bob")).toMatchObject(outcome);
    expect(s.presses("Accept")).toBe(accepts);
  });
});

describe("stored skills last", () => {
  test("a heal leaves its parent as it was, to roll back to", async () => {
    const s = await taught({ scripts: [create] });
    const { skills } = s.agent;
    const [first] = await skills.list();
    s.world.add = "Create";
    await s.add("Bob", { reset: s.app.reset });
    expect(await skills.history(first.id)).toMatchObject([first, { version: 2, parent: 1 }]);
    expect(await skills.rollback(first.id)).toMatchObject({ version: 1, steps: first.steps });
    expect(await s.statuses()).toEqual(["active", "retired"]);
    await expect(skills.approve(first.id, 3)).rejects.toMatchObject({ code: "unknown_skill" });
    await skills.remove(first.id);
    expect(await skills.list()).toEqual([]);
  });

  async function edited(edit) {
    const directory = mkdtempSync(join(tmpdir(), "preact-"));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const s = await taught({ store: fileStore(directory) });
    const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
    const path = paths.find((each) => each.endsWith(".json") && readFileSync(each, "utf8").includes('"steps"'));
    const text = edit(readFileSync(path, "utf8"));
    writeFileSync(path, text);
    return { ...s, path, text, agent: s.agentWith({ store: fileStore(directory) }) };
  }

  test.each([
    ["skill_edited", (text) => text.replaceAll('"Add"', '"Remove"')],
    ["skill_unreadable", (text) => text.slice(0, 50)],
    ["skill_unreadable", (text) => text.replace('"click"', '"levitate"')],
    ["skill_too_new", (text) => JSON.stringify({ ...JSON.parse(text), format: 2 })],
  ])("a changed file is %s: not replayed, and not touched (%#)", async (code, edit) => {
    const s = await edited(edit);
    expect((await s.add("Bob", {}, s.agent)).error.message).toContain(code);
    expect([s.app.actions, readFileSync(s.path, "utf8")]).toEqual([[], s.text]);
  });

  test("a file emptied of steps cannot be approved", async () => {
    const { agent } = await edited((text) => JSON.stringify({ ...JSON.parse(text), steps: [] }));
    await expect(agent.skills.approve((await agent.skills.list())[0].id)).rejects.toThrow(/no steps/);
  });
});
