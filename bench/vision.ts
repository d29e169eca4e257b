// Canvas pages, learned once from a click at a point and replayed with no model. The page's own record is the judge.
import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { createAgent, type Doer, memoryStore, type Params, type RunResult } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { vision } from "preact-sdk/vision";
import { listen } from "./apps/app.js";
import { median } from "./median.js";

const REPLAYS = Number(process.argv[2] ?? 100);
const ROWS = [
  "Acme Labs Europe|310.00",
  "Globex|75.50",
  "Acme Labs|1,200.00",
  "Initech|42.00",
  "Umbrella Trust|980.00",
];

const html = await readFile(new URL("vision/canvas.html", import.meta.url));
let pressed: string[] = [];
await using server = await listen(async (request, response) => {
  if (request.method === "POST") pressed.push(await text(request));
  response.setHeader("content-type", "text/html").end(request.method === "POST" ? "" : html);
});
await using browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 800, height: 480 } });
// On a busy machine, starting Tesseract can outlast the default.
const timeouts = { callMs: 90_000 };
await using agent = createAgent({ executor: vision(playwright({ page })), store: memoryStore(), timeouts });

const session = await browser.newBrowserCDPSession();

/** Of this process and the browser's, in milliseconds. Unlike the clock, it hardly grows on a busy machine. */
async function cpuTime(): Promise<number> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const { user, system } = process.cpuUsage();
  return processInfo.reduce((sum, each) => sum + each.cpuTime * 1000, (user + system) / 1000);
}

/** A scripted stand-in for a model that works from screenshots. */
function clicking(x: number, y: number): Doer {
  return { run: async (session) => void (await session.act({ type: "click", at: { x, y } })) };
}

function run(goal: string, query: string, params?: Params, lesson?: [Doer, string]): Promise<RunResult> {
  const reset = async (): Promise<void> => void pressed.splice(0);
  pressed = [];
  const teaching = lesson && { doer: lesson[0], reset, verify: (): boolean => pressed.join() === lesson[1] };
  return agent.run(goal, { start: `${server.url}/?${query}`, params, ...teaching });
}

function report(isMet: boolean, line: string): void {
  console.log(`${line}${isMet ? "" : "  (missed)"}`);
  if (!isMet) process.exitCode = 1;
}

const isRight = ({ status, modelCalls }: RunResult, wanted: string): boolean =>
  status === "succeeded" && modelCalls === 0 && pressed.join() === wanted;

for (const look of ["words", "icons"]) {
  const goal = `Keep the drawing of ${look}`;
  const orders = [`${look}&tile=Save&tile=Cancel`, `${look}&tile=Cancel&tile=Save`];
  const taught = await run(goal, orders[0] as string, undefined, [clicking(90, 120), "Save"]);
  if (!taught.skill) report(false, `Not learned: ${taught.error?.message ?? taught.notes.join(" ")}`);
  const [steps, pictures]: [number[], number[]] = [[], []];
  let [right, cpuMs] = [0, 0];
  for (let replay = 1; replay <= REPLAYS; replay++) {
    const cpuBefore = await cpuTime();
    const result = await run(goal, orders[replay % 2] as string);
    cpuMs += (await cpuTime()) - cpuBefore;
    right += Number(isRight(result, "Save"));
    steps.push(...result.steps.map(({ ms }) => ms));
    const startedAt = performance.now();
    await page.screenshot();
    pictures.push(performance.now() - startedAt);
  }
  const times = `${median(steps).toFixed(0)} ms a step (one Playwright screenshot: ${median(pictures).toFixed(0)} ms)`;
  report(right === REPLAYS, `Tiles with ${look}: right ${right} of ${REPLAYS}, ${times}`);
  console.log(`  processor time of a whole run, with loading the page: ${(cpuMs / REPLAYS).toFixed(0)} ms`);

  const changes = ["dark", "scale=0.75", "scale=1.5", "dark&scale=1.25"];
  const kept: string[] = [];
  for (const change of changes) if (isRight(await run(goal, `${orders[1]}&${change}`), "Save")) kept.push(change);
  report(kept.length === changes.length, `  also right with: ${kept.join(", ")}`);
  for (const tiles of ["tile=Save&tile=Save", "tile=Cancel"]) {
    const { error } = await run(goal, `${look}&${tiles}`);
    report(pressed.length === 0, `  ${tiles}: ${pressed.length} presses, ${error?.code}`);
  }
}

const goal = "Refund {customer}";
const table = (rows: string[]): string => String(new URLSearchParams(rows.map((row) => ["row", row])));
await run(goal, table(ROWS), { customer: "Globex" }, [clicking(550, 154), "Globex"]);
let right = 0;
for (const [turn, row] of ROWS.entries()) {
  const customer = row.split("|")[0] as string;
  const reordered = [...ROWS.slice(turn), ...ROWS.slice(0, turn)].reverse();
  right += Number(isRight(await run(goal, table(reordered), { customer }), customer));
}
report(right === ROWS.length, `Table, after a reorder: right ${right} of ${ROWS.length}`);
const { error } = await run(goal, table(ROWS.toSpliced(2, 1)), { customer: "Acme Labs" });
report(pressed.length === 0, `  Acme Labs absent, Acme Labs Europe there: ${pressed.length} presses, ${error?.code}`);
