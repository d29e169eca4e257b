// Installs the package as a user would, from a tarball and from a git URL, with no optional peer beside it.
// It needs the npm registry, so it is not part of `npm test`. The git install takes the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { entries } from "../../scripts/entries.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "preact-sdk-package-"));
const specifiers = entries.map(({ specifier }) => specifier);

function run(cwd: string, program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd, stdio: "inherit" });
}

function checkInstall(name: string, source: string): void {
  const consumer = join(scratch, name);
  mkdirSync(consumer);
  writeFileSync(join(consumer, "package.json"), '{ "private": true }');
  run(consumer, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error", source);
  for (const peer of Object.keys(manifest.peerDependencies)) {
    assert.ok(!existsSync(join(consumer, "node_modules", peer)), `${peer} was installed, though it is optional`);
  }
  cpSync(join(root, "test/package/consumer.mjs"), join(consumer, "consumer.mjs"));
  run(consumer, process.execPath, "consumer.mjs", ...specifiers);

  checkTypes(consumer, ["preact-sdk"]);
  // The other entry points' types may name their absent peers.
  checkTypes(consumer, specifiers, "--skipLibCheck");
  console.log(`The install from ${name} works.`);
}

function checkTypes(consumer: string, imported: string[], ...flags: string[]): void {
  const code = [
    ...imported.map((specifier, index) => `export * as entry${index} from "${specifier}";`),
    'import type { RunResult } from "preact-sdk";',
    "// @ts-expect-error: this would pass if the types had decayed to any",
    'export const status: RunResult["status"] = "maybe";',
  ].join("\n");
  const files = ["types.mts", "types.cts"];
  for (const file of files) writeFileSync(join(consumer, file), code);
  const options = "--noEmit --strict --module node16 --moduleResolution node16 --target es2022 --types node".split(" ");
  const typeRoots = ["--typeRoots", join(root, "node_modules/@types")];
  run(consumer, join(root, "node_modules/.bin/tsc"), ...options, ...typeRoots, ...flags, ...files);
}

try {
  run(root, "npm", "pack", "--loglevel=error", "--pack-destination", scratch);
  checkInstall("tarball", join(scratch, readdirSync(scratch)[0]));
  checkInstall("git", `git+${pathToFileURL(root).href.replace(/\/$/, "")}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
