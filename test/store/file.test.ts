import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { keyPaths } from "../../src/store/file/layout.js";
import { fileStore } from "../../src/store/file.js";
import { fileOf, newDirectory, skill, standing, summary } from "./fixtures.js";

const VERSION = /^v\d+-[^.]+\.json$/;
const RECORD = { request: "r", commits: [] };

async function storeWith(...ids) {
  const directory = newDirectory();
  const store = fileStore(directory);
  for (const id of ids) await store.add("s", skill(id), standing());
  return { directory, store };
}

function edit(file, from, to) {
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

test("creates nothing until the first write, then pretty JSON", async () => {
  const { directory, store } = await storeWith();
  await store.list("s");
  await store.remove("s", "a");
  await expect(store.setStanding("s", "a", 1, standing())).rejects.toMatchObject({ code: "unknown_skill" });
  expect(existsSync(directory)).toBe(false);
  const added = await store.add("s", skill("a"), standing());
  expect(readFileSync(fileOf(directory, "a", VERSION), "utf8")).toBe(`${JSON.stringify(added.skill, null, 2)}\n`);
});

test("gives scopes short names inside the store that differ on any file system", async () => {
  const { directory, store } = await storeWith();
  const scopes = ["acme", "Acme", "../../acme", "nul", "", "é".repeat(999)];
  for (const scope of scopes) await store.add(scope, skill("a"), standing());
  const names = readdirSync(join(directory, "skills"));
  expect(names).toHaveLength(scopes.length);
  for (const name of names) expect(name).toMatch(/^(acme|[a-z0-9-]{0,24}_[0-9a-f]{32})$/);
  expect(readdirSync(dirname(directory))).toEqual([".preact"]);
});

test("reports I/O errors as store_failed, with their cause", async () => {
  const { directory, store } = await storeWith();
  writeFileSync(directory, "a file");
  for (const call of [
    () => store.list("s"),
    () => store.add("s", skill("a"), standing()),
    () => store.claim("s", "k"),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: "store_failed", cause: { code: "ENOTDIR" } });
  }
});

