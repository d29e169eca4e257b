// The command, in this process and on a fake app that its config file hands it.
import { existsSync, readFileSync } from "node:fs";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { unspelled } from "../../src/hosts/cli/batch/respelled.js";
import { main } from "../../src/hosts/cli/index.js";
import { ADD, add, shop, start, taught } from "../core/shop.js";
import { scratch } from "./desk.js";

async function setUp(made = undefined, more = {}) {
  const s = made ?? (await taught());
  const file = scratch();
  const timeouts = { verifyMs: 0, commitMs: 20 };
  vi.stubGlobal("testConfig", { executor: s.app, store: s.store, timeouts, run: { start }, ...more });
  onTestFinished(() => void vi.unstubAllGlobals().unstubAllEnvs());
  const config = file("config.mjs", "export default globalThis.testConfig;");
  async function cli(...args) {
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const said = Promise.all([text(stdout), text(stderr)]);
    const code = await main(["--config", config, ...args], { stdin: Readable.from(cli.input ?? []), stdout, stderr });
    for (const stream of [stdout, stderr]) stream.end();
    const [out, err] = await said;
    return { code, out, err, json: args.includes("--json") ? JSON.parse(out.split("\n")[0]) : undefined };
  }
  return { ...s, file, cli };
}

it("runs a goal, and says how it went in its exit code", async () => {
  const { cli, count, world } = await setUp();
  expect(await cli("run", "Add customer Bob in Graz")).toMatchObject({
    code: 0,
    out: expect.stringMatching(/^succeeded/),
    err: expect.stringContaining("[commit]"),
  });
  const { json } = await cli("run", ADD, "-p", "name=a=b", "-p", "city=Rome", "--json");
  expect(json).toMatchObject({ status: "succeeded", modelCalls: 0 });
  expect([count("Bob"), count("a=b")]).toEqual([1, 1]);
  expect(await cli("run", "Feed the cat", "--json")).toMatchObject({ code: 1, json: { error: { code: "no_skill" } } });
  expect((await cli("run", ADD)).err).toContain("--param name=VALUE");
  for (const args of [["run"], ["rnu"], ["run", ADD], ["run", "x", "--results", "y"], ["run", "x", "--model", "y"]])
    expect((await cli(...args)).code).toBe(2);

  world.status = 500;
  const args = ["run", "Add customer Cy in Graz", "--key", "cy's"];
  const { code, out } = await cli(...args);
  expect([code, out]).toEqual([3, expect.stringContaining(String.raw`preact-sdk settle 'cy'\''s' done`)]);
  expect((await cli(...args, "--json")).json.error.message).toContain("run: preact-sdk settle");
  expect((await cli("settle", "cy's", "done")).code).toBe(0);
  expect((await cli(...args)).code).toBe(0);
  expect(count("Cy")).toBe(1);
});

it("takes a goal's verifier from the config, and secrets from the environment", async () => {
  const { cli } = await setUp(undefined, { goals: { [ADD]: { params: { city: "Rome" }, verify: () => false } } });
  const refused = await cli("run", ADD, "--secret", "name=hunter2");
  expect([refused.code, refused.err.includes("hunter2")]).toEqual([2, false]);
  vi.stubEnv("PIN", "hunter2");
  const { json, out } = await cli("run", ADD, "-p", "name=Bob", "--secret", "pin=PIN", "--json");
  expect(json.error.code).toBe("verify_failed");
  expect(out).not.toContain("hunter2");
});

it("names a key of the config that it does not know", async () => {
  const { cli } = await setUp(undefined, { modle: 1 });
  expect(await cli("skills", "list")).toMatchObject({ code: 2, err: expect.stringContaining("modle") });
});

it("a dry run stops before the first commit, and lets no doer act", async () => {
  const { cli, presses, file, app } = await setUp(undefined, { doer: shop({ scripts: [add("X", "Y")] }).doer });
  const rows = file("rows.csv", "name,city\nBob,Graz\nCy,Rome");
  const { code, json } = await cli("run", ADD, "--rows", rows, "--dry-run", "--json");
  expect([code, json.steps.length, json.wouldDo]).toEqual([0, 2, [expect.stringContaining("Add")]]);
  expect([presses(), existsSync(file("rows.results.csv"))]).toEqual([0, false]);
  app.actions.length = 0;
  expect((await cli("run", "Feed the cat", "--dry-run")).code).toBe(1);
  expect(app.actions.filter(({ type }) => type !== "open")).toEqual([]);
});

