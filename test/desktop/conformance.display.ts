import { executorConformance } from "preact-sdk/testing";
import { describe, test } from "vitest";
import { useExecutors } from "./harness.js";

describe.each(Object.entries(useExecutors()))("%s", (_, make) => {
  for (const { name, run } of executorConformance(() => ({ executor: make(), start: "conformance" }))) test(name, run);
});
