import { defineConfig } from "vitest/config";
import { entries } from "./scripts/entries.js";
import { VIRTUAL_ID, virtualModule } from "./scripts/page-script.js";

export default defineConfig({
  plugins: [
    {
      name: "page-script",
      resolveId: (id) => (VIRTUAL_ID.test(id) ? id : undefined),
      load: (id) => (VIRTUAL_ID.test(id) ? virtualModule(id) : undefined),
    },
    {
      name: "python",
      transform: (source, id) => (id.endsWith(".py") ? `export default ${JSON.stringify(source)}` : undefined),
    },
  ],
  resolve: {
    alias: entries.map(({ specifier, source }) => ({ find: new RegExp(`^${specifier}$`), replacement: source })),
  },
  test: {
    include: ["test/**/*.test.ts", "examples/**/*.test.ts"],
    // Each worker may drive a browser, which wants a core of its own.
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
