import base from "../../vitest.config.js";

export default {
  ...base,
  test: { include: ["test/playwright-test/*.runner.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
};
