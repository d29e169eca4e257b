import { expect, onTestFinished, test, vi } from "vitest";
import { secret } from "../../src/index.js";
import { ADD, failed, shop, start, taught } from "../core/shop.js";
import { place } from "./server.js";

const batch = { key: "batch", start, params: { city: "Bern" } };
const rowsFor = (...names) => names.map((name) => ({ name }));

async function drain(queue, agents, options) {
  const stop = new AbortController();
  const working = agents.map((agent) => queue.work(agent, { ...options, signal: stop.signal }));
  await vi.waitFor(async () => expect((await queue.progress("batch")).pending).toBe(0), 50_000);
  stop.abort();
  await Promise.all(working);
  return queue.results("batch");
}

test("a batch that is sent again runs only what has not succeeded", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  const rows = rowsFor("Bo", "Cy", "it's");
  await Promise.all([queue.send(ADD, rows, batch), at.queue().send(ADD, rows, batch)]);
  expect(await queue.progress("batch")).toEqual({ total: 3, pending: 3, succeeded: 0, failed: 0, uncertain: 0 });
  const first = await drain(queue, [s.agent], { verify: s.verify, beforeCommit: () => s.presses() < 2 });
  expect(first).toMatchObject({ succeeded: 2, failed: 1 });
  await queue.send(ADD, rows, batch);
  expect(await queue.progress("batch")).toMatchObject({ succeeded: 2, pending: 1 });
  const second = await drain(queue, [s.agent], { verify: s.verify });
  expect(second.rows).toMatchObject(rows.map((params, index) => ({ index, params, verified: true })));
  expect(s.presses()).toBe(3);
  expect(await at.queue({ name: "other" }).progress("batch")).toMatchObject({ total: 0 });

  await queue.send(ADD, rows, { ...batch, params: { city: "Oslo" } });
  expect((await drain(queue, [s.agent])).rows).toMatchObject(rows.map(() => failed("key_conflict")));
});

test("batches are handed out in the order that they were sent", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  const names = [..."HGFEDCBA"];
  for (const name of names) await queue.send(ADD, rowsFor(name), batch);
  await drain(queue, [s.agent]);
  expect(s.app.state.rows.slice(-8).map(([name]) => name)).toEqual(names);
});

test("a job stays with a live worker, whose heartbeat renews its lease", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue({ leaseSeconds: 10 })];
  await queue.send(ADD, rowsFor("Bo"), batch);
  const sql = `select heartbeat_on > started_on as renewed from ${at.options.schema}_queue.job`;
  const beforeCommit = () =>
    vi.waitUntil(async () => (await at.sql(sql))[0].renewed, { timeout: 30_000, interval: 500 });
  expect([await drain(queue, [s.agent], { beforeCommit }), s.presses()]).toMatchObject([{ succeeded: 1 }, 1]);
});

test("a dead worker's job is handed out again, and one that has waited a year is still there", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  await queue.send(ADD, rowsFor("Bo"), batch);
  const job = `${at.options.schema}_queue.job`;
  await at.sql(`update ${job} set state = 'active', started_on = now(), heartbeat_on = now() - interval '31 s'`);
  await queue.send(ADD, rowsFor("Bo", "Cy"), batch);
  await at.sql(
    `update ${job} set start_after = start_after - interval '1 y', keep_until = keep_until - interval '1 y'`,
  );
  expect(await drain(queue, [s.agent])).toMatchObject({ succeeded: 2 });
});

test("a queue that is closed leaves no timer to keep the process alive", async () => {
  const timers = { set: vi.spyOn(globalThis, "setInterval"), clear: vi.spyOn(globalThis, "clearInterval") };
  onTestFinished(() => vi.restoreAllMocks());
  const queue = place().queue();
  await queue.send(ADD, rowsFor("Bo"), batch);
  await queue.close();
  const started = timers.set.mock.results.map(({ value }) => value);
  expect(started).not.toEqual([]);
  expect(timers.clear.mock.calls.flat()).toEqual(expect.arrayContaining(started));
});

test("a job that keeps killing its workers is reported as uncertain", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  await queue.send(ADD, rowsFor("Bo"), batch);
  await at.sql(`update ${at.options.schema}_queue.job set retry_count = 10`);
  expect([await drain(queue, [s.agent]), s.presses()]).toMatchObject([{ uncertain: 1 }, 0]);
});

test("secrets come from the workers, and never reach the database", async () => {
  const at = place();
  const city = secret("Hidden-Town");
  const s = shop({ store: at.store(), scripts: [(hands) => hands.fill("City", "{city}")] });
  const queue = at.queue();
  await expect(queue.send(ADD, rowsFor("Bo"), { ...batch, params: { city } })).rejects.toThrow(/never stored/);
  await expect(queue.send(ADD, rowsFor("Bo"), { key: "batch" })).rejects.toMatchObject({ code: "missing_param" });
  await queue.send(ADD, rowsFor("Bo"), { key: "batch", start, secrets: ["city"] });
  expect(await drain(queue, [s.agent], { params: { city } })).toMatchObject({ succeeded: 1 });
  expect(JSON.stringify(s.app.actions)).toContain("Hidden-Town");
  const stored = await at.sql("select j::text from jobs j union all select k::text from keys k");
  expect(JSON.stringify(stored)).not.toContain("Hidden-Town");
});

test("a worker needs a shared store, and stops with its job put back when its agent is closed", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  await expect(queue.work(shop().agent)).rejects.toThrow(/could repeat a commit/);
  await queue.send(ADD, rowsFor("Bo"), batch);
  await s.agent.close();
  await expect(queue.work(s.agent)).rejects.toMatchObject({ code: "closed" });
  expect(await drain(queue, [s.agentWith()])).toMatchObject({ succeeded: 1 });
});
