// A small seeded share of bench/hardening.ts, and the faults that it has found.
import { expect, test } from "vitest";
import { executorDies } from "../../bench/hardening/breakages.js";
import { fakeStage, tryDrift } from "../../bench/hardening/drift.js";
import { killAtEachMoment, PHASES } from "../../bench/hardening/kills.js";
import { watch } from "../../src/core/locate/watch.js";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { failed, replayed, start } from "../core/shop.js";

test("on random pages with random drifts, the right record is acted on, or none", async () => {
  const trials = [];
  for (const seed of [...Array(120).keys(), 261, 756, 766]) trials.push(await tryDrift(fakeStage(), seed));
  const { right, refused, wrong } = Object.groupBy(trials, ({ verdict }) => verdict);
  expect(wrong).toBeUndefined();
  expect(Math.min(right.length, refused.length)).toBeGreaterThan(35);
});

test.each(PHASES)("an executor that dies at any moment of a %s breaks no promise", async (phase) => {
  const kills = await Array.fromAsync(killAtEachMoment(phase, executorDies("name")));
  expect(kills.filter(({ faults }) => faults.length > 0)).toEqual([]);
  expect(kills.map(({ statuses }) => statuses)).toContain("uncertain, then uncertain");
});

async function learned(screen, goal, params, script) {
  const app = fakeExecutor({ state: { page: 0, done: [] }, onOpen: (state) => (state.page = 0), screen });
  const agent = createAgent({ executor: app, store: memoryStore(), timeouts: { commitMs: 0 } });
  const { skill } = await agent.run(goal, { start, params, doer: scriptedDoer(script) });
  await agent.skills.approve(skill.id);
  await app.reset();
  return { app, run: (values) => agent.run(goal, { start, params: values }) };
}

test.each([
  [["Client", "Reseller"], "Globex", replayed, ["Globex"]],
  [["Client", "Reseller"], "Initech", failed("not_found"), []],
  [["Client", "Sold by"], "Initech", failed("target_missing"), []],
])("under the headers %j, a run for %s takes no reseller for a customer", async (renamed, name, result, done) => {
  let headers = ["Customer", "Reseller"];
  const screen = (state, ui) => {
    const row = (...cells) => [...cells, ui.button("Refund", () => state.done.push(cells[0]))];
    const rows = [row("Acme", "Contoso"), row("Globex", "Initech")];
    return [ui.table([...headers, "Action"], rows), state.done.length > 0 && ui.status("Refunded")];
  };
  const teach = (hands) => hands.click({ name: "Refund", in: "Acme" });
  const { app, run } = await learned(screen, "Refund {name}", { name: "Acme" }, teach);
  headers = renamed;
  expect(await run({ name })).toMatchObject(result);
  expect(app.state.done).toEqual(done);
});

test.each([
  ["2400", "succeeded"],
  ["12.50", "failed"],
  ["-2400", "failed"],
])("in a field that keeps only digits, entering %s has %s", async (amount, status) => {
  const masked = (screen) => ({
    ...screen,
    elements: screen.elements.map((each) =>
      each.value ? { ...each, value: Number(each.value.replace(/\D/g, "")).toLocaleString("en") } : each,
    ),
  });
  const app = fakeExecutor({ state: {}, polled: true, screen: (_, ui) => [ui.field("Amount")] });
  const seen = async () => masked(await app.observe());
  const eyes = { look: seen, isPending: () => false, isBusy: () => false, reach: () => true, change: async () => {} };
  const executor = { ...app, observe: seen, watch: (probe) => watch({ ...probe, quietMs: 0, timeoutMs: 0 }, eyes) };
  const agent = createAgent({ executor, store: memoryStore() });
  const doer = scriptedDoer((hands) => hands.fill("Amount", "1250"));
  const { skill } = await agent.run("Enter {amount}", { start, params: { amount: "1250" }, doer });
  await agent.skills.approve(skill.id);
  expect((await agent.run("Enter {amount}", { start, params: { amount } })).status).toBe(status);
});

test.each([
  ["whole", 2, ["A", "B", "C", "D", "E"]],
  ["as one page", 3, ["A", "B"]],
])("a table that was read %s is read so when it has pages", async (_, taughtWith, expected) => {
  let names = [..."ABCDE"].slice(0, taughtWith);
  const screen = (state, ui) => [
    ui.table(
      ["Name", "City"],
      names.slice(2 * state.page, 2 * state.page + 2).map((name) => [name, "Oslo"]),
    ),
    state.page > 0 && ui.button("Previous page", () => state.page--),
    2 * state.page + 2 < names.length && ui.button("Next page", () => state.page++),
  ];
  const { run } = await learned(screen, "List the customers", {}, async (_, session) => {
    const { ref } = (await session.observe()).elements[0];
    await session.act({ type: "read", at: { ref }, as: "rows", kind: "table" });
  });
  names = [..."ABCDE"];
  expect((await run({})).outputs.rows.map(({ Name }) => Name)).toEqual(expected);
});
