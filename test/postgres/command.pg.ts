import { readFileSync } from "node:fs";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { main } from "../../src/hosts/cli/index.js";
import { postgresStore } from "../../src/store/postgres/index.js";
import { ADD, start, taught } from "../core/shop.js";
import { scratch } from "../hosts/desk.js";
import { server } from "./server.js";

test("the command's worker runs the rows that run --queue sends", async () => {
  const { connectionString } = server;
  await using store = postgresStore({ connectionString });
  const [s, file] = [await taught({ store }), scratch()];
  vi.stubGlobal("testConfig", { executor: s.app });
  onTestFinished(() => void vi.unstubAllGlobals());
  const common = ["--store", connectionString, "--config", file("config.mjs", "export default globalThis.testConfig")];
  const cli = (...args) => main([...common, ...args], { stdout: new PassThrough().resume(), stderr: process.stderr });

  const working = cli("worker", "--queue", "shop");
  const rows = file("rows.csv", "name,city\nBob,Graz\nCy,Rome");
  for (const _ of [1, 2]) expect(await cli("run", ADD, "--start", start, "--rows", rows, "--queue", "shop")).toBe(0);
  process.listeners("SIGINT").at(-1)("SIGINT");
  expect(await working).toBe(0);
  expect(["Bob", "Cy"].map(s.count)).toEqual([1, 1]);
  expect(readFileSync(file("rows.results.csv"), "utf8")).toContain('3,"Cy","Rome","succeeded"');
});