it("acts on no row of a bad file, and never overwrites the rows", async () => {
  const { cli, file, app } = await setUp();
  const good = file("good.csv", "name,city\nBob,Graz");
  for (const args of [
    [file("bad.csv", "name,city\nBob,Graz\nCy,")],
    [file("twice.csv", "name,city,No.\nBob,Graz,1\nCy,Rome,1"), "--id-column", "No."],
    [file("absent.csv")],
    [good, "--results", good],
    [good, "--results", file("no/such/folder.csv")],
    [good, "--queue", "default"],
  ])
    expect((await cli("run", ADD, "--rows", ...args)).code).toBe(2);
  expect(app.actions).toEqual([]);
  expect(readFileSync(good, "utf8")).toBe("name,city\nBob,Graz");
});

it("Ctrl-C ends the row under way, and the same command does the rest, edited or not", async () => {
  const { cli, file, world, count } = await setUp();
  const rows = file("rows.csv", "Name;City;Note\nBob;Graz;\nCy;Rome;\nDi;Oslo;");
  world.onAdd = () => count("Cy") === 1 && process.listeners("SIGINT").at(-1)("SIGINT");
  const stopped = await cli("run", ADD, "--rows", rows);
  expect([stopped.code, stopped.out]).toEqual([130, expect.stringContaining("2 of 3 rows succeeded")]);
  expect(readFileSync(file("rows.results.csv"), "utf8")).toContain('4;"Di";"Oslo";"pending"');

  world.onAdd = () => {};
  file("rows.csv", "city,name,note\nBern,Ed,\nGraz,Bob,done\nRome,Cy,done\nOslo,Di,");
  expect(await cli("run", ADD, "--rows", rows, "--json")).toMatchObject({
    code: 0,
    json: { succeeded: 4, earlier: 2 },
  });
  expect(["Bob", "Cy", "Di", "Ed"].map(count)).toEqual([1, 1, 1, 1]);
});

it("a file under another name repeats no row, and its results say so", async () => {
  const { cli, file, count } = await setUp();
  await cli("run", ADD, "--rows", file("may.csv", "name,city\nBob,Graz"));
  const { out } = await cli("run", ADD, "--rows", file("copy.jsonl", '{"city":"Graz","name":"Bob"}'));
  expect([count("Bob"), out]).toEqual([1, expect.stringContaining("1 of them had been done by an earlier run")]);
  expect(JSON.parse(readFileSync(file("copy.results.jsonl"), "utf8")).earlier).toBe(true);
  await cli("run", ADD, "--rows", file("may.csv"), "--key", "june");
  expect(count("Bob")).toBe(2);
});

it("a file that a spreadsheet has respelled is refused, and rows that only look alike are not", async () => {
  const { cli, file, presses } = await setUp();
  const run = (rows, ...more) => cli("run", ADD, "--rows", file("rows.csv", `name,city\n${rows}`), ...more);
  expect((await run("Bob,007\nCy,2030-04-03")).code).toBe(0);
  for (const rows of ["Di,Oslo\nBob,7", "Di,Oslo\nCy,4/3/30"])
    expect(await run(rows)).toMatchObject({ code: 2, err: expect.stringMatching(/Line 3 .* only in spelling/) });
  expect(await run("Bob,007", "--id-column", "name")).toMatchObject({
    code: 2,
    err: expect.stringContaining("no --id"),
  });
  expect(presses()).toBe(2);
  expect([(await run("Bob,7\nBob,007\nBob,70")).code, presses()]).toEqual([0, 4]);
});

