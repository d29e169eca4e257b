import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileStore } from "../../src/index.js";
import { shop, taught } from "../core/shop.js";
import { newDirectory } from "../store/fixtures.js";
import { app, bundle, CHORES, knowing, missOf } from "./fixtures.js";

const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();

test("retire, approve and roll back decide what is recalled", async () => {
  const agent = await knowing({ go: "Go home" });
  await agent.skills.import(bundle({ go: "Go away" }), { trust: true });
  const versionFor = async (goal) => (await agent.recall(goal, { app }))?.skill.version;
  expect(await versionFor("Go away")).toBe(2);
  await agent.skills.rollback("go");
  expect([await versionFor("Go home"), await versionFor("Go away")]).toEqual([1, undefined]);
  await agent.skills.retire("go");
  expect((await missOf(agent, "Go home")).reasons).toEqual(["Skill go v1 is retired (retired by a person)."]);
  await agent.skills.approve("go", 1);
  expect(await versionFor("Go home")).toBe(1);
  await expect(agent.skills.retire("gone")).rejects.toMatchObject({ code: "unknown_skill" });
});

test("replays are counted outside the skills' files, and not at all in read-only mode", async () => {
  const directory = newDirectory();
  const { agent, agentWith, add, world } = await taught({ store: fileStore(directory) });
  const [{ id }] = await agent.skills.list();
  const skills = filesIn(join(directory, "skills"));
  await add("Bo");
  await add("Cy");
  Object.assign(world, { status: 422, saves: false });
  await add("Di");
  const counts = [{ version: 1, succeeded: 2, failed: 1, totalMs: expect.any(Number) }];
  expect(await agent.skills.stats(id)).toEqual(counts);
  expect(filesIn(join(directory, "skills"))).toEqual(skills);

  Object.assign(world, { status: 200, saves: true });
  const all = filesIn(directory);
  const failed = await add("Ed", { verify: () => false }, agentWith({ learn: false }));
  expect(failed.error.code).toBe("verify_failed");
  expect(await agent.skills.stats(id)).toEqual(counts);
  expect(filesIn(directory)).toEqual(all);
});

test("an export replays elsewhere once it is trusted, and importing it again adds nothing", async () => {
  const text = await (await taught()).agent.skills.export();
  const other = shop();
  const replayer = other.agentWith();
  expect(await replayer.skills.import(text)).toMatchObject([{ status: "draft" }]);
  expect((await other.add("Bo", {}, replayer)).error.code).toBe("no_skill");
  await replayer.skills.import(text, { trust: true });
  expect(await other.add("Bo", {}, replayer)).toMatchObject({ status: "succeeded", mode: "replay" });
  expect(await other.statuses()).toEqual(["active"]);
});

const GOOD = bundle({ first: "Go first", second: "Go second" });
test.each([
  ["is cut short", GOOD.slice(0, -9), "skill_unreadable"],
  ["is null", "null", "skill_unreadable"],
  ["has a path for an id", GOOD.replace('"second"', '"../second"'), "skill_unreadable"],
  ["has an unknown step", GOOD.replace(/"click"(?!.*"click")/, '"eval"'), "skill_unreadable"],
  ["is nested without end", `{"format":1,"skills":[${"[".repeat(1e5)}${"]".repeat(1e5)}]}`, "skill_unreadable"],
  ["is of a newer format", GOOD.replace('"format":1', '"format":2'), "skill_too_new"],
  ["has a huge skill", GOOD.replace("Go second", "x".repeat(2_000_001)), "skill_unreadable"],
  ["is huge", " ".repeat(32_000_001), "invalid_option"],
  ["is not text", Buffer.from(GOOD), "invalid_option"],
])("an import that %s adds nothing", async (_, text, code) => {
  const agent = await knowing({ old: "Stay" });
  const error = await agent.skills.import(text).catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(error.message.length).toBeLessThan(700);
  expect((await agent.skills.list()).map(({ id }) => id)).toEqual(["old"]);
});

test("a scope sees nothing of another's", async () => {
  const store = fileStore(newDirectory());
  await missOf(await knowing(CHORES, { store, scope: "a" }), "My parcel needs tracking");
  const own = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`own-${n}`, `Open door ${n}`]));
  const b = await knowing(own, { store, scope: "b" });
  const seen = [await missOf(b, "Track the parcel 7"), await b.skills.list(), await b.skills.export()];
  expect(seen[0].nearest).toHaveLength(6);
  expect(JSON.stringify(seen)).not.toContain("parcel");
  await expect(b.skills.stats("parcel")).rejects.toMatchObject({ code: "unknown_skill" });
});

test("a rollback passes over a version that was never proved", async () => {
  const agent = await knowing({ dark: "Switch on dark mode" });
  await expect(agent.skills.rollback("dark")).rejects.toThrow(/no proved version before v1/);
  await agent.skills.import(bundle({ dark: "Go dark" }).replace('"active"', '"rejected"'), { trust: true });
  await agent.skills.import(bundle({ dark: "Dim the lights" }), { trust: true });
  expect(await agent.skills.rollback("dark")).toMatchObject({ version: 1 });
  expect((await agent.skills.history("dark")).map(({ status }) => status)).toEqual(["active", "rejected", "retired"]);
});
