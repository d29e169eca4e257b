import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { main } from "../../src/hosts/cli/index.js";
import { boom } from "../core/shop.js";
import { scratch } from "../hosts/desk.js";
import { cheat, linesOf, shopSandbox } from "./sandbox.js";

async function cli(...args) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const said = Promise.all([text(stdout), text(stderr)]);
  const code = await main(["eval", ...args], { stdin: Readable.from([]), stdout, stderr });
  for (const stream of [stdout, stderr]) stream.end();
  const [out, err] = await said;
  return { code, out, err };
}

it("runs, resumes and repeats the batch that a file exports", async () => {
  const file = scratch();
  vi.stubGlobal("testBatch", { folder: file("unused"), sandbox: () => shopSandbox(), arms: { boom, cheat } });
  onTestFinished(() => void vi.unstubAllGlobals());
  const module = file("batch.mjs", "export default globalThis.testBatch;");
  const args = [module, "--folder", file("out"), "--profiles", "clean,rate_dialog", "--seeds", "0,4", "--tasks", "Bo"];

  const { code, out } = await cli(...args);
  expect([code, out]).toEqual([0, expect.stringContaining('"cheat" less "boom": 100.0 points')]);
  expect(out).toMatch(/^cheat +100.0% +4 +0/m);
  expect((await cli(...args)).out).toContain("8 of 8 results were already in the folder");
  expect(JSON.parse((await cli(...args, "--json")).out).planned).toBe(8);
  const [{ id }] = linesOf(file("out"), "manifest.jsonl");
  expect(await cli(...args, "--repeat", id)).toMatchObject({
    code: 1,
    out: expect.stringContaining("failed (threw): boom"),
  });

  for (const bad of [
    [file("none.mjs")],
    [file("empty.mjs", "")],
    [module, "--seeds", "x"],
    [module, "--profiles", "x"],
  ])
    expect(await cli(...bad)).toMatchObject({ code: 2, err: expect.stringContaining("invalid_option") });
});
