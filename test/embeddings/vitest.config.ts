import base from "../../vitest.config.js";

export default { ...base, test: { ...base.test, include: ["test/embeddings/*.model.ts"], testTimeout: 600_000 } };
