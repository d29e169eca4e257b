import { createAgent, memoryStore, secret } from "preact-sdk";
import { fakeModel } from "preact-sdk/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { modelsByRole } from "../../src/core/model/model.js";
import { Run } from "../../src/core/run/run.js";

const query = { name: "pick", instructions: "Pick.", prompt: "for hunter22", schema: z.object({ pick: z.int() }) };

function runWith(model) {
  const settings = { executors: new Map(), timeouts: {}, models: modelsByRole(model), embedder: model.embedder };
  return new Run(settings, "goal", { params: { pin: secret("hunter22") } }, new AbortController().signal, () => {});
}

test("a question is masked, checked and counted under its role", async () => {
  const model = fakeModel({ answers: [{ pick: 2 }], embed: (text) => [text.length] });
  const run = runWith(model);
  expect(await run.adviser.ask("recall", query)).toEqual({ pick: 2 });
  expect(await run.adviser.embed(["hunter22"])).toEqual([["{pin}".length]]);
  expect(model.questions[0].prompt).toBe("for {pin}");
  const once = { modelCalls: 1, inputTokens: 100, outputTokens: 10 };
  expect(run.usage).toEqual({
    modelCalls: 2,
    inputTokens: 200,
    outputTokens: 20,
    byRole: { recall: once, embed: once },
  });
});

test("a failed call or a misfit answer is noted, and a role with no model is not asked", async () => {
  const run = runWith({ recall: fakeModel({ answers: [new Error("down"), { pick: "two" }] }) });
  for (const role of ["recall", "recall", "heal"]) expect(await run.adviser.ask(role, query)).toBeUndefined();
  expect(run.notes).toEqual([expect.stringContaining("down"), expect.stringContaining("does not fit")]);
  expect(run.usage.modelCalls).toBe(2);
});

test("createAgent refuses what is not a model", () => {
  const executor = { platform: "none", observe() {}, act() {} };
  for (const model of ["claude", { planner: fakeModel() }])
    expect(() => createAgent({ executor, store: memoryStore(), model })).toThrow(/at model/);
});
