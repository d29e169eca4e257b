// The time of `import "preact-sdk"` in a fresh process, beside that of zod, which the build bundles.
import { execFileSync } from "node:child_process";
import { median } from "./median.js";

const ROUNDS = 21;
const PROGRAM =
  "const start = performance.now(); await import(process.argv[1]); console.log(performance.now() - start)";

const times = new Map<string, number[]>(["preact-sdk", "zod"].map((specifier) => [specifier, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [specifier, each] of times) {
    each.push(Number(execFileSync(process.execPath, ["--input-type=module", "--eval", PROGRAM, specifier])));
  }
}
for (const [specifier, each] of times) {
  console.log(
    `import "${specifier}": median ${median(each).toFixed(0)} ms, fastest ${Math.min(...each).toFixed(0)} ms`,
  );
}
