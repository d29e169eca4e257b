import base from "../../vitest.config.js";

export default { ...base, test: { ...base.test, include: ["test/vision/*.slow.ts"], testTimeout: 300_000 } };
