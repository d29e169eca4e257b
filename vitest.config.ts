import { defineConfig } from "vitest/config";
import { PAGE_SCRIPT_ID, pageScriptModule } from "./scripts/page-script.js";

export default defineConfig({
  plugins: [
    {
      name: "page-script",
      resolveId: (id) => (id === PAGE_SCRIPT_ID ? id : undefined),
      load: (id) => (id === PAGE_SCRIPT_ID ? pageScriptModule() : undefined),
    },
  ],
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});
