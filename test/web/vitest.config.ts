import base from "../../vitest.config.js";

export default { ...base, test: { ...base.test, include: ["test/web/*.installed.ts"], testTimeout: 120_000 } };
