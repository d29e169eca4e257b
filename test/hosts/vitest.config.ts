import base from "../../vitest.config.js";

export default {
  ...base,
  test: { include: ["test/hosts/*.runner.ts"], testTimeout: 300_000, hookTimeout: 300_000 },
};
