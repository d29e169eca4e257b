// PreAct's ablation on the arena: warm against cold in 5 seeds, with the gate and without.
// tsx bench/ablation.ts [--folder DIR] [--compiler ours|lossy] [--task ID ...]. Given a folder again, it resumes.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gateOnOff, runBatch, type Sandbox, type Summary, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { z } from "zod";
import { fallible, lossyCompiler } from "./ablation/fallible.js";

const SEEDS = [1, 2, 3, 4, 5];
const several = { type: "string", multiple: true } as const;
const { values } = parseArgs({ options: { folder: { type: "string" }, compiler: several, task: several } });
const folder = values.folder ?? mkdtempSync(join(tmpdir(), "preact-sdk-ablation-"));
const compilers = z.array(z.enum(["ours", "lossy"])).parse(values.compiler ?? ["ours", "lossy"]);

await using browser = await launchBrowser();

async function sandbox(): Promise<Sandbox> {
  const [arena, page] = await Promise.all([startArena(), browser.newPage()]);
  return {
    tasks: arena.tasks.map((task) => ({ ...task, app: "arena" })),
    executor: () => playwright({ page }),
    close: () => Promise.all([page.close(), arena.close()]),
  };
}

function report({ arms, comparisons }: Summary): void {
  for (const { arm, baseline, pooled, wins, losses, ties, p } of comparisons) {
    const [ours = [], theirs = []] = [arm, baseline].map((name) =>
      SEEDS.map((seed) => arms[name]?.bySeed[seed]?.right ?? 0),
    );
    const gains = ours.map((right, index) => right - (theirs[index] ?? 0));
    const [mean, low, high] = (["mean", "low", "high"] as const).map((key) =>
      (100 * (pooled?.difference[key] ?? 0)).toFixed(1),
    );
    console.log(`${arm} (${ours.join(" ")}) less ${baseline} (${theirs.join(" ")}): ${gains.join(" ")} tasks`);
    console.log(
      `  ${mean} points (${low} to ${high}); ${wins} wins, ${losses} losses, ${ties} ties, p = ${p.toFixed(3)}`,
    );
    if (baseline === "cold" && gains.some((gain) => gain < 0)) {
      console.log("  With the gate, warm fell below cold.  (missed)");
      process.exitCode = 1;
    }
  }
  console.log(
    `Model calls: ${Object.entries(arms)
      .map(([name, { all }]) => `${name} ${all.modelCalls}`)
      .join("; ")}`,
  );
}

for (const compiler of compilers) {
  const batch = gateOnOff({
    ...{ folder: join(folder, compiler), sandbox, tasks: values.task, seeds: SEEDS, workers: 3 },
    agent({ task, seed, arm }) {
      // A warm run has fresh luck, as a model would. The gate makes no difference to it.
      const key = [task.id, seed, arm.startsWith("warm")];
      return {
        doer: task.doer && fallible(task.doer, key),
        compiler: compiler === "lossy" ? lossyCompiler(key) : undefined,
        timeouts: { verifyMs: 200 },
      };
    },
  });
  console.log(`Compiler: ${compiler}. Report: ${join(batch.folder, "analysis", "report.html")}`);
  report(await runBatch(batch));
}
