import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { fileOf, newDirectory, skill, standing, summary } from "./fixtures.js";

test("a snapshot never hides what has changed since, and a damaged one is done without", async () => {
  const directory = newDirectory();
  const folderOf = (id) => join(directory, "skills", "s", id);
  const pull = (id, name, data) => {
    mkdirSync(folderOf(id), { recursive: true });
    writeFileSync(join(folderOf(id), `v1-00000000${name}.json`), JSON.stringify(data));
  };
  for (let serial = 0; serial < 210; serial++) {
    pull(`s${serial}`, "", skill(`s${serial}`, "Refund", { version: 1 }));
    pull(`s${serial}`, ".standing-1-00000000", standing());
  }
  const snapshot = join(directory, "local", "s.snapshot");
  await vi.waitUntil(async () => (await fileStore(directory).list("s")) && existsSync(snapshot), { timeout: 30_000 });
  expect(readFileSync(join(directory, "local", ".gitignore"), "utf8")).toBe("*\n");

  pull("s1", ".standing-2-00000000", standing("quarantined"));
  pull("s2", "", skill("s2", "Cancel", { version: 1 }));
  rmSync(folderOf("s3"), { recursive: true });
  rmSync(fileOf(directory, "s4", /standing/));
  const store = fileStore(directory);
  const lines = await summary(store);
  expect(lines).toHaveLength(209);
  expect(lines.filter((line) => !line.endsWith("active"))).toEqual(["s1 1 quarantined", "s4 1 draft"]);
  expect(JSON.stringify((await store.list("s")).skills)).toContain("Cancel");

  writeFileSync(snapshot, readFileSync(snapshot, "utf8").replaceAll("active", "retired"));
  expect(await summary(fileStore(directory))).toEqual(lines);
});
