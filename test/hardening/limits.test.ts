// Input at each limit of docs/limits.md works, and input past it is refused before anything is done.
import { expect, test } from "vitest";
import { parseSkill } from "../../src/core/skill.js";
import { Vault } from "../../src/core/vault.js";
import { secret } from "../../src/index.js";
import { resized } from "../../src/pictures/png.js";
import { add, replayed, shop, start, taught } from "../core/shop.js";

const nested = (levels, wrap, core) => Array.from({ length: levels }).reduce(wrap, core);
const negated = (levels) => nested(levels, (check) => ({ is: "not", check }), { is: "at", path: "/" });

test.each([
  ["goal", "x".repeat(20_001), {}],
  ["value", "Add {a}", { params: { a: "x".repeat(1_000_001) } }],
  ["list", "Add {a}", { params: { a: Array(10_001).fill("x") } }],
  ["check", "Add", { verify: negated(100_000) }],
])("too large a %s is refused", async (_, goal, options) => {
  const { agent, app } = shop();
  const { code, message } = await agent.run(goal, { start, ...options }).catch((error) => error);
  expect([code, app.actions]).toEqual(["invalid_option", []]);
  expect(message).toMatch(/^.{0,300}\d00.{0,200}$/s);
});

test("a long value is learned and replayed", async () => {
  const [first, second] = ["lorem ipsum ", "dolor sit "].map((words) => `${words.repeat(4000)}x`);
  const s = shop({ scripts: [add(first, "Bern")] });
  expect((await s.add(first, { reset: s.app.reset })).skill?.status).toBe("active");
  expect((await s.add(second)).status).toBe("succeeded");
});

test.each(["1", "%", " x", "王"])("the longest secret of %j is masked, and a longer one refused", async (unit) => {
  const value = "1".repeat(8000 - 1000 * unit.length) + unit.repeat(1000);
  expect(new Vault({ pw: secret(value) }).mask(`(${value})`) === "({pw})").toBe(true);
  expect(() => secret(value.repeat(2))).toThrow("8000 characters");
  const made = new Vault({ pw: secret(() => value.repeat(2)) }).reveal(["pw"], start, start);
  await expect(made).rejects.toThrow("8000 characters");
});

test("a skill that is too deep or too long is refused by its source's name", async () => {
  const s = await taught();
  const [{ skill }] = (await s.store.list("default")).skills;
  const loops = (levels) => nested(levels, (steps) => [{ type: "forEach", intent: "", list: "a", steps }], skill.steps);
  expect(parseSkill({ ...skill, steps: loops(40) }, "x.json").id).toBe(skill.id);
  expect(() => parseSkill({ ...skill, steps: loops(100_000) }, "x.json")).toThrow("x.json is too large: it is nested");
  await expect(s.store.add("default", { ...skill, app: "x".repeat(2e6) }, {})).rejects.toThrow("2000000 characters");
  expect(await s.add("Bob")).toMatchObject(replayed);
});

test("a picture for a model has the same limit as one that is read", async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="6001" height="6000"/>');
  await expect(resized(svg, { width: 10, height: 10 })).rejects.toThrow("pixel limit");
});
