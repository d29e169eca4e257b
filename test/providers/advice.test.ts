// A model's other jobs: healing one step, labelling a skill, and being recorded.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fakeModel, playbackModel, recordModel, scriptedDoer } from "preact-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import { add, failed, replayed, shop, start, taught } from "../core/shop.js";

const choosing = (name) =>
  fakeModel({
    answers: ({ prompt }) => ({
      reason: "",
      candidate: JSON.parse(prompt).candidates.find((each) => each.name === name)?.number ?? null,
    }),
  });

test("a model picks a renamed button in one call, and the heal is kept", async () => {
  const { world, agentWith, add, app } = await taught();
  world.add = "Enrol";
  const agent = agentWith({ model: { heal: choosing("Enrol") } });
  const result = await add("Bo", { reset: app.reset }, agent);
  expect(result).toMatchObject({ verified: true, mode: "hybrid", skill: { version: 2, status: "active" } });
  expect([result.steps.at(-1).rung, result.usage.byRole.heal.modelCalls]).toEqual(["model", 1]);
  expect(await add("Cy", {}, agent)).toMatchObject(replayed);
});

test.each([
  ["declines", "Enrol", () => choosing("nothing")],
  ["names no candidate", "Enrol", () => fakeModel({ answers: [{ reason: "", candidate: 99 }] })],
  ["is down", "Enrol", () => fakeModel({ answers: [new Error("down")] })],
  ["would take a commit that means the opposite", "Discard", () => choosing("Discard")],
])("nothing is pressed when the model %s", async (_, label, model) => {
  const { world, agentWith, add, app } = await taught();
  world.add = label;
  expect(await add("Bo", {}, agentWith({ model: { heal: model() } }))).toMatchObject(failed("target_missing"));
  expect(app.actions.filter(({ type }) => type === "click")).toEqual([]);
});

async function labelled(advice) {
  const { agentWith, app, count } = shop();
  const agent = agentWith({
    doer: scriptedDoer(add("Ada", "Bern")),
    model: { compile: fakeModel({ answers: [advice] }) },
  });
  const result = await agent.run("Add customer Ada in Bern", {
    start,
    verify: () => count("Ada") > 0,
    reset: app.reset,
  });
  expect(result.skill?.status).toBe("active");
  return { agent, app, result, skill: await agent.skills.get(result.skill.id) };
}

test("a model's names and phrasings are taken, but for those in doubt", async () => {
  const { agent, app, skill } = await labelled({
    name: "Enrol customer",
    params: [
      { slot: "name", name: "customer", type: "number" },
      { slot: "city", name: "customer", type: "text" },
      { slot: "constructor", name: "x", type: "text" },
    ],
    phrasings: [
      "Register {name} from {city}",
      "Register {name}",
      "Remove {name} in {city}",
      "{name} {city}",
      "Add 2 of {name} in {city}",
    ],
  });
  expect(skill.id).toMatch(/^enrol-customer-/);
  expect(skill.params).toEqual({ customer: { type: "text" }, city: { type: "text" } });
  expect(skill.phrasings.map(({ text }) => text)).toEqual([
    "Add customer {customer} in {city}",
    "Register {customer} from {city}",
  ]);
  const result = await agent.run("Register Bo from Rome", { start });
  expect(result).toMatchObject({ ...replayed, saved: { modelCalls: 2, inputTokens: 100, outputTokens: 10 } });
  expect(app.state.rows.at(-1)).toEqual(["Bo", "Rome"]);
});

test("a skill is learned without advice that cannot be read", async () => {
  const { result } = await labelled("nonsense");
  expect(result.notes).toEqual([expect.stringContaining("without the model's help to compile")]);
  expect(result.saved).toBeUndefined();
});

test("a model's replies are recorded, and played back until they run out", async () => {
  const folder = mkdtempSync(join(tmpdir(), "preact-tape-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "tapes", "add.json");
  const steps = [
    { do: "fill", id: 2, text: "Ada" },
    { do: "fill", id: 3, text: "Bern" },
    { do: "click", id: 4 },
  ];
  const real = fakeModel({
    replies: [{ calls: [{ gestures: [{ type: "function", name: "act", args: { steps } }] }] }, { text: "Done." }],
    answers: [{ name: "enrol", params: [], phrasings: [] }],
  });
  const run = (model) => {
    const { add, agentWith } = shop();
    return add("Ada", {}, agentWith({ model }));
  };
  const { usage } = await run(recordModel(real, file));
  expect(readFileSync(file, "utf8")).not.toContain("Globex");

  const playback = playbackModel(file);
  expect(await run(playback)).toMatchObject({ verified: true, usage, skill: { id: expect.stringMatching(/^enrol/) } });
  expect((await run(playback)).error.message).toContain("Record it again");
  writeFileSync(file, "{}");
  expect(() => playbackModel(file)).toThrow(/not a recording/);
});
