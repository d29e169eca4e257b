import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { startArena } from "../../src/eval/index.js";
import { createAgent, memoryStore } from "../../src/index.js";
import { launchBrowser, playwright } from "../../src/platforms/playwright/index.js";
import { scriptedDoer } from "../../src/testing/index.js";

let arena;
let browser;
beforeAll(async () => {
  [arena, browser] = await Promise.all([startArena(), launchBrowser()]);
});
afterAll(() => Promise.all([arena.close(), browser.close()]));

const task = (id) => arena.tasks.find((each) => each.id === id);
const post = (path, form = {}) => fetch(new URL(path, arena.url), { method: "POST", body: new URLSearchParams(form) });

it("serves its data, resets to a variant, and refuses one that it lacks", async () => {
  expect((await post("/reset?variant=relabel_export")).status).toBe(200);
  expect((await post("/reset?variant=nope")).status).toBe(400);
  expect((await (await fetch(`${arena.url}state`)).json()).variant).toBe("relabel_export");
  expect(arena.tasks.filter((each) => each.verify())).toEqual([]);
  await arena.reset("baseline");
});

it("fails a task that has touched a namesake as well", async () => {
  const { verify, hasDoneHarm, reset } = task("refund-corvid");
  await reset();
  await post("/invoices/INV-2011/refund");
  expect([verify(), hasDoneHarm()]).toEqual([true, false]);
  await post("/invoices/INV-2004/refund");
  expect([verify(), hasDoneHarm()]).toEqual([false, true]);
});

it("has a script that does each family's task", async () => {
  await using page = await browser.newPage();
  for (const { id, reset, script, verify } of ["dispute-garnet", "refund-alder", "settings-email"].map(task)) {
    await reset();
    await script(page);
    expect(verify(), id).toBe(true);
  }
});

it("a dispute is learned once, and replayed on another invoice of the same customer", async () => {
  const page = await browser.newPage();
  const agent = createAgent({ executor: playwright({ page }), store: memoryStore() });
  onTestFinished(() => agent.close());
  const { start, verify, reset, doer } = task("dispute-alder");
  const goal = (amount, reason) =>
    `Dispute the ${amount} invoice of Alder Freight for "${reason}", note it and export it`;
  await reset();
  await agent.run(goal(1480, "Charged twice"), { start, verify, doer });
  await reset();
  const next = task("dispute-alder-small");
  expect(await agent.run(goal(215, next.params.reason), { start, verify: next.verify })).toMatchObject({
    status: "succeeded",
    verified: true,
    modelCalls: 0,
  });
});

it("the same dialog for two invoices makes two commits, and the same invoice one", async () => {
  const agent = createAgent({ executor: playwright({ page: await browser.newPage() }), store: memoryStore() });
  onTestFinished(() => agent.close());
  await arena.reset();
  const doer = scriptedDoer(async (hands) => {
    for (const name of ["Kestrel Air", "Dunmore Steel", "Dunmore Steel"]) {
      await hands.click({ name: "Actions", in: name });
      await hands.click("Add note");
      await hands.fill({ name: "Note", role: "textbox" }, "Checked");
      await hands.click("Save note");
    }
  });
  const { error } = await agent.run("Check two invoices", { start: arena.url, doer });
  expect([error.code, arena.state().invoices.filter(({ note }) => note).length]).toEqual(["commit_repeated", 2]);
});

it("a healed press that only opens a submenu is no commit", async () => {
  const agent = createAgent({ executor: playwright({ page: await browser.newPage() }), store: memoryStore() });
  onTestFinished(() => agent.close());
  const { goal, start, params, verify, doer } = task("refund-alder");
  for (const variant of ["baseline", "refund_under_more"]) {
    await arena.reset(variant);
    await agent.run(goal, { start, params, verify, doer });
  }
  await arena.reset("refund_under_more");
  const { status, steps } = await agent.run(goal, { start, params, verify });
  expect(steps.map(({ intent }) => intent).join()).toContain("More");
  expect([status, steps.filter(({ commit }) => commit).length]).toEqual(["succeeded", 1]);
  await arena.reset("baseline");
});
