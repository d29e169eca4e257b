import base from "../../vitest.config.js";

// There is one keyboard, so files take turns.
export default {
  ...base,
  test: { include: ["test/desktop/*.display.ts"], fileParallelism: false, testTimeout: 600_000, hookTimeout: 60_000 },
};
