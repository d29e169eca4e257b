import { describe, expect, test, vi } from "vitest";
import { memoryStore, secret } from "../../src/index.js";
import { ADD, add, boom, failed, never, replayed, shop, start, taught } from "./shop.js";

const rowsFor = (...names) => names.map((name) => ({ name }));
const batch = (s, rows, more = {}, by = s.agent) =>
  by.runMany(ADD, rows, { key: "batch", start, params: { city: "Bern" }, verify: s.verify, ...more });

/** A store whose key records are written through `write(record, proceed)`. */
function writingThrough(write) {
  const store = memoryStore();
  const claim = async (scope, key) => {
    const held = await store.claim(scope, key);
    return held && { ...held, write: (record) => write(record, () => held.write(record)) };
  };
  return { ...store, claim };
}

describe("runMany", () => {
  test("learns once, spreads the rest over the pool, and reports each row", async () => {
    const shops = [shop({ scripts: [add("A", "Bern")] }), shop(), shop()];
    const [s] = shops;
    const seen = [];
    const names = [..."ABCDEFGHI"];
    const report = await batch(s, rowsFor(...names), {
      pool: shops.map(({ app }) => app),
      verify: (run) => shops.some(({ verify }) => verify(run)),
      onProgress: ({ pending }) => seen.push(pending),
    });
    expect(report).toMatchObject({ total: 9, succeeded: 9, failed: 0, uncertain: 0, pending: 0 });
    expect(report.rows.map(({ params }) => params.name)).toEqual(names);
    expect(seen).toEqual([8, 7, 6, 5, 4, 3, 2, 1, 0]);
    expect(s.doer.calls).toHaveLength(1);
    expect(shops.map(({ presses }) => presses() > 0)).toEqual([true, true, true]);
    expect(shops.reduce((sum, { presses }) => sum + presses(), 0)).toBe(9);
  });

  test("resumes with no row done twice, though rows were reordered and added, and equal rows each count", async () => {
    const s = await taught();
    const stop = new AbortController();
    const onProgress = ({ succeeded }) => succeeded === 2 && stop.abort();
    const first = await batch(s, rowsFor("Bo", "Cy", "Di", "Bo"), { signal: stop.signal, onProgress });
    expect(first).toMatchObject({ succeeded: 2, pending: 2 });
    expect(await batch(s, rowsFor("Eve", "Di", "Cy", "Bo", "Bo"), {}, s.agentWith())).toMatchObject({ succeeded: 5 });
    expect(["Bo", "Cy", "Di", "Eve"].map(s.count)).toEqual([2, 1, 1, 1]);
  });

  test("an uncertain row holds up no other, and is tried again only once it is settled", async () => {
    const s = await taught();
    Object.assign(s.world, { status: 500, saves: false });
    const onProgress = () => Object.assign(s.world, { status: 200, saves: true });
    const { rows } = await batch(s, rowsFor("Bo", "Cy"), { onProgress });
    expect(await batch(s, rowsFor("Bo", "Cy"))).toMatchObject({ uncertain: 1, succeeded: 1 });
    expect(s.presses()).toBe(2);
    await s.agent.settle(rows[0].key, "not-done");
    expect(await batch(s, rowsFor("Bo", "Cy"))).toMatchObject({ succeeded: 2 });
    expect(s.presses()).toBe(3);
  });

  test("with an idColumn, a done row that was edited is a conflict", async () => {
    const s = await taught();
    await batch(s, [{ id: 7, name: "Bo" }], { idColumn: "id" });
    const { rows } = await batch(s, [{ id: 7, name: "Bob" }], { idColumn: "id" });
    expect(rows).toMatchObject([{ key: "batch/7", ...failed("key_conflict") }]);
  });

  test("rows that were done in one app do not pass for done in another", async () => {
    const s = await taught();
    await batch(s, rowsFor("Bo"));
    const { rows } = await batch(s, rowsFor("Bo"), { start: "https://live.test/", app: start });
    expect(rows).toMatchObject([failed("key_conflict")]);
    for (const same of [`${start}customers`, undefined])
      expect(await batch(s, rowsFor("Bo"), { start: same })).toMatchObject({ succeeded: 1 });
    expect(s.presses()).toBe(1);
  });

  test("a broken executor is given five rows, and leaves the rest to the others or for later", async () => {
    const s = await taught();
    const broken = { platform: s.app.platform, observe: boom, act: boom };
    const rows = rowsFor(..."ABCDEFGH");
    expect(await batch(s, rows, { pool: [broken] })).toMatchObject({ failed: 5, pending: 3 });
    expect(await batch(s, rows, { pool: [broken, s.app] })).toMatchObject({ failed: 5, succeeded: 3 });
    expect([await batch(s, rows), s.presses()]).toMatchObject([{ succeeded: 8 }, 8]);
  });

  test.each([
    [[{ name: "Bo" }, {}], {}, /row 2.*\{name\}/],
    [[{ name: "Bo" }, null], {}, /row 2/],
    [[{ name: "Bo" }, { name: {} }], {}, /row 2/],
    [rowsFor("Bo", "Bo"), { idColumn: "name" }, /row 2.*same name/],
    [[{ name: secret("Bo") }], { idColumn: "name" }, /no name/],
    [rowsFor("Bo"), { key: undefined }, /name for the batch/],
    [rowsFor("Bo"), { reset() {} }, /undo the other rows/],
    [rowsFor("Bo"), { pool: [] }, /pool/],
    [rowsFor("Bo"), { concurency: 2 }, /concurency/],
    ["Bo", {}, /array/],
    [Array(100_001), {}, /up to 100000/],
  ])("refuses bad input before any row runs (%#)", async (rows, options, message) => {
    const s = await taught();
    await expect(batch(s, rows, options)).rejects.toThrow(message);
    expect(s.app.actions).toEqual([]);
  });

  test("a listener that throws is noted, and closing the agent ends the batch", async () => {
    const s = await taught();
    const onProgress = () => s.agent.close().then(boom);
    const { rows, pending } = await batch(s, rowsFor("Bo", "Cy"), { onProgress });
    expect([rows[0].notes, pending]).toEqual([["onProgress threw: boom"], 1]);
  });

  test.each([0, 1, 2, 3, 4, 5])(
    "a disk that is full after %i writes stops the batch, which then resumes",
    async (room) => {
      const full = new Error("ENOSPC: no space left on device");
      const s = await taught({
        store: writingThrough((_, proceed) => (room-- > 0 ? proceed() : Promise.reject(full))),
      });
      const rows = rowsFor("Bo", "Cy", "Di", "Eve");
      const report = await batch(s, rows);
      expect(report.rows.at(-1).error).toMatchObject({
        code: "store_failed",
        message: expect.stringContaining("ENOSPC"),
      });
      expect([report.failed, report.succeeded, report.pending > 0]).toEqual([1, s.presses(), true]);
      room = Infinity;
      expect(await batch(s, rows)).toMatchObject({ succeeded: 4 });
      expect(s.presses()).toBe(4);
    },
  );
});

