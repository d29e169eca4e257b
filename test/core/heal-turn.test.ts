import { expect, test, vi } from "vitest";
import { boom, failed, shop, taught } from "./shop.js";

/** Four agents on one store, whose app has renamed its button. `heal` is told how many doers were called before. */
async function drifted(heal) {
  const { store } = await taught();
  let calls = 0;
  let drifts = 0;
  const script = async (hands) => {
    const earlier = calls++;
    await vi.waitFor(() => expect(drifts).toBeGreaterThanOrEqual(4), 30_000);
    await heal(hands, earlier);
  };
  const shops = [1, 2, 3, 4].map(() => shop({ store, scripts: [script] }));
  for (const { world, agent } of shops) {
    world.add = "Create";
    agent.on("drift", () => drifts++);
  }
  return { shops, calls: () => calls };
}

test("one run heals, and the others wait and go on with its version without proving it", async () => {
  const { shops, calls } = await drifted((hands) => hands.click("Create"));
  const results = await Promise.all(shops.map((s) => s.add("Bo")));
  expect(results.map(({ verified, mode, skill }) => [verified, mode, skill.version]).sort()).toEqual([
    [true, "hybrid", 2],
    ...Array(3).fill([true, "replay", 2]),
  ]);
  expect([calls(), await shops[0].statuses()]).toEqual([1, ["active", "probation"]]);
  expect(shops.map((s) => s.count("Bo"))).toEqual([1, 1, 1, 1]);
});

test("when the healer fails, the next in line heals", async () => {
  const { shops, calls } = await drifted((hands, earlier) => (earlier === 0 ? boom() : hands.click("Create")));
  const results = await Promise.all(shops.map((s) => s.add("Bo")));
  expect([calls(), results.filter(({ verified }) => verified).length]).toEqual([2, 3]);
});

test("a run that is waiting can be aborted", async () => {
  const s = await taught();
  const [{ id }] = await s.agent.skills.list();
  await s.store.claim("default", `preact-sdk:heal:${id}`);
  s.world.add = "Create";
  const stop = new AbortController();
  s.agent.on("drift", () => setTimeout(() => stop.abort(), 20));
  expect(await s.add("Bo", { signal: stop.signal })).toMatchObject(failed("aborted"));
  expect(s.doer.calls).toHaveLength(1);
});
