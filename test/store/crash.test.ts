import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { newDirectory } from "./fixtures.js";

function setUp() {
  const directory = newDirectory();
  const outfile = join(dirname(directory), "writer.mjs");
  const entryPoints = [fileURLToPath(new URL("writer.ts", import.meta.url))];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", format: "esm" });
  const acknowledged = [];

  /** Resolves, once the writer has written something, with a function that kills it. */
  async function startWriter(name, mode = "churn") {
    const child = spawn(process.execPath, [outfile, directory, name, mode], { stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => child.kill("SIGKILL"));
    const closed = once(child, "close");
    const lines = createInterface({ input: child.stdout }).on("line", (line) => acknowledged.push(JSON.parse(line)));
    await Promise.race([once(lines, "line"), closed]);
    return async () => {
      child.kill("SIGKILL");
      expect(await closed, "the writer failed by itself").toEqual([null, "SIGKILL"]);
    };
  }
  return { store: fileStore(directory), startWriter, acknowledged };
}

test("a key is busy while its process lives, and goes to one racer as soon as that is killed", async () => {
  const { store, startWriter } = setUp();
  const kill = await startWriter("holder", "hold");
  expect(await store.claim("s", "k")).toBeUndefined();
  await kill();
  const claims = (await Promise.all(Array.from({ length: 8 }, () => store.claim("s", "k")))).filter(Boolean);
  expect(claims).toMatchObject([{ record: { commits: [{ intent: "holder 0" }] } }]);
  await claims[0].release();
});

test("writers killed at random lose nothing acknowledged, and never share a key or a number", async () => {
  const { store, startWriter, acknowledged } = setUp();
  const lanes = await fc.sample(fc.array(fc.nat(120), { minLength: 6, maxLength: 6 }), {
    seed: 7,
    numRuns: 3,
    unbiased: true,
  });
  await Promise.all(
    lanes.map(async (lifetimes, lane) => {
      for (const [turn, lifetime] of lifetimes.entries()) {
        const kill = await startWriter(`${lane}.${turn}`);
        await sleep(lifetime);
        await kill();
        const known = acknowledged.filter(({ text }) => text);
        const { skills, problems } = await store.list("s");
        expect(problems).toEqual([]);
        for (const { text, version, status } of known) {
          expect(skills[version - 1]).toMatchObject({
            skill: { version, phrasings: [{ text }] },
            standing: { reason: text, status: expect.toBeOneOf([status, "active"]) },
          });
        }
      }
    }),
  );

  const claim = await store.claim("s", "k");
  const intents = acknowledged.flatMap(({ intent }) => intent ?? []);
  expect(intents.length).toBeGreaterThan(0);
  expect(acknowledged.length).toBeGreaterThan(intents.length);
  expect(claim.record.commits.map(({ intent }) => intent)).toEqual(expect.arrayContaining(intents));
  await claim.release();
});
