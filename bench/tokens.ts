// Input tokens of the element-list doer against the screenshot doer: the same tasks, actions and turns, on the wire.
import assert from "node:assert/strict";
import { createAgent, type Doer, memoryStore, type RunOptions, type Screen } from "preact-sdk";
import { anthropic } from "preact-sdk/anthropic";
import { startArena } from "preact-sdk/eval";
import { gemini } from "preact-sdk/gemini";
import { openai } from "preact-sdk/openai";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { standIn } from "../demo/stand-in.js";
import { Wiki } from "../demo/wiki.js";
import { anthropicDialect } from "../test/providers/vendors/anthropic.js";
import { geminiDialect } from "../test/providers/vendors/gemini.js";
import { openaiDialect } from "../test/providers/vendors/openai.js";
import { KEY, serveVendor } from "../test/providers/vendors/server.js";
import { inputTokens, type VendorName } from "./tokens/count.js";
import { puppet } from "./tokens/puppet.js";

type Task = Pick<RunOptions, "start" | "params" | "verify"> & {
  id: string;
  goal: string;
  doer: Doer;
  reset(): unknown;
};

const TARGET = 1 / 3;
const VENDORS = {
  anthropic: { make: anthropic, dialect: anthropicDialect, path: "" },
  openai: { make: openai, dialect: openaiDialect, path: "/v1" },
  gemini: { make: gemini, dialect: geminiDialect, path: "" },
};

await using browser = await launchBrowser();
await using arena = await startArena();
const wiki = await Wiki.start();

async function measure(name: VendorName, sees: "pictures" | "elements", task: Task): Promise<number> {
  const { make, dialect, path } = VENDORS[name];
  const { goal, start, params, verify } = task;
  await task.reset();
  using vendor = await serveVendor(dialect);
  await using page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" });
  const executor = playwright({ page });
  const observe = executor.observe.bind(executor);
  let latest: Screen;
  executor.observe = async () => {
    latest = await observe();
    return latest;
  };
  vendor.play = puppet(task.doer, goal, () => latest);
  const model = { doer: make({ sees, apiKey: KEY, baseURL: vendor.url + path }) };
  await using agent = createAgent({ executor, model, store: memoryStore(), learn: false });
  const { verified, error } = await agent.run(goal, { start, params, verify });
  assert.ok(verified, `${task.id} by ${sees}: ${error?.message}`);
  return vendor.requests.reduce((sum, request) => sum + inputTokens(name, request), 0);
}

const families = new Map(arena.tasks.toReversed().map((task) => [task.family, task]));
const tasks: Task[] = [
  ...families.values(),
  {
    id: "tiddlywiki",
    goal: 'Create a tiddler called "Shopping" that says "Milk and eggs"',
    start: wiki.url,
    doer: standIn,
    verify: async () => (await wiki.textOf("Shopping")) === "Milk and eggs",
    reset: () => wiki.forget("Shopping"),
  },
];

try {
  for (const name of Object.keys(VENDORS) as VendorName[]) {
    const total = { elements: 0, pictures: 0 };
    const show = (label: string, { elements, pictures }: typeof total): void =>
      console.log(
        `${name} ${label}: ${elements} by elements, ${pictures} by pictures, ${(elements / pictures).toFixed(2)}`,
      );
    for (const task of tasks) {
      const [elements, pictures] = [await measure(name, "elements", task), await measure(name, "pictures", task)];
      show(task.id, { elements, pictures });
      total.elements += elements;
      total.pictures += pictures;
    }
    show("all tasks", total);
    if (total.elements / total.pictures > TARGET) process.exitCode = 1;
  }
} finally {
  await wiki.stop();
}
