// The entry points are listed once, as the `paths` of tsconfig.dev.json. They are kept out of tsconfig.json, which tsx
// reads: the demo, the examples and the benchmarks must run the built package.
import { fileURLToPath } from "node:url";
import config from "../tsconfig.dev.json" with { type: "json" };

export interface Entry {
  /** What a user imports, such as "preact-sdk/testing". */
  specifier: string;
  /** Its file in dist/, without the extension. */
  name: string;
  source: string;
}

export const entries: Entry[] = Object.entries(config.compilerOptions.paths).map(([specifier, [source]]) => ({
  specifier,
  name: specifier.split("/")[1] ?? "index",
  source: fileURLToPath(new URL(`../${source}`, import.meta.url)),
}));
