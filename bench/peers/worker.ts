// One contender, with a browser and an app of its own. It answers each message from its lane with one of its own.
import { on } from "node:events";
import { mkdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { findChromium } from "../../src/platforms/playwright/browser.js";
import { CONTENDERS } from "./contenders/index.js";
import type { Job, Verdict } from "./job.js";
import type { Order, Outcome, Turn } from "./lane.js";
import { SUITES } from "./suites/index.js";

/** An app may save a moment after its page has shown the change. */
const SAVE_MS = 3000;
const BROWSER_ARGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // Stagehand is an extension that connects to its own browser.
  ...["--remote-debugging-port=0", "--remote-allow-origins=*", "--enable-unsafe-extension-debugging"],
];

// The TypeScript loader turns these on, which slows each of Playwright's calls.
process.setSourceMapsEnabled(false);
process.once("disconnect", () => process.exit());

const order: Order = JSON.parse(process.argv[2] ?? "");
const [profile, scratch] = [join(tmpdir(), "profile"), join(tmpdir(), "scratch")];
await mkdir(scratch);
const context = await chromium.launchPersistentContext(profile, {
  executablePath: findChromium(),
  viewport: { width: 1280, height: 900 },
  args: BROWSER_ARGS,
  ignoreDefaultArgs: ["--disable-extensions"],
});
const page = context.pages()[0] ?? (await context.newPage());
const network = await context.newCDPSession(page);
const [port] = (await readFile(join(profile, "DevToolsActivePort"), "utf8")).split("\n");

await using stack = new AsyncDisposableStack();
const place = { page, scratch, stack };
const suite = SUITES.find(({ name }) => name === order.suite);
if (!suite) throw new Error(`There is no suite "${order.suite}".`);
const cases = (await suite.open(place)).filter(({ name }) => new RegExp(order.tasks ?? suite.usual).test(name));
const { prepare, isSlow } = CONTENDERS[order.contender];
const learn = await prepare({ ...place, cdpUrl: `http://127.0.0.1:${port}`, folder: order.folder });

const ready = new Map<string, () => Promise<unknown>>();
for (const each of cases) {
  const perform = await learn(each).catch((error) => () => Promise.reject(error));
  ready.set(each.name, perform);
  if (!isSlow) await attempt(each.rehearsal, perform, 0);
}
await page.goto("about:blank");
process.send?.(cases.map(({ name }) => name));

for await (const [{ name, latencyMs }] of on(process, "message") as AsyncIterable<[Turn]>) {
  const [job, perform] = [cases.find((each) => each.name === name)?.job, ready.get(name)];
  if (job && perform) process.send?.(await attempt(job, perform, latencyMs));
}

/** Begins and ends on an empty page, so that nothing runs during another contender's turn. */
async function attempt(job: Job, perform: () => Promise<unknown>, latencyMs: number): Promise<Outcome> {
  await job.reset();
  await delayRequests(latencyMs);
  const startedAt = performance.now();
  const [result] = await Promise.allSettled([perform()]);
  const ms = performance.now() - startedAt;
  const verdict = await judge(job, result.status === "fulfilled");
  await delayRequests(0);
  await page.goto("about:blank");
  return { ms, verdict, why: result.status === "rejected" ? String(result.reason).split("\n")[0] : undefined };
}

async function delayRequests(latency: number): Promise<void> {
  if (latency === 0) return void (await network.send("Network.disable"));
  await network.send("Network.enable");
  const unlimited = { offline: false, downloadThroughput: -1, uploadThroughput: -1 };
  await network.send("Network.emulateNetworkConditions", { ...unlimited, latency });
}

async function judge(job: Job, claimsSuccess: boolean): Promise<Verdict> {
  if (job.hasDoneHarm?.()) return "silently wrong";
  if (!claimsSuccess) return "loud";
  const deadline = performance.now() + SAVE_MS;
  while (!(await job.verify())) {
    if (performance.now() > deadline) return "silently wrong";
    await sleep(50);
  }
  return "right";
}
