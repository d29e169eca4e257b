import { defineConfig } from "tsup";
import { PAGE_SCRIPT_ID, pageScriptModule } from "./scripts/page-script.js";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    playwright: "src/platforms/playwright/index.ts",
    testing: "src/testing/index.ts",
  },
  format: ["esm", "cjs"],
  target: "node20",
  dts: true,
  clean: true,
  esbuildPlugins: [
    {
      name: "page-script",
      setup(build) {
        build.onResolve({ filter: new RegExp(`^${PAGE_SCRIPT_ID}$`) }, ({ path }) => ({ path, namespace: "page" }));
        build.onLoad({ filter: /./, namespace: "page" }, async () => ({ contents: await pageScriptModule() }));
      },
    },
  ],
});
