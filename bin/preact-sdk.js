#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { join } from "node:path";

// Not Node's default, the shared temporary folder: only those who could change the code may write what is run for it.
enableCompileCache(join(import.meta.dirname, "../node_modules/.cache/compiled"));
const { main } = await import("../dist/cli.js");

process.exitCode = await main(process.argv.slice(2));
