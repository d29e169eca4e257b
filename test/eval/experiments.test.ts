import { describe, expect, it } from "vitest";
import * as evals from "../../src/eval/index.js";
import { defaultCompiler } from "../../src/index.js";
import { fakeModel, scriptedDoer } from "../../src/testing/index.js";
import { taught } from "../core/shop.js";
import { newFolder, shopSandbox } from "./sandbox.js";

const timeouts = { verifyMs: 0, commitMs: 20, stepMs: 50 };
const setup = (agent = {}, more = {}) => ({
  ...{ folder: newFolder(), sandbox: () => shopSandbox(), seeds: [0], tasks: ["Ada"] },
  agent: ({ task }) => ({ doer: scriptedDoer(task.script, task.script), timeouts, ...agent }),
  ...more,
});
const told = async (batch) =>
  (await evals.runBatch(batch)).runs.map(
    ({ arm, error, outcome, mode }) => `${arm}: ${error?.code ?? outcome} by ${mode}`,
  );

describe("experiments", () => {
  it("start every cold run from nothing, and give the warm one what it learned", async () => {
    const { arms, comparisons } = await evals.runBatch(evals.coldVersusWarm(setup({}, { tasks: undefined })));
    expect([arms.cold.all, arms.warm.all]).toMatchObject([
      { right: 2, modelCalls: 2 },
      { right: 2, modelCalls: 0 },
    ]);
    expect(comparisons).toMatchObject([{ arm: "warm", baseline: "cold", ties: 2 }]);
  });

  it("show that only the gate keeps a lossy skill out", async () => {
    const compile = async (recording) => {
      const program = await defaultCompiler.compile(recording);
      return { ...program, steps: program.steps.slice(0, -1) };
    };
    expect(await told(evals.gateOnOff(setup({ compiler: { compile } })))).toEqual([
      "cold: right by doer",
      "warm: right by doer",
      "cold, gate off: right by doer",
      "warm, gate off: verify_failed by replay",
    ]);
  });

  it("teach the skills that they switch on", async () => {
    expect(await told(evals.skillsOnOff(setup()))).toEqual(["skills off: right by doer", "skills on: right by replay"]);
  });

  it("switch recovery, on the host's own skills", async () => {
    const { store } = await taught();
    const batch = evals.recoveryOnOff(setup({}, { agent: { store, timeouts }, profiles: ["rate_dialog"] }));
    expect((await evals.runBatch(batch)).comparisons).toMatchObject([{ arm: "recovery on", wins: 1 }]);
  });

  it("limit the doer's actions", async () => {
    expect(await told(evals.stepBudgets(setup(), [2, 3]))).toEqual([
      "2 actions: budget_spent by doer",
      "3 actions: right by doer",
    ]);
    expect(() => evals.stepBudgets(setup(), [3, 3])).toThrow("none twice");
  });

  it("let a model repeat itself until its budget is spent, with the guardrails off", async () => {
    const model = fakeModel({ replies: () => ({ calls: [{ gestures: [{ type: "malformed", problem: "no" }] }] }) });
    expect(await told(evals.guardrailsOnOff(setup({ model })))).toEqual([
      "guardrails off: budget_spent by doer",
      "guardrails on: doer_stuck by doer",
    ]);
    await expect(evals.runBatch(evals.guardrailsOnOff(setup()))).rejects.toThrow("agent.model");
  });

  it("show a model pictures in one arm and text in the other", async () => {
    const model = fakeModel({ replies: () => ({ calls: [{ gestures: [{ type: "impossible", reason: "no" }] }] }) });
    await expect(evals.runBatch(evals.screenshotsVersusText(setup({ model })))).rejects.toThrow("no screenshots");
    const sandbox = () => {
      const made = shopSandbox();
      return { ...made, executor: () => Object.assign(made.app, { screenshot: async () => new Uint8Array(1) }) };
    };
    await evals.runBatch(evals.screenshotsVersusText(setup({ model }, { sandbox })));
    expect(model.prompts.map(({ picture, text }) => [Boolean(picture), text.includes("Globex")])).toEqual([
      [true, false],
      [false, true],
    ]);
  });
});
