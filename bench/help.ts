// The time of `preact-sdk --help`, from spawn to exit, beside that of a Node that does nothing.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median } from "./median.js";

const ROUNDS = 21;
const BIN = fileURLToPath(new URL("../bin/preact-sdk.js", import.meta.url));

const programs = [
  { name: "preact-sdk --help", args: [BIN, "--help"], times: [] as number[] },
  { name: "node alone", args: ["--eval", ""], times: [] as number[] },
];
for (let round = 0; round < ROUNDS; round++) {
  for (const { args, times } of programs) {
    const startedAt = performance.now();
    execFileSync(process.execPath, args);
    times.push(performance.now() - startedAt);
  }
}
for (const { name, times } of programs)
  console.log(`${name}: median ${median(times).toFixed(0)} ms, fastest ${Math.min(...times).toFixed(0)} ms`);
