// npm run bench [-- name ... [--flag ...]]. Each benchmark gets a process of its own, so that none colours the next.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const BENCHMARKS = [
  "peers",
  "speed",
  "cost",
  "paths",
  "memory",
  "android",
  "arena",
  "ablation",
  "perturb",
  "hardening",
  "tokens",
  "vision",
  "vision-arena",
  "vision-names",
  "vision-text",
];

const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
const flags = firstFlag < 0 ? [] : args.splice(firstFlag);
const names = args.length > 0 ? args : BENCHMARKS;
const unknown = names.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}
for (const name of names) {
  console.log(`# ${name}`);
  const file = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  const { status } = spawnSync(process.execPath, [...process.execArgv, file, ...flags], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
