// Processor time and memory for each kind of input, at its usual size and at a multiple of that.
import { createAgent, memoryStore, type Skill } from "preact-sdk";
import { fakeExecutor, scriptedDoer } from "preact-sdk/testing";
import { parseScreenText, renderScreenText } from "preact-sdk/vision";
import sharp from "sharp";
import { decode } from "../../src/pictures/raster.js";

/** Prepares an input of that size, and gives the work to measure. */
type Case = (size: number) => Promise<() => Promise<unknown>>;

const ROUNDS = 5;
const start = "https://app.test/";
const words = (length: number): string =>
  "lorem ipsum dolor "
    .repeat(length)
    .slice(0, length - 1)
    .concat("x");

/** Learns to fill some fields and to press a row's button, and replays that. */
async function task({ goal = "", value = "Ada", fields = 1, rows = 3, depth = 0 }): ReturnType<Case> {
  const executor = fakeExecutor({
    state: { saved: 0 },
    screen(state, ui) {
      const save = ui.button("Save", () => state.saved++);
      let table = ui.table(
        ["Customer", "City", ""],
        Array.from({ length: rows }, (_, row) => [`Customer ${row}`, "Oslo", save]),
      );
      for (let level = 0; level < depth; level++) table = { role: "generic", children: [table] };
      const form = Array.from({ length: fields }, (_, field) => ui.field(`Field ${field}`));
      return [...form, table, state.saved > 0 && ui.status("Saved")];
    },
  });
  const doer = scriptedDoer(async (hands) => {
    for (let field = 0; field < fields; field++) await hands.fill(`Field ${field}`, value);
    await hands.click({ name: "Save", in: "Customer 2" });
  });
  return async () => {
    doer.calls.length = 0;
    await executor.reset();
    const { skill, notes, error } = await createAgent({ executor, doer, store: memoryStore() }).run(
      `Enter {value} for {customer} ${goal}`,
      {
        start,
        params: { value, customer: "Customer 2" },
        verify: () => executor.state.saved === 1,
        reset: executor.reset,
        budget: { actions: fields + 1 },
      },
    );
    if (skill?.status !== "active") throw new Error(error?.message ?? notes.join(" "));
  };
}

async function importing(count: number): ReturnType<Case> {
  const skills = Array.from({ length: count }, (_, index) => {
    const steps: Skill["steps"] = [{ type: "click", intent: "Go", target: { role: "button", name: `Go ${index}` } }];
    const phrasings = [{ text: `Open door ${index}` }];
    const skill = { format: 1, id: `s-${index}`, version: 1, app: start, phrasings, params: {}, outputs: [], steps };
    return { status: "draft", reason: "", skill };
  });
  const executor = fakeExecutor({ state: {}, screen: () => [] });
  return () => createAgent({ executor, store: memoryStore() }).skills.import(JSON.stringify({ format: 1, skills }));
}

async function picture(pixels: number): ReturnType<Case> {
  const png = await sharp({ create: { width: 1000, height: pixels / 1000, channels: 3, background: "#fff" } })
    .png()
    .toBuffer();
  return () => decode(png);
}

async function screenText(count: number): ReturnType<Case> {
  const items = Array.from({ length: count }, (_, index) => ({ id: index + 1, x: 0, y: index, text: `Row ${index}` }));
  const text = renderScreenText([{ ms: 0, size: { width: 800, height: 600 }, items }]);
  return async () => parseScreenText(text);
}

const CASES: [name: string, usual: number, prepare: Case][] = [
  ["goal, in characters", 200, (size) => task({ goal: words(size) })],
  ["value, in characters", 10_000, (size) => task({ value: words(size) })],
  ["skill, in steps", 20, (size) => task({ fields: size })],
  ["page, in elements", 1000, (size) => task({ rows: size / 5 })],
  ["nesting, in levels", 30, (size) => task({ depth: size })],
  ["picture, in pixels", 2_000_000, picture],
  ["import, in skills", 100, importing],
  ["screen text, in items", 1000, screenText],
];

/** The least time of a few rounds, and the most that one of them added to the heap and to buffers. */
async function measure(work: () => Promise<unknown>): Promise<string> {
  const held = (): number => process.memoryUsage().heapUsed + process.memoryUsage().external;
  let [ms, bytes] = [Infinity, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const [before, cpu] = [held(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(cpu);
    [ms, bytes] = [Math.min(ms, (user + system) / 1000), Math.max(bytes, held() - before)];
  }
  return `${ms.toFixed(0)} ms, ${(bytes / 1e6).toFixed(0)} MB`;
}

export async function inputs(times: number): Promise<void> {
  for (const [name, usual, prepare] of CASES) {
    const small = await measure(await prepare(usual));
    console.log(`${name}: ${usual}: ${small}; ${usual * times}: ${await measure(await prepare(usual * times))}`);
  }
}
