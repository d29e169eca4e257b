// npm run bench [-- name ...]. Each benchmark gets a process of its own, so that none colours the next.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const BENCHMARKS = [
  "speed",
  "shortcuts",
  "cost",
  "import",
  "help",
  "memory",
  "android",
  "arena",
  "ablation",
  "perturb",
  "scale",
  "tokens",
  "vision",
  "vision-arena",
  "vision-text",
];

const names = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = names.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}
for (const name of names) {
  console.log(`# ${name}`);
  const file = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, file], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
