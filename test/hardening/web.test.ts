// The same in Chromium, and the limits of a page.
import { afterAll, expect, test } from "vitest";
import { browserDies, networkDies } from "../../bench/hardening/breakages.js";
import { tryDrift } from "../../bench/hardening/drift.js";
import { faultsOf, KEY, runPhase } from "../../bench/hardening/kills.js";
import { Site } from "../../bench/hardening/site.js";
import { playwright } from "../../src/platforms/playwright/index.js";

const executor = playwright();
afterAll(() => executor.close());

test("a random page is replayed on after its drifts", { timeout: 180_000 }, async () => {
  await using site = await Site.start();
  expect(await tryDrift(Object.assign(site, { executor }), 14)).toMatchObject({ verdict: "right" });
});

test.each([
  ["network dies as the commit is answered", networkDies, 6, ["succeeded", "succeeded"]],
  ["browser dies on the way", browserDies, 4, ["failed", "succeeded"]],
])("the %s", async (_, dies, moment, statuses) => {
  await using site = await Site.start();
  const { app, setting, runBroken } = dies(site, executor);
  const place = await setting();
  const { result } = await runBroken("lesson", place, moment);
  const next = await runPhase("lesson", place, KEY);
  expect([result.status, next.status]).toEqual(statuses);
  expect([app.deeds.length, faultsOf(next, app.deeds.length)]).toEqual([1, []]);
});

test("a page that is nested too deeply is refused", async () => {
  const page = await executor.page();
  await page.setContent("<p>Here</p>");
  await page.evaluate(() => {
    let parent = document.body;
    for (let level = 0; level < 601; level++) parent = parent.appendChild(document.createElement("div"));
  });
  await expect(executor.observe()).rejects.toThrow("over 600 levels");
});
