// Replay's own cost for a step: its time, less that of the same input sent blind to the same page.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import type { CDPSession, Page } from "playwright-core";
import { createAgent, type Doer, memoryStore } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { median } from "./median.js";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "15" },
    elements: { type: "string", multiple: true, default: ["1000", "50000"] },
  },
});
// The TypeScript loader turns these on, which slows each of Playwright's calls.
process.setSourceMapsEnabled(false);

const ROUNDS = Number(values.rounds);
const WARM_UP_ROUNDS = 3;
const ELEMENTS_A_ROW = 7;
const GOAL = "Give {customer} the note {note} and the tag {tag}";
const STEPS = 5;

/** A table whose rows each open a form. All that it does, it does at once. */
function pageOf(elements: number): string {
  const rows = Array.from(
    { length: Math.round(elements / ELEMENTS_A_ROW) },
    (_, id) =>
      `<tr><td><a href="/${id}">Customer ${id}</a><td>Town ${id % 97}<td>${id * 7}.00<td><button>Edit</button>`,
  );
  return `<!doctype html><meta charset=utf-8><link rel=icon href=data:,><h1>Customers</h1>
    <div id=panel style="height:80px;contain:strict"></div>
    <table><thead><tr><th>Name<th>Town<th>Owed<th>Action<tbody>${rows.join("")}</table>
    <script>onclick = ({ target }) => {
      if (target.textContent === "Edit") panel.innerHTML = "<h2>" + target.closest("tr").cells[0].textContent +
        "</h2><label>Note <input></label><label>Tag <input></label><button>Review</button>";
      if (target.textContent === "Review") target.outerHTML = "<button>Keep</button>";
      if (target.textContent === "Keep") panel.innerHTML = "<p role=status>Kept " + panel.firstChild.textContent;
    }</script>`;
}

/** A scripted stand-in for a model. */
const standIn: Doer = {
  async run(session) {
    const at = async (name: string, role: string): Promise<{ ref: string }> => {
      const { elements } = await session.observe();
      return { ref: elements.find((each) => each.name === name && each.role === role)?.ref ?? "" };
    };
    await session.act({ type: "click", at: await at("Edit", "button") });
    await session.act({ type: "fill", at: await at("Note", "textbox"), text: "Call back" });
    await session.act({ type: "fill", at: await at("Tag", "textbox"), text: "urgent" });
    await session.act({ type: "click", at: await at("Review", "button") });
    await session.act({ type: "click", at: await at("Keep", "button") });
  },
};

/** The same five inputs, each after the one round trip that finds its place by position. */
async function sendBlind(session: CDPSession, row: number): Promise<void> {
  const inputs = [`tbody tr:nth-child(${row + 1}) button`, "input", "label + label input", "button", "button"];
  for (const selector of inputs) {
    const find = `(e => (e.focus(), e.getBoundingClientRect().toJSON()))(document.querySelector("${selector}"))`;
    const { x, y } = (await session.send("Runtime.evaluate", { expression: find, returnByValue: true })).result.value;
    const at = { x: x + 4, y: y + 4 };
    const press = { ...at, button: "left", clickCount: 1 } as const;
    const events = [
      { type: "mouseMoved", ...at },
      { type: "mousePressed", ...press },
      { type: "mouseReleased", ...press },
    ] as const;
    if (selector.endsWith("input")) await session.send("Input.insertText", { text: "text" });
    else await Promise.all(events.map((event) => session.send("Input.dispatchMouseEvent", event)));
  }
}

/** For a step: the time that passed, and the CPU time of Node and of the page's thread, which load changes less. */
async function measurer(page: Page): Promise<(work: () => Promise<unknown>) => Promise<Record<string, number>>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const pageMs = async (): Promise<number> =>
    1e3 *
    ((await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
  return async (work) => {
    const [page, node, wall] = [await pageMs(), process.threadCpuUsage(), performance.now()];
    await work();
    const [wallMs, { user, system }] = [performance.now() - wall, process.threadCpuUsage(node)];
    return {
      time: wallMs / STEPS,
      "Node CPU": (user + system) / 1e3 / STEPS,
      "page CPU": ((await pageMs()) - page) / STEPS,
    };
  };
}

await using server = createServer(({ url = "" }, response) =>
  response.setHeader("content-type", "text/html").end(pageOf(Number(url.slice(1)))),
);
await once(server.listen(0, "127.0.0.1"), "listening");
await using browser = await launchBrowser();

for (const elements of values.elements) {
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${elements}`;
  await using page = await browser.newPage();
  const timeouts = { stepMs: 120_000, callMs: 120_000 };
  await using agent = createAgent({ executor: playwright({ page }), store: memoryStore(), timeouts });
  const params = { customer: "Customer 0", note: "Call back", tag: "urgent" };
  const { skill, error } = await agent.run(GOAL, { start: new URL("/1000", url).href, params, doer: standIn });
  if (!skill) throw new Error(error?.message);
  await agent.skills.approve(skill.id);

  const measure = await measurer(page);
  const session = await page.context().newCDPSession(page);
  const samples = { replay: [] as Record<string, number>[], blind: [] as Record<string, number>[] };
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const row = 1 + ((round + WARM_UP_ROUNDS) % 9);
    const ways = {
      blind: () => sendBlind(session, row),
      async replay(): Promise<void> {
        const { error } = await agent.run(GOAL, { app: url, params: { ...params, customer: `Customer ${row}` } });
        if (error) throw new Error(error.message);
      },
    };
    for (const name of ["replay", "blind"] as const) {
      // Each run has a page that it has never seen, laid out and at rest.
      await page.goto(url);
      await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done)))");
      const sample = await measure(ways[name]);
      const said = await page.locator("#panel").textContent();
      if (said !== `Kept Customer ${row}`) throw new Error(`The ${name} run left "${said}".`);
      if (round >= 0) samples[name].push(sample);
    }
  }
  const rows = Object.keys(samples.replay[0] ?? {}).map((key) => {
    const [replay = 0, blind = 0] = [samples.replay, samples.blind].map((all) =>
      median(all.map((each) => each[key] ?? 0)),
    );
    return [key, { replay: +replay.toFixed(1), blind: +blind.toFixed(1), "own cost": +(replay - blind).toFixed(1) }];
  });
  console.log(`${elements} elements, in ms a step`);
  console.table(Object.fromEntries(rows));
}