it.each([
  ["007", "7", "70"],
  ["1,000.50", "$1000.5", "100.5"],
  ["1,50", "1.5", "15"],
  ["100.00", "100", "1"],
  ["+49 30 123", "4930123", "-4930123"],
  ["2030-04-03 09:05:00", "3/4/30 9:05", "3/5/30 9:05"],
  ["true", "TRUE", "false"],
  ["0123456789012345678", "123456789012345678", "123456789012345679"],
])("%s may be saved as %s, and not as %s", (cell, same, other) => {
  expect(unspelled(same)).toBe(unspelled(cell));
  expect(unspelled(other)).not.toBe(unspelled(cell));
});

it("skips no row that was done long ago, unless it is told to", async () => {
  const { cli, file, count } = await setUp();
  const run = (content, ...flags) => cli("run", ADD, "--rows", file("rows.csv", `name,city\n${content}`), ...flags);
  const { json } = await run("Bob,Graz", "--json");
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + 864e5);
  expect((await run("Cy,Rome")).code).toBe(0);
  vi.setSystemTime(Date.now() + 864e5);
  expect(await run("Di,Oslo\nBob,Graz")).toMatchObject({ code: 2, err: expect.stringContaining(json.key) });
  expect(count("Di")).toBe(0);
  expect((await run("Di,Oslo\nBob,Graz", "--key", json.key)).code).toBe(0);
  expect(["Bob", "Cy", "Di"].map(count)).toEqual([1, 1, 1]);
});

it("a batch with no skill stops at its first row", async () => {
  const { cli, file } = await setUp(shop());
  const { code, json } = await cli("run", ADD, "--rows", file("r.csv", "name,city\na,b\nc,d"), "--json");
  expect([code, json.failed, json.pending]).toEqual([1, 1, 1]);
});

it("moves skills between stores, and approves, audits and retires them", async () => {
  const { cli, file } = await setUp();
  const [{ id }] = (await cli("skills", "list", "--json")).json;
  expect((await cli("skills", "show", id)).out).toMatch(/Goal: Add customer \{name}.*3\. .*\[commit]/s);
  await cli("skills", "export", "-o", file("skills.json"));
  const there = (...args) => cli("--store", file("store"), "--json", ...args);
  expect((await there("skills", "import", file("skills.json"))).json).toMatchObject([{ id, status: "draft" }]);
  expect((await there("run", "Add customer Bob in Graz")).code).toBe(1);
  await there("skills", "approve", id);
  expect((await there("run", "Add customer Bob in Graz")).code).toBe(0);
  expect(await there("skills", "audit")).toMatchObject({ code: 0, json: [] });
  expect(await there("skills", "rollback", id)).toMatchObject({ code: 2, json: { error: { code: "unknown_skill" } } });
  expect((await there("skills", "retire", id)).json).toMatchObject([{ status: "retired" }]);
});

it("chat runs a goal from each line", async () => {
  const { cli, count } = await setUp();
  cli.input = ["Add customer Bob in Graz\n\n/skills\nAdd customer Cy in Rome\n/exit\nAdd customer Di in Oslo\n"];
  expect(await cli("chat")).toMatchObject({ code: 0, err: expect.stringContaining(`${ADD} (active)`) });
  expect(["Bob", "Cy", "Di"].map(count)).toEqual([1, 1, 0]);
});

it("compares versions, and exports a skill as a Playwright test", async () => {
  const { cli, file } = await setUp();
  const [{ id }] = (await cli("skills", "list", "--json")).json;
  expect((await cli("skills", "diff", id)).out).toContain("no version before v1");
  const { out: bundle } = await cli("skills", "export");
  await cli("skills", "import", file("next.json", bundle.replace("Add customer", "Enrol")));
  expect((await cli("skills", "diff", id)).out.match(/^[-+].*/gm)).toEqual([
    "--- v1",
    "+++ v2",
    `- Goal: ${ADD}`,
    `+ Goal: ${ADD.replace("Add customer", "Enrol")}`,
  ]);
  expect((await cli("skills", "diff", id, "7")).code).toBe(2);

  const exporting = ["skills", "export", id, "--playwright", "-p", "name=Bob"];
  expect(await cli(...exporting)).toMatchObject({ code: 2, err: expect.stringContaining("city") });
  expect((await cli(...exporting, "-p", "city=Graz")).out).toContain('test("Add customer Bob in Graz"');
});
