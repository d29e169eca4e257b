import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { agentArm, repeatRun, runBatch } from "../../src/eval/index.js";
import { secret } from "../../src/index.js";
import { boom, never, taught } from "../core/shop.js";
import { cheat, linesOf, newFolder, shopSandbox, textOf } from "./sandbox.js";

const batchOf = (more = {}) => ({
  ...{ folder: newFolder(), sandbox: () => shopSandbox(), profiles: ["clean"], arms: { cheat } },
  ...more,
});
const outcomes = ({ runs }) => runs.map(({ outcome }) => outcome);

describe("the batch runner", () => {
  it("measures an agent under profiles, and keeps each run's files", async () => {
    const { store } = await taught();
    const arms = { on: agentArm({ store }), off: agentArm({ store, recovery: false, timeouts: { stepMs: 50 } }) };
    const batch = batchOf({ arms, profiles: ["clean", "popup_permission", "ui_theme_dark"], tasks: ["Bo"] });
    const summary = await runBatch(batch);
    expect(outcomes(summary)).toEqual(["right", "right", "excluded", "right", "failed", "excluded"]);
    expect(summary.arms.off.perturbed).toMatchObject({ runs: 2, failed: 1, excluded: 1, accuracy: 0 });
    expect(summary.arms.on.byProfile.ui_theme_dark.accuracy).toBeNull();
    expect(JSON.parse(textOf(batch.folder, "summary.json"))).toEqual(summary);

    const { id, troubles } = summary.runs[1];
    expect(troubles).toEqual(["interruption"]);
    expect(linesOf(batch.folder, "manifest.jsonl")[1]).toMatchObject({
      ...{ id, arm: "on", task: "Bo", params: { name: "Bo" }, profile: "popup_permission", seed: 0 },
    });
    expect(linesOf(batch.folder, "runs", id, "recovery.jsonl")).toMatchObject([{ button: "Not now" }]);
    expect(
      linesOf(batch.folder, "runs", id, "trajectory.jsonl").filter(({ event }) => event === "step").length,
    ).toBeGreaterThan(2);
    expect(textOf(batch.folder, "batch.log")).toContain(`${id} right`);
  });

  it("lets ground truth judge, whatever the arm says", async () => {
    const arms = {
      liar: async () => {},
      quitter: boom,
      vandal: async (trial) => {
        await cheat(trial);
        trial.sandbox.app.state.rows.splice(2, 1);
      },
      modest: (trial) => cheat(trial).then(() => ({ status: "uncertain" })),
    };
    const verify = (sandbox) => ({ verify: sandbox.tasks[0].verify, sideEffects: true });
    const sandbox = () => {
      const made = shopSandbox(["Ada"]);
      return { ...made, tasks: [{ ...made.tasks[0], verify: verify(made) }] };
    };
    expect((await runBatch(batchOf({ arms, sandbox }))).runs).toMatchObject([
      { outcome: "wrong", verified: false },
      { outcome: "failed", error: { code: "threw", message: "boom" } },
      { outcome: "wrong", verified: true, harmed: true },
      { outcome: "failed", verified: true, status: "uncertain" },
    ]);
  });

  it("draws distinct profiles for each task and seed, the same for every arm and every time", async () => {
    const draw = async () => {
      const batch = batchOf({ profiles: undefined, sample: 3, seeds: [1, 2], arms: { a: cheat, b: cheat } });
      expect(await runBatch({ ...batch, signal: AbortSignal.abort() })).toMatchObject({ planned: 32, pending: 32 });
      const groups = Map.groupBy(linesOf(batch.folder, "manifest.jsonl"), ({ arm, task, seed }) => arm + task + seed);
      return [...groups.values()].map((runs) => runs.map(({ profile }) => profile));
    };
    const drawn = await draw();
    for (const names of drawn) expect([names[0], new Set(names).size]).toEqual(["clean", 4]);
    expect(drawn.slice(0, 4)).toEqual(drawn.slice(4));
    expect(new Set(drawn.map(String)).size).toBe(4);
    expect(await draw()).toEqual(drawn);
  });

  it("gives a profile another seed for each task and seed, and the same in every arm", async () => {
    const given = [];
    const spy = { name: "spy", wrap: (executor, { seed }) => given.push(seed) && executor };
    const batch = batchOf({ profiles: [spy], seeds: [1, 2], arms: { a: cheat, b: cheat } });
    await runBatch(batch);
    expect([new Set(given).size, given.slice(0, 4)]).toEqual([4, given.slice(4)]);
    expect(linesOf(batch.folder, "manifest.jsonl").map(({ profileSeed }) => profileSeed)).toEqual(given);
  });

  it("resumes where it was stopped, and redoes a damaged result", async () => {
    const [stop, seen, progress] = [new AbortController(), [], []];
    const arms = { cheat: (trial) => seen.push(trial.task.id + trial.seed) && cheat(trial) };
    const batch = batchOf({ arms, seeds: [0, 1], onProgress: ({ done, total }) => progress.push(`${done}/${total}`) });
    const first = await runBatch({
      ...batch,
      signal: stop.signal,
      onProgress: ({ done }) => done === 2 && stop.abort(),
    });
    expect(first.pending).toBe(2);
    writeFileSync(join(batch.folder, "runs", first.runs[0].id, "result.json"), '{"id":');
    expect(await runBatch(batch)).toMatchObject({ pending: 0, resumed: 1, arms: { cheat: { all: { right: 4 } } } });
    expect(seen).toEqual(["Ada0", "Bo0", "Ada0", "Ada1", "Bo1"]);
    expect(progress).toEqual(["2/4", "3/4", "4/4"]);
  });

  it("repeats one run of the manifest, and leaves the results alone", async () => {
    const batch = batchOf({ seeds: [7] });
    const { id } = (await runBatch(batch)).runs[1];
    const before = textOf(batch.folder, "runs", id, "result.json");
    expect(await repeatRun({ ...batch, arms: { cheat: boom } }, id)).toMatchObject({
      task: "Bo",
      seed: 7,
      outcome: "failed",
    });
    expect(textOf(batch.folder, "runs", id, "result.json")).toBe(before);
    await expect(repeatRun(batch, "other")).rejects.toThrow("no run other");
  });

  it("works in several sandboxes at once, and closes each", async () => {
    const [met, closed] = [Promise.withResolvers(), []];
    let present = 0;
    const meet = async (trial) => {
      if (++present === 2) met.resolve();
      await met.promise.then(() => cheat(trial));
    };
    const sandbox = (worker) => ({ ...shopSandbox(), close: () => closed.push(worker) });
    expect(outcomes(await runBatch(batchOf({ sandbox, workers: 2, arms: { meet } })))).toEqual(["right", "right"]);
    expect(closed.sort()).toEqual([0, 1]);
  });

  it("counts a broken sandbox against the arm, reopens it, and tries that run again next time", async () => {
    let opened = 0;
    const batch = batchOf({ sandbox: () => shopSandbox(undefined, ++opened === 1 ? { reset: boom } : {}) });
    const first = await runBatch(batch);
    expect([outcomes(first), first.arms.cheat.all.accuracy]).toEqual([["error", "right"], 0.5]);
    expect(outcomes(await runBatch(batch))).toEqual(["right", "right"]);
  });

  it("does not keep a missing key as the arm's result", async () => {
    const keyless = async () => ({ status: "failed", error: { code: "missing_key", message: "No key." } });
    const batch = batchOf({ tasks: ["Bo"] });
    expect(outcomes(await runBatch({ ...batch, arms: { cheat: keyless } }))).toEqual(["error"]);
    expect(outcomes(await runBatch(batch))).toEqual(["right"]);
  });

  it("gives up on an arm that hangs, and excludes a task that is done before it begins", async () => {
    const hung = await runBatch(batchOf({ arms: { never }, tasks: ["Bo"], timeoutMs: 20 }));
    expect(hung.runs).toMatchObject([{ outcome: "failed", error: { code: "budget_spent" } }]);
    const vacuous = await runBatch(batchOf({ sandbox: () => shopSandbox(["Ada"], { verify: () => true }) }));
    expect(vacuous.runs).toMatchObject([{ outcome: "excluded", error: { code: "passed_before" } }]);
  });

  it("writes no secret, and nothing outside its folder", async () => {
    const params = { name: "Ada", city: secret("hunter2") };
    const batch = batchOf({ sandbox: () => shopSandbox(["../../Ada"], { params }), arms: { "..": cheat } });
    const [{ id }] = (await runBatch(batch)).runs;
    expect(readdirSync(join(batch.folder, "runs"))).toEqual([id]);
    expect(textOf(batch.folder, "manifest.jsonl") + textOf(batch.folder, "summary.json")).not.toContain("hunter2");
  });

  it.each([
    [{ profiles: ["nope"] }, "Invalid profile"],
    [{ tasks: ["Cy"] }, "Invalid tasks"],
    [{ seeds: [1, 1] }, "no seed twice"],
    [{ arms: {} }, "expected an arm"],
    [{ sandbox: () => shopSandbox(["Ada", "Ada"]) }, "an id of its own"],
    [{ arms: { typo: agentArm({ recover: false }) } }, "recover"],
    [{ profiles: undefined, seeds: [...Array(2000).keys()] }, "104000 runs"],
  ])("refuses misuse %#", async (more, message) => {
    await expect(runBatch(batchOf(more))).rejects.toThrow(message);
  });

  it("will not write among the host's own files", async () => {
    const batch = batchOf();
    writeFileSync(join(batch.folder, "summary.json"), "mine");
    await expect(runBatch(batch)).rejects.toThrow("Choose a new folder");
    expect([textOf(batch.folder, "summary.json"), existsSync(join(batch.folder, "runs"))]).toEqual(["mine", false]);
  });
});
