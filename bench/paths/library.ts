// A file store as its library grows.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Agent, fileStore, ngramEmbedder } from "preact-sdk";
import { unitVector } from "../../src/core/recall/propose.js";
import { Scan } from "../../src/core/recall/scan.js";
import { compare, program, scratchFolder, timed, type Way } from "./compare.js";
import { agentOn, learn, modelSkill } from "./desk.js";
import { APP, goalOf, phrasingOf, UNSEEN, writeSkills } from "./skills.js";

const FEW = 10;
const [QUERIES, TOP] = [60, 10];
const FIRST_RECALL = `
  const { createAgent, fileStore } = await import("preact-sdk");
  const [directory, goal, app] = process.argv.slice(1);
  const executor = { platform: "none", observe() {}, act() {} };
  if (!(await createAgent({ executor, store: fileStore(directory) }).recall(goal, { app }))) process.exit(1);
  console.log(performance.now());`;

export async function library(size: number): Promise<void> {
  using folder = scratchFolder();
  const [large, small] = [join(folder.path, "large"), join(folder.path, "small")];
  const model = await modelSkill();
  writeSkills(large, model, size);
  writeSkills(small, model, FEW);

  const firstRecall = async (directory: string): Promise<number> =>
    Number(await program(FIRST_RECALL, directory, goalOf(7), APP));
  await compare("A new process's first recall", size > 10_000 ? 1 : 3, {
    "in a fresh checkout": () => {
      rmSync(join(large, "local"), { recursive: true, force: true });
      return firstRecall(large);
    },
    later: () => firstRecall(large),
    [`${FEW} skills`]: () => firstRecall(small),
  });

  const [many, few] = [agentOn(fileStore(large)), agentOn(fileStore(small))];
  await compare("Recall of a known phrasing", 3000, {
    these: recalling(many, size),
    [`${FEW} skills`]: recalling(few, FEW),
  });
  await compare("Learning one more", 30, { these: () => learn(many), [`${FEW} skills`]: () => learn(few) });
}

function recalling(agent: Agent, size: number): Way {
  let serial = 0;
  return () =>
    timed(async () => {
      serial = (serial + 7919) % size;
      const hit = await agent.recall(goalOf(serial), { app: APP });
      assert.ok(hit?.skill.id === `skill-${serial}` && hit.params.customer === "Globex Europe");
    });
}

/** The index that proposes skills for a paraphrase, beside an exact scan. */
export async function index(size: number): Promise<void> {
  // Without it the store would scan, and be compared with itself.
  await import("hnswlib-node");
  using folder = scratchFolder();
  const [hnsw, scan] = [fileStore(folder.path).vectors?.("default", "benchmark") ?? assert.fail(), new Scan()];
  let buildMs = 0;
  for (let serial = 0; serial < size; serial++) {
    const entries = [{ key: String(serial), vector: await embed(phrasingOf(serial)) }];
    buildMs += await timed(() => hnsw.add(entries));
    await scan.add(entries);
  }
  const queries = await Promise.all(Array.from({ length: QUERIES }, (_, at) => embed(goalOf(UNSEEN + at))));
  let found = 0;
  for (const query of queries) {
    const scoreOf = (key = ""): number =>
      scan.vectors.get(key)?.reduce((sum, each, at) => sum + each * (query[at] ?? 0), 0) ?? 0;
    // A tie with the last one counts.
    const least = scoreOf((await scan.nearest(query, TOP)).at(-1)) - 1e-6;
    found += (await hnsw.nearest(query, TOP)).filter((key) => scoreOf(key) >= least).length;
  }
  const share = ((100 * found) / (QUERIES * TOP)).toFixed(1);
  console.log(`HNSW is built in ${(buildMs / 1000).toFixed(1)} s, and finds ${share}% of the exact top ten`);
  const [query = []] = queries;
  await compare("A search", 9, {
    HNSW: () => timed(() => hnsw.nearest(query, TOP)),
    scan: () => timed(() => scan.nearest(query, TOP)),
  });
}

async function embed(text: string): Promise<number[]> {
  return unitVector((await ngramEmbedder.embed([text], new AbortController().signal)).vectors[0] ?? []);
}
