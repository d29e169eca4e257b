import { readFileSync } from "node:fs";

const { paths } = JSON.parse(readFileSync(new URL("tsconfig.dev.json", import.meta.url), "utf8")).compilerOptions;

export default {
  entryPoints: Object.values(paths).flat(),
  out: "docs/api",
  readme: "none",
  disableSources: true,
  // The schemas behind inferred types are internal on purpose.
  validation: { notExported: false },
  treatWarningsAsErrors: true,
};
