import { describe, expect, test } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { memoryStore } from "../../src/store/memory.js";
import { storeConformance } from "../../src/testing/store-conformance.js";
import { newDirectory } from "./fixtures.js";

describe("memoryStore", () => {
  for (const { name, run } of storeConformance(memoryStore)) test(name, run);
});

describe("fileStore", () => {
  for (const { name, run } of storeConformance(() => fileStore(newDirectory()))) test(name, run);
});

test.each([
  ["folds the case of keys", (store) => ({ claim: (scope, key) => store.claim(scope, key.toLowerCase()) })],
  ["copies its catalogue", (store) => ({ list: async (scope) => ({ ...(await store.list(scope)) }) })],
  ["forgets standings", () => ({ setStanding: async () => {} })],
])("the suite fails a store that %s", async (_, flaw) => {
  const cases = storeConformance(() => {
    const store = memoryStore();
    return { ...store, ...flaw(store) };
  });
  await expect(Promise.all(cases.map(({ run }) => run()))).rejects.toMatchObject({ name: "AssertionError" });
});
