import base from "../../vitest.config.js";

export default { ...base, test: { ...base.test, include: ["test/postgres/*.pg.ts"], hookTimeout: 600_000 } };
