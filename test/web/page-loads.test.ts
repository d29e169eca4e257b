import { expect, onTestFinished, test } from "vitest";
import { claimLoads } from "../../src/platforms/playwright/page-loads.js";
import { newPage, serve } from "./harness.js";

// This rests on Playwright's internals, so a release that changes them has to show here.
test("Playwright lets go of a run's old page loads, and keeps the latest and the host's own", async () => {
  const [site, page] = [await serve(), await newPage()];
  onTestFinished(() => page.close());
  const load = () => page.goto(site.url, { waitUntil: "commit" });
  const hosts = await load();
  const release = claimLoads(page, 1);
  const [old, latest] = [await load(), await load()];
  release();
  await expect(old.serverAddr()).rejects.toThrow(/collected|closed/);
  for (const kept of [hosts, latest]) expect(await kept.serverAddr()).toMatchObject({ ipAddress: "127.0.0.1" });
});