describe("a bad file", () => {
  test.each([
    ["cut short", /\}\n$/, "", "skill_unreadable"],
    ["with an unknown field", '"app"', '"ap"', "skill_unreadable"],
    ["of a newer format", '"format": 1', '"format": 2', "skill_too_new"],
    ["of another skill", '"id": "a"', '"id": "b"', "skill_unreadable"],
    ["of another version", '"version": 2', '"version": 1', "skill_unreadable"],
  ])("%s is reported, left alone, and keeps its number", async (_, from, to, code) => {
    const { directory, store } = await storeWith("a", "a", "b");
    const file = fileOf(directory, "a", VERSION);
    edit(file, from, to);
    const text = readFileSync(file, "utf8");
    const catalogue = await store.list("s");
    expect(catalogue.problems).toMatchObject([{ code, message: expect.stringContaining(file) }]);
    expect(await store.list("s")).toBe(catalogue);
    await expect(store.setStanding("s", "a", 2, standing("draft"))).rejects.toMatchObject({ code });
    await store.add("s", skill("a"), standing());
    expect(await summary(store)).toEqual(["a 1 active", "a 3 active", "b 1 active"]);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("is reported if it is misplaced JSON, and passed over if it is anything else", async () => {
    const { directory, store } = await storeWith("a");
    const file = fileOf(directory, "a", VERSION);
    for (const name of ["copy.json", "../loose.json", "../README.md", ".DS_Store", "notes.txt"]) {
      cpSync(file, join(dirname(file), name));
    }
    const { problems } = await store.list("s");
    expect(problems.map(({ message }) => /\w+\.json/.exec(message)[0])).toEqual(["copy.json", "loose.json"]);
    expect(await summary(store)).toEqual(["a 1 active"]);
  });

  test("in place of a standing makes a draft, and never brings back an earlier standing", async () => {
    const { directory, store } = await storeWith("a", "b");
    await store.setStanding("s", "a", 1, standing("quarantined"));
    writeFileSync(fileOf(directory, "a", /standing-2/), "");
    rmSync(fileOf(directory, "b", /standing/));
    expect(await summary(store)).toEqual(["a 1 draft", "b 1 draft"]);
    expect((await store.list("s")).problems).toHaveLength(1);
    for (const id of ["a", "b"]) await store.setStanding("s", id, 1, standing());
    expect(await summary(store)).toEqual(["a 1 active", "b 1 active"]);
  });

  test.each(["", "{}", "null"])("%j in place of a key's record is an error each time", async (text) => {
    const { directory, store } = await storeWith();
    const claim = await store.claim("s", "k");
    await claim.write(RECORD);
    await claim.release();
    writeFileSync(keyPaths(directory, "s", "k").record, text);
    await expect(store.claim("s", "k")).rejects.toMatchObject({ code: "store_failed" });
    await expect(store.claim("s", "k")).rejects.toMatchObject({ code: "store_failed" });
  });
});

describe.each([
  ["a small store", 2, (check) => check()],
  ["a large store", 30, (check) => vi.waitFor(check, { timeout: 30_000 })],
])("%s that is already open", (_, size, inTime) => {
  const ids = Array.from({ length: size }, (_, index) => `n${index}`);

  test("sees another store's writes at once, and hand edits in time", async () => {
    const { directory, store: writer } = await storeWith(...ids);
    const reader = fileStore(directory);
    const untouched = (await reader.list("s")).skills.find(({ skill }) => skill.id === "n1");

    await writer.add("s", skill("n0"), standing());
    expect(await summary(reader)).toContain("n0 2 active");
    await writer.setStanding("s", "n0", 2, standing("retired"));
    expect(await summary(reader)).toContain("n0 2 retired");
    rmSync(join(directory, "local"), { recursive: true });
    await writer.setStanding("s", "n0", 2, standing("draft"));
    expect(await summary(reader)).toContain("n0 2 draft");

    edit(fileOf(directory, "n0", VERSION), "Refund", "Cancel");
    await inTime(async () => expect(JSON.stringify(await reader.list("s"))).toContain("Cancel the invoice"));

    renameSync(join(directory, "skills/s/n0"), join(directory, "n0"));
    expect(await summary(reader)).toHaveLength(size - 1);
    renameSync(join(directory, "n0"), join(directory, "skills/s/n0"));
    expect(await summary(reader)).toHaveLength(size + 1);
    expect((await reader.list("s")).skills).toContain(untouched);
  });
});

describe("a key", () => {
  async function heldAs(rename) {
    const { directory, store } = await storeWith();
    const claim = await store.claim("s", "k");
    const { lock } = keyPaths(directory, "s", "k");
    const [holder] = readdirSync(lock);
    const home = join(lock, rename(holder.split("-")).join("-"));
    rmSync(join(lock, holder), { recursive: true });
    mkdirSync(home);
    return { store, claim, home };
  }

  test("held on another machine is free only once its heartbeat has stopped", async () => {
    const { store, home } = await heldAs(([, ...rest]) => ["elsewhere", ...rest]);
    expect(await store.claim("s", "k")).toBeUndefined();
    utimesSync(home, 1, 1);
    expect(await store.claim("s", "k")).toBeDefined();
  });

  test.runIf(process.platform === "linux")("held by an earlier process with a reused number is free", async () => {
    const { store } = await heldAs(([place, pid, , random]) => [place, pid, "0", random]);
    expect(await store.claim("s", "k")).toBeDefined();
  });

  test("cannot be written or released by a run that has lost it", async () => {
    const { store, claim } = await heldAs(([, ...rest]) => ["elsewhere", ...rest]);
    await expect(claim.write(RECORD)).rejects.toMatchObject({ code: "store_failed" });
    await claim.release();
    expect(await store.claim("s", "k")).toBeUndefined();
  });

  test("keeps the last of several writes that were not awaited", async () => {
    const { store } = await storeWith();
    const claim = await store.claim("s", "k");
    await Promise.all([...["1", "2", "3"].map((request) => claim.write({ ...RECORD, request })), claim.release()]);
    expect((await store.claim("s", "k")).record.request).toBe("3");
  });
});
