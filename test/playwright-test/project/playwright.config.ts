import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "results",
  workers: 2,
  fullyParallel: true,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  // The package is not in node_modules here, and would be transpiled again.
  build: { external: ["**/dist/**"] },
  use: { launchOptions: { executablePath: process.env.CHROME_PATH } },
});
