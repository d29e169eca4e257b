import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileStore, ngramEmbedder, secret } from "../../src/index.js";
import { scan } from "../../src/store/file/engines.js";
import { FileVectors } from "../../src/store/file/vectors.js";
import { fakeModel } from "../../src/testing/index.js";
import { start, taught } from "../core/shop.js";
import { newDirectory } from "../store/fixtures.js";
import { app, CHORES, knowing, missOf } from "./fixtures.js";

async function shopAsking(choice, options = {}) {
  const shop = await taught();
  const [{ id }] = await shop.agent.skills.list();
  const values = Object.entries(choice.values ?? {}).map(([name, value]) => ({ name, value }));
  const model = fakeModel({ answers: () => ({ reason: "Because.", skill: id, ...choice, values }) });
  const agent = shop.agentWith({ model: { recall: model }, ...options });
  const run = (name, more = {}) =>
    agent.run(`Sign up ${name} from Oslo`, { start, verify: () => shop.count(name) === 1, ...more });
  return { shop, model, run };
}
const BO = { values: { name: "Bo", city: "Oslo" } };

test("a paraphrase is paid for once", async () => {
  const { run, shop } = await shopAsking(BO);
  expect(await run("Bo")).toMatchObject({ status: "succeeded", mode: "replay", modelCalls: 1 });
  expect(await run("Cy")).toMatchObject({ status: "succeeded", mode: "replay", modelCalls: 0 });
  expect(shop.app.state.rows.at(-1)).toEqual(["Cy", "Oslo"]);
});

test.each([
  ["had no verifier", {}, { verify: undefined }],
  ["failed its verifier", {}, { verify: () => false }],
  ["may not learn", { learn: false }, {}],
])("a run that %s keeps no phrasing, and the skill keeps its status", async (_, options, more) => {
  const { run, shop } = await shopAsking(BO, options);
  await run("Bo", more);
  expect(shop.presses()).toBe(1);
  expect(await shop.statuses()).toEqual(["active"]);
});

test.each([
  ["declines", { skill: null }],
  ["names a skill that was not proposed", { ...BO, skill: "other" }],
  ["invents a value", { values: { name: "Bob", city: "Oslo" } }],
  ["leaves a value out", { values: { name: "Bo" } }],
])("nothing is done if the model %s", async (_, choice) => {
  const { run, shop } = await shopAsking(choice);
  expect((await run("Bo")).error.code).toBe("no_skill");
  expect(shop.app.actions).toEqual([]);
});

test("the index lasts, and is rebuilt when it is damaged or the embedder changes", async () => {
  const directory = newDirectory();
  const embeddedBy = async (name) => {
    let count = 0;
    const embed = (texts) => {
      count += texts.length;
      return ngramEmbedder.embed(texts);
    };
    const agent = await knowing(CHORES, { store: fileStore(directory), embedder: { name, embed } });
    expect((await missOf(agent, "My parcel needs tracking")).nearest[0].id).toBe("parcel");
    return count;
  };
  const all = Object.keys(CHORES).length + 1;
  expect([await embeddedBy("a"), await embeddedBy("a")]).toEqual([all, 1]);

  const vectors = join(directory, "local", "vectors", "default");
  const folder = join(vectors, readdirSync(vectors)[0]);
  for (const isManifest of [false, true]) {
    const name = readdirSync(folder).find((each) => (each === "manifest") === isManifest);
    writeFileSync(join(folder, name), "damaged");
    expect([await embeddedBy("a"), await embeddedBy("a")]).toEqual([all, 1]);
  }
  expect(await embeddedBy("b")).toBe(all);
});

test("without HNSW, an exact scan serves and lasts", async () => {
  const root = newDirectory();
  const open = () => new FileVectors(root, join(root, "local", "index"), Promise.resolve(scan));
  const index = open();
  await index.add(Object.entries({ east: [1, 0], north: [0, 1] }).map(([key, vector]) => ({ key, vector })));
  expect(await index.nearest([0.6, 0.8], 1)).toEqual(["north"]);
  expect(await open().nearest([0.8, 0.6], 5)).toEqual(["east", "north"]);
});

test("a retired skill is not proposed, and a failing embedder is only a miss", async () => {
  const agent = await knowing(CHORES);
  await agent.skills.retire("parcel");
  expect((await missOf(agent, "My parcel needs tracking")).nearest.map(({ id }) => id)).not.toContain("parcel");
  const embedder = { name: "down", embed: () => Promise.reject(new Error("No route.")) };
  const miss = await missOf(await knowing(CHORES, { embedder }), "My parcel needs tracking");
  expect(miss).toEqual({ nearest: [], reasons: expect.arrayContaining([expect.stringContaining("No route.")]) });
});

test("a goal is embedded with and without its likely values, and never with a secret", async () => {
  const seen = [];
  const embed = (texts) => {
    seen.push(texts);
    return ngramEmbedder.embed(texts);
  };
  const agent = await knowing(CHORES, { embedder: { name: "spy", embed } });
  await agent.recall('Pay Acme back 50 for "late toner" with hunter Two', {
    app,
    params: { pin: secret("hunter Two") },
    onMiss() {},
  });
  expect(seen[0]).toEqual(['Pay Acme back 50 for "late toner" with {pin}', "Pay back for with {pin}"]);
});
