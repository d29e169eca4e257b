// A project as a user would write it. The arena's scripted stand-ins take the place of a model.
import { test as base, expect } from "@playwright/test";
import { type Arena, startArena } from "preact-sdk/eval";
import { withAgent } from "preact-sdk/playwright-test";

// Each test has an arena of its own, on a port of its own.
const test = withAgent(base, { app: "arena" }).extend<{ arena: Arena }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async arena({}, use) {
    await using arena = await startArena();
    await use(arena);
  },
  baseURL: ({ arena }, use) => use(arena.url),
});

// The first two have one goal, so both workers learn it at once.
for (const id of ["refund-corvid", "refund-garnet", "dispute-alder", "settings-plan"]) {
  test(id, async ({ agent, arena, page }) => {
    const { goal, params, verify, reset, doer } = arena.tasks.find((task) => task.id === id);
    await agent.run(goal, { start: "/", params, verify, reset, doer });
    await expect(page.getByRole("status")).toHaveText(/Refund sent|Receipt exported|Settings saved/);
  });
}

test("a record that is not there @fails", async ({ agent }) => {
  await agent.run("Refund the paid invoice of Zephyr Mills", { start: "/" });
});

test("a goal that was never learned @fails", async ({ agent, arena }) => {
  const { goal, verify, doer } = arena.tasks.find(({ id }) => id === "settings-notifications");
  await agent.run(goal, { start: "/", verify, doer });
});

test("an app that has changed @fails", async ({ agent, arena }) => {
  await arena.reset("lock_settings");
  const { goal, params, verify, doer } = arena.tasks.find(({ id }) => id === "settings-plan");
  await agent.run(goal, { start: "/", params, verify, doer });
});
