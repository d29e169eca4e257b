// The import rules, which `npm run lint` enforces.

/** What each folder of `src` may import besides itself and core. */
const USES = {
  gate: [],
  store: [],
  embeddings: [],
  pictures: [],
  platforms: ["pictures"],
  providers: ["pictures"],
  vision: ["pictures"],
  testing: ["index.ts"],
  eval: ["index.ts", "pictures"],
  hosts: ["index.ts", "pictures", "[^/]+/index.ts", "[^/]+/[^/]+/index.ts"],
};

/** The one place that may import each optional peer. */
const PEERS = {
  "playwright-core": "platforms/playwright|eval",
  "@playwright/test": "hosts/playwright-test",
  "@grpc": "platforms/android",
  "@crowecawcaw/xa11y|clipboardy": "platforms/desktop|gate/verifiers/clipboard",
  "@anthropic-ai/sdk": "providers/anthropic",
  "@google/genai": "providers/gemini",
  openai: "providers/(openai|local)",
  "@huggingface/transformers": "embeddings",
  "tesseract.js": "vision",
  "pg|pg-boss": "store/postgres",
};

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid(
      "core-does-no-io",
      { path: "^src/core/" },
      { pathNot: "^(src/core/|node_modules/(zod|eventemitter3)/|(crypto|util)$)" },
    ),
    ...Object.entries(USES).map(([folder, uses]) =>
      forbid(
        "imports-point-toward-core",
        { path: `^src/${folder}/` },
        { path: "^src/", pathNot: `^src/(${[folder, "core", ...uses].join("|")})(/|$)` },
      ),
    ),
    ...Object.entries(PEERS).map(([peer, home]) =>
      forbid("peer-stays-in-its-folder", { pathNot: `^src/(${home})` }, { path: `^node_modules/(@types/)?(${peer})/` }),
    ),
    forbid(
      "main-entry-stays-light",
      { path: "^src/index.ts" },
      { path: "^src/(platforms|providers|vision|eval|hosts|testing)/", reachable: true },
    ),
    forbid("in-page-code-needs-no-package", { path: "^src/platforms/playwright/page/" }, { pathNot: "^src/" }),
  ],
  options: { doNotFollow: "node_modules", tsPreCompilationDeps: true },
};
