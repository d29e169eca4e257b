// Jobs over four worker processes that keep being killed, with one crash of Postgres and one change to the app.
// tsx bench/fleet.ts [--browser] [--jobs 2000]. It exits with an error if any promise is broken.
import assert from "node:assert/strict";
import { type ChildProcess, fork } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchBrowser } from "preact-sdk/playwright";
import { jobQueue, postgresStore } from "preact-sdk/postgres";
import { startPostgres } from "../scripts/postgres.js";
import { serveDesk } from "./fleet/app.js";

const { values } = parseArgs({ options: { browser: { type: "boolean" }, jobs: { type: "string", default: "2000" } } });
const JOBS = Number(values.jobs);
const GOAL = "Order {item}";
const WORKERS = 4;
const KILLS = 16;
const STALL_MS = 180_000;

// Postgres outlives a process that a signal ends, so leave by way of the clean-up.
const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupted.abort());

await using postgres = await startPostgres();
using desk = await serveDesk();
const { connectionString } = postgres;
await using queue = jobQueue({ connectionString, leaseSeconds: 10 });
await using store = postgresStore({ connectionString });
// Each worker has a context in one browser, so that a small machine can hold them all.
await using browser = values.browser ? await launchBrowser() : undefined;
const served = await browser?.bind("fleet", { host: "127.0.0.1", port: 0 });
const env = { ...process.env, DATABASE_URL: connectionString, APP_URL: desk.url, BROWSER_URL: served?.endpoint };
const workers = new Set<ChildProcess>();
/** The workers that have begun a job, and those that have met the change to the app. */
const [busy, drifted] = [new Set<ChildProcess>(), new Set<ChildProcess>()];
const kills = { anywhere: 0, orderTaken: 0, orderLost: 0 };

function hire(): void {
  const worker = fork(new URL("fleet/worker.ts", import.meta.url), { env });
  workers.add(worker.on("message", (event) => workers.has(worker) && (event === "drift" ? drifted : busy).add(worker)));
}

function kill(worker: ChildProcess | undefined, when: keyof typeof kills): void {
  if (!worker) return;
  worker.kill("SIGKILL");
  workers.delete(worker);
  busy.delete(worker);
  kills[when]++;
  hire();
}

async function waitFor(isDone: () => boolean | Promise<boolean>): Promise<void> {
  let [orders, since] = [desk.orders.length, Date.now()];
  while (!(await isDone())) {
    if (desk.orders.length > orders) [orders, since] = [desk.orders.length, Date.now()];
    assert.ok(Date.now() - since < STALL_MS, "The fleet has stalled.");
    await sleep(50, undefined, { signal: interrupted.signal });
  }
}

/** Kills whoever sends the next order, before it is answered. */
function killSender(when: "orderTaken" | "orderLost"): void {
  desk.onOrder = (pid) => {
    desk.onOrder = undefined;
    const sender = [...workers].find((worker) => `${worker.pid}` === pid);
    kill(sender, when);
    return when === "orderTaken" ? "take" : "lose";
  };
}

/** At random moments until so many orders are logged. Every other kill hits a commit in flight. */
async function killAtRandom(count: number, until: number): Promise<void> {
  const from = Math.min(desk.orders.length, until - 1);
  const moments = Array.from({ length: count }, () => randomInt(from, until)).sort((a, b) => a - b);
  for (const [index, moment] of moments.entries()) {
    await waitFor(() => desk.orders.length >= moment && busy.size > 0);
    if (index % 2 === 0) kill([...busy][randomInt(busy.size)], "anywhere");
    else killSender(index % 4 === 1 ? "orderTaken" : "orderLost");
    await waitFor(async () => !desk.onOrder || (await isFinished("orders")));
  }
  await waitFor(() => desk.orders.length >= until);
}

const isFinished = async (key: string): Promise<boolean> => (await queue.progress(key)).pending === 0;
const versions = async (): Promise<number> => (await store.list("default")).skills.length;
const part = (share: number): number => Math.floor(JOBS * share);

try {
  for (let n = 0; n < WORKERS; n++) hire();
  await queue.send(GOAL, [{ item: "lesson" }], { key: "lesson", start: desk.url });
  await waitFor(() => isFinished("lesson"));
  assert.equal((await queue.results("lesson")).succeeded, 1);
  Object.assign(desk, { orders: [], doerCalls: 0 });

  const startedAt = performance.now();
  const rows = Array.from({ length: JOBS }, (_, n) => ({ item: `item-${n}` }));
  await queue.send(GOAL, rows, { key: "orders", start: desk.url });
  await killAtRandom(KILLS / 4, part(0.25));
  await postgres.crash();
  await sleep(1000);
  await postgres.start();
  await killAtRandom(KILLS / 4, part(0.5));
  // A healer that is killed has to be replaced, so the count of heals is only telling if none is.
  desk.button = "Buy now";
  desk.thinking = waitFor(() => drifted.size === WORKERS);
  await desk.thinking;
  await waitFor(async () => (await versions()) > 1);
  await killAtRandom(KILLS / 2, part(0.85));
  await waitFor(() => isFinished("orders"));

  const { rows: results, ...counts } = await queue.results("orders");
  const logged = new Set(desk.orders);
  const findings = {
    duplicates: desk.orders.length - logged.size,
    succeededButNotLogged: results.filter((row) => row.status === "succeeded" && !logged.has(`${row.params.item}`))
      .length,
    failed: counts.failed,
    heals: desk.doerCalls,
    versions: await versions(),
  };
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log({ ...counts, logged: logged.size, ...findings, metTheChange: drifted.size, kills, seconds });
  for (const { key, error } of results) if (error) console.log(key, error.code);
  assert.deepEqual(findings, { duplicates: 0, succeededButNotLogged: 0, failed: 0, heals: 1, versions: 2 });
  assert.equal(counts.succeeded + counts.uncertain, JOBS);
  const cutShort = kills.anywhere + kills.orderLost + WORKERS;
  assert.ok(counts.uncertain <= cutShort, "Only a job that was cut short may be uncertain.");
} finally {
  const alive = [...workers].filter(({ connected }) => connected);
  for (const worker of alive) worker.disconnect();
  await Promise.all(alive.map((worker) => once(worker, "exit")));
}
