import { writeFile } from "node:fs/promises";
import { defineConfig } from "tsup";
import { entries } from "./scripts/entries.js";
import { VIRTUAL_ID, virtualModule } from "./scripts/page-script.js";
import { skillJsonSchema } from "./scripts/schema.js";

export default defineConfig({
  entry: Object.fromEntries(entries.map(({ name, source }) => [name, source])),
  format: ["esm", "cjs"],
  target: "node26",
  dts: true,
  clean: true,
  // Loading its hundred files would take most of the time of an import. `import * as z` lets the unused ones drop out.
  noExternal: ["zod"],
  loader: { ".py": "text" },
  onSuccess: () => writeFile("dist/skill.schema.json", skillJsonSchema()),
  esbuildPlugins: [
    {
      name: "page-script",
      setup(build) {
        build.onResolve({ filter: VIRTUAL_ID }, ({ path }) => ({ path, namespace: "page" }));
        build.onLoad({ filter: /./, namespace: "page" }, async ({ path }) => ({ contents: await virtualModule(path) }));
      },
    },
  ],
});