describe.concurrent("a store that hangs", () => {
  test("on a claim is given up on, and the late claim is released", async () => {
    const s = await taught();
    const stop = new AbortController();
    let answer;
    const claim = (...args) => new Promise((resolve) => (answer = () => resolve(s.store.claim(...args))));
    const running = s.add("Bo", { key: "k", signal: stop.signal }, s.agentWith({ store: { ...s.store, claim } }));
    stop.abort();
    expect(await running).toMatchObject(failed("aborted"));
    answer();
    await vi.waitFor(async () => expect(await s.add("Bo", { key: "k" })).toMatchObject(replayed), 30_000);
  });

  test("on the journal sends no commit, whether the run is aborted or left alone", async () => {
    const stop = new AbortController();
    const s = await taught({ store: writingThrough(() => never(stop.abort())) });
    expect(await s.add("Bo", { key: "a", signal: stop.signal })).toMatchObject(failed("aborted"));
    const impatient = s.agentWith({ timeouts: { callMs: 200 } });
    expect(await s.add("Bo", { key: "b" }, impatient)).toMatchObject(failed("store_failed"));
    expect(s.presses()).toBe(0);
  });

  test("on a new skill does not keep the agent from closing", async () => {
    const s = shop({ scripts: [add("Ada", "Bern")], store: { ...memoryStore(), add: () => never(s.agent.close()) } });
    expect((await s.add("Ada")).error).toMatchObject({ code: "aborted", commits: [{ fate: "accepted" }] });
    await s.agent.close();
  });
});

test("recall waits for the run under way before it looks at the screen", async () => {
  const s = await taught();
  const order = [];
  const running = s.add("Bo").then(() => order.push("run"));
  await s.agent.recall("Add customer Cy in Bern").then(() => order.push("recall"));
  await running;
  expect(order).toEqual(["run", "recall"]);
});
