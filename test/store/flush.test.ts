import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { newDirectory } from "./fixtures.js";

const flushed = vi.hoisted(() => []);
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const paths = new Map();
  return {
    ...fs,
    openSync(path, flags) {
      const descriptor = fs.openSync(path, flags);
      paths.set(descriptor, path);
      return descriptor;
    },
    fsync(descriptor, done) {
      flushed.push(paths.get(descriptor));
      fs.fsync(descriptor, done);
    },
  };
});

test("a write flushes its file, its folder, and the folders above that may be new", async () => {
  const directory = newDirectory();
  const store = fileStore(directory);
  async function flushesOf(key) {
    const claim = await store.claim("s", key);
    await claim.write({ request: "r", commits: [] });
    await claim.release();
    return flushed.splice(0).map((path) => relative(directory, path).replace(/.*scratch$/, "file"));
  }
  expect(await flushesOf("a")).toEqual(["file", "local/keys/s", "local/keys", "local", "", ".."]);
  expect(await flushesOf("b")).toEqual(["file", "local/keys/s"]);
  // A folder that is made again may get the same number, and file times move in ticks.
  await sleep(25);
  rmSync(join(directory, "local/keys"), { recursive: true });
  expect(await flushesOf("c")).toEqual(["file", "local/keys/s", "local/keys", "local"]);
});
