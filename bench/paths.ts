// Every path but replay, each beside a baseline: npx tsx bench/paths.ts [PATH[:SIZE] ...]
import { batch } from "./paths/batch.js";
import { learning } from "./paths/learning.js";
import { index, library } from "./paths/library.js";
import { mcp } from "./paths/mcp.js";
import { ocr } from "./paths/ocr.js";
import { inputs } from "./paths/sizes.js";
import { coldRun, start } from "./paths/start.js";
import { stores } from "./paths/stores.js";

const PATHS: Record<string, [measure: (size: number) => Promise<void>, unit: string, ...sizes: number[]]> = {
  learning: [learning, "elements", 1000, 50_000],
  start: [start, "rounds", 21],
  command: [coldRun, "skills", 1, 10_000],
  mcp: [mcp, "skills", 1, 10_000],
  batch: [batch, "rows", 20, 100],
  stores: [stores, "skills", 10, 5000],
  library: [library, "skills", 1000, 10_000, 100_000],
  index: [index, "phrasings", 1000, 10_000, 100_000],
  ocr: [ocr, "phrases", 12, 120],
  inputs: [inputs, "times the usual size", 10],
};

for (const asked of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PATHS)) {
  const [name = "", size] = asked.split(":");
  const path = PATHS[name];
  if (!path) throw new Error(`There is no path "${name}". Choose from: ${Object.keys(PATHS).join(", ")}.`);
  const [measure, unit, ...sizes] = path;
  for (const each of size ? [Number(size)] : sizes) {
    console.log(`## ${name}, ${each} ${unit}`);
    await measure(each);
  }
}
