#!/usr/bin/env node
import { existsSync } from "node:fs";
import { enableCompileCache } from "node:module";
import { join } from "node:path";

const args = process.argv.slice(2);

// The cache keeps a copy of every module, and the user's own may spell out a password.
const mayLoadUsersCode =
  args.some((arg) => /^(eval|--script|--config)(=|$)/.test(arg)) ||
  ["mts", "ts", "mjs", "js"].some((extension) => existsSync(`preact-sdk.config.${extension}`));
// Not Node's default, the shared temporary folder: only those who could change the code may write what is run for it.
if (!mayLoadUsersCode) enableCompileCache(join(import.meta.dirname, "../node_modules/.cache/compiled"));
const { main } = await import("../dist/cli.js");

process.exitCode = await main(args);
