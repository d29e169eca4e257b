import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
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

test("rows are handed out in the order that they were given", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue()];
  const names = [..."HGFEDCBA"];
  await queue.send(ADD, rowsFor(...names), batch);
  await drain(queue, [s.agent]);
  expect(s.app.state.rows.slice(-8).map(([name]) => name)).toEqual(names);
});

test("a job that outlasts its lease stays with its worker", async () => {
  const at = place();
  const [s, queue] = [await taught({ store: at.store() }), at.queue({ leaseSeconds: 3 })];
  const idle = shop({ store: at.store() });
  await queue.send(ADD, rowsFor("Bo"), batch);
  const beforeCommit = () => sleep(5000, true);
  expect(await drain(queue, [s.agent, idle.agent], { beforeCommit, onError() {} })).toMatchObject({ succeeded: 1 });
  expect(s.presses() + idle.presses()).toBe(1);
  const sql = `select started_on > created_on + '3 s' as renewed from ${at.options.schema}_queue.job`;
  expect(await at.sql(sql)).toEqual([{ renewed: true }]);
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
