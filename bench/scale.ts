// Recall and learning with a file store as the library grows. Other sizes: npx tsx bench/scale.ts 500 5000
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Agent, createAgent, fileStore, memoryStore, ngramEmbedder, type SkillStore } from "preact-sdk";
import { fakeExecutor, scriptedDoer } from "preact-sdk/testing";
import { unitVector } from "../src/core/recall/propose.js";
import { median } from "./median.js";
import { APP, phrasingOf, writeSkills } from "./recall/library.js";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000, 100_000];
const [RECALLS, LESSONS, STARTS, QUERIES, TOP] = [3000, 21, 5, 100, 10];
/** Serial numbers of phrasings that no library here holds. */
const UNSEEN = 2_000_000;
const FIRST_RECALL = `
  const { createAgent, fileStore } = await import("preact-sdk");
  const [directory, goal, app] = process.argv.slice(1);
  const executor = { platform: "none", observe() {}, act() {} };
  if (!(await createAgent({ executor, store: fileStore(directory) }).recall(goal, { app }))) process.exit(1);
  console.log(JSON.stringify([performance.now(), process.cpuUsage()]));`;

const app = fakeExecutor({
  location: `${APP}/`,
  state: { saved: "" },
  screen: (state, ui) => [
    ui.field("Customer"),
    ui.button("Save", (form) => Object.assign(state, { saved: form.Customer })),
    state.saved && ui.status(`Saved ${state.saved}`),
  ],
});
const goalOf = (serial: number): string => phrasingOf(serial).replace("{customer}", "Globex Europe");
let lessons = 0;

/** One whole run that ends in a new active skill: the miss, the doer, compiling, the gate and the write. */
async function learn(agent: Agent): Promise<number> {
  await app.reset();
  const doer = scriptedDoer(async (hands) => {
    await hands.fill("Customer", "Acme");
    await hands.click("Save");
  });
  const options = { start: `${APP}/`, params: { customer: "Acme" }, verify: (): boolean => app.state.saved === "Acme" };
  const began = performance.now();
  const { mode, skill } = await agent.run(phrasingOf(UNSEEN + lessons++), { ...options, reset: app.reset, doer });
  assert.deepEqual([mode, skill?.status], ["doer", "active"]);
  return performance.now() - began;
}

/** From the start of the process, on the clock and on the processor. */
function firstRecall(directory: string): { ms: number; cpuMs: number } {
  const args = ["--input-type=module", "--eval", FIRST_RECALL, directory, goalOf(7), APP];
  const [ms, { user, system }] = JSON.parse(String(execFileSync(process.execPath, args)));
  return { ms, cpuMs: (user + system) / 1000 };
}

async function recallTimes(agent: Agent, size: number): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < RECALLS; round++) {
    const serial = (round * 7919) % size;
    const began = performance.now();
    const hit = await agent.recall(goalOf(serial), { app: APP });
    times.push(performance.now() - began);
    assert.deepEqual([hit?.skill.id, hit?.params], [`skill-${serial}`, { customer: "Globex Europe" }]);
  }
  return times.sort((a, b) => a - b);
}

const vectors: Float32Array[] = [];

/** The share of an exact scan's top ten that the store's index finds. A tie with the tenth counts. */
async function indexRecall(store: SkillStore, size: number): Promise<number> {
  const embed = async (text: string): Promise<number[]> =>
    unitVector((await ngramEmbedder.embed([text], new AbortController().signal)).vectors[0] ?? []);
  const index = store.vectors?.("default", "benchmark");
  assert.ok(index);
  while (vectors.length < size) {
    const vector = await embed(phrasingOf(vectors.length));
    await index.add([{ key: String(vectors.length), vector }]);
    vectors.push(Float32Array.from(vector));
  }
  let found = 0;
  for (let round = 0; round < QUERIES; round++) {
    const query = await embed(goalOf(UNSEEN - 1 - round));
    const used = query.flatMap((each, at) => (each ? [at] : []));
    const scores = vectors.map((vector) => used.reduce((sum, at) => sum + (query[at] ?? 0) * (vector[at] ?? 0), 0));
    const tenth = Float64Array.from(scores).sort().at(-TOP) ?? 0;
    found += (await index.nearest(query, TOP)).filter((key) => (scores[Number(key)] ?? 0) >= tenth - 1e-6).length;
  }
  return found / (QUERIES * TOP);
}

// Without it the store would scan, and be compared with itself.
await import("hnswlib-node");
const teacher = createAgent({ executor: app, store: memoryStore() });
await learn(teacher);
const [model] = (await teacher.store.list("default")).skills;
assert.ok(model);

const parent = mkdtempSync(join(tmpdir(), "preact-scale-"));
const indexStore = fileStore(join(parent, "index"));
const directory = join(parent, "library");
try {
  for (const [step, size] of SIZES.entries()) {
    writeSkills(directory, model.skill, SIZES[step - 1] ?? 0, size);
    rmSync(join(directory, "local"), { recursive: true, force: true });
    const fresh = firstRecall(directory);
    const starts = Array.from({ length: STARTS }, () => firstRecall(directory));
    const agent = createAgent({ executor: app, store: fileStore(directory) });
    const recalls = await recallTimes(agent, size);

    // Learning is timed in turns with a store that began empty, so that the disk's moods touch both.
    const control = createAgent({ executor: app, store: fileStore(join(parent, `control-${size}`)) });
    const turns: [number, number][] = [];
    for (let round = 0; round < LESSONS; round++) turns.push([await learn(agent), await learn(control)]);
    const [learning, empty] = [median(turns.map(([ms]) => ms)), median(turns.map(([, ms]) => ms))];

    const start = (ms: number, cpuMs: number): string =>
      `${ms.toFixed(0)} ms (${cpuMs.toFixed(0)} ms of processor time)`;
    console.log(`${size} skills
  known phrasing: median ${median(recalls).toFixed(3)} ms, 99th percentile ${recalls[RECALLS * 0.99]?.toFixed(3)} ms
  first recall of a new process: ${start(median(starts.map(({ ms }) => ms)), median(starts.map(({ cpuMs }) => cpuMs)))}
  the same in a fresh checkout: ${start(fresh.ms, fresh.cpuMs)}
  learning one more: ${learning.toFixed(1)} ms, ${(learning / empty).toFixed(2)} times that with an empty store`);
    console.log(`  HNSW finds ${((await indexRecall(indexStore, size)) * 100).toFixed(1)}% of the exact top ten`);
  }
} finally {
  rmSync(parent, { recursive: true, force: true });
}
