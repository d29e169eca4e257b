import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { add, shop, taught } from "../core/shop.js";
import { bundle, CHORES, knowing, missOf } from "../recall/fixtures.js";
import { newDirectory } from "./fixtures.js";

// When `room` writes have been made, each further one stops halfway, as on a disk that has filled up.
const disk = vi.hoisted(() => ({
  room: Infinity,
  error: () => Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: "write" }),
}));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const filling = (write) => (file, text) => {
    if (disk.room-- > 0) return write(file, text);
    write(file, text.slice(0, text.length / 2));
    throw disk.error();
  };
  return { ...fs, writeFileSync: filling(fs.writeFileSync), appendFileSync: filling(fs.appendFileSync) };
});

function fillAfter(writes) {
  disk.room = writes;
  onTestFinished(() => {
    disk.room = Infinity;
  });
}

test.each([0, 1, 2, 3, 4, 5])("an import that fills the disk after %i writes can be finished later", async (writes) => {
  const directory = newDirectory();
  const agent = await knowing({ old: "Stay" }, { store: fileStore(directory) });
  const text = bundle({ first: "Go first", second: "Go second" });
  fillAfter(writes);
  await expect(agent.skills.import(text, { trust: true })).rejects.toMatchObject({
    code: "store_failed",
    message: expect.stringMatching(/no space left.*free space/),
  });
  disk.room = Infinity;
  await agent.skills.import(text, { trust: true });
  for (const store of [agent.store, fileStore(directory)]) {
    const { skills, problems } = await store.list("default");
    expect(problems).toEqual([]);
    expect(skills.map(({ skill, standing }) => `${skill.id} ${standing.status}`)).toEqual(
      ["first", "old", "second"].map((id) => `${id} active`),
    );
  }
});

test("replay goes on, but no commit is sent that cannot be journalled", async () => {
  const { add, count } = await taught({ store: fileStore(newDirectory()) });
  fillAfter(0);
  expect((await add("Bo")).status).toBe("succeeded");
  expect((await add("Cy", { key: "cy" })).error.code).toBe("store_failed");
  expect(count("Cy")).toBe(0);
  disk.room = Infinity;
  expect((await add("Cy", { key: "cy" })).status).toBe("succeeded");
  expect(count("Cy")).toBe(1);
});

test("a task that is done stays done when its skill cannot be stored", async () => {
  const made = shop({ store: fileStore(newDirectory()), scripts: [add("Ada", "Bern")] });
  fillAfter(0);
  const { status, notes } = await made.add("Ada");
  expect([status, made.count("Ada")]).toEqual(["succeeded", 1]);
  expect(notes.join()).toContain("no space left");
});

test("an index that cannot be saved still serves, and leaves nothing behind", async () => {
  const directory = newDirectory();
  const agent = await knowing(CHORES, { store: fileStore(directory) });
  fillAfter(0);
  expect((await missOf(agent, "My parcel needs tracking")).nearest[0].id).toBe("parcel");
  expect(readdirSync(join(directory, "local", "vectors", "default"), { recursive: true })).toHaveLength(1);
});
