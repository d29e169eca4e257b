// Random drifts, and kills at every moment.
// npx tsx bench/hardening.ts [PART ...] [--phase NAME]... [--from N] [--count N], the last two in seeds or moments.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { playwright } from "preact-sdk/playwright";
import { browserDies, executorDies, networkDies, processDies } from "./hardening/breakages.js";
import { fakeStage, type Stage, type Trial, tryDrift } from "./hardening/drift.js";
import { type Breakage, killAtEachMoment, PHASES } from "./hardening/kills.js";
import { Site } from "./hardening/site.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: "string", default: "0" },
    count: { type: "string" },
    phase: { type: "string", multiple: true, default: [...PHASES] },
  },
});

function tally(names: string[]): string {
  return [...Map.groupBy(names, (name) => name)].map(([name, { length }]) => `${length} ${name}`).join("; ");
}

function fail(line: string): void {
  console.log(line);
  process.exitCode = 1;
}

async function drifts(stage: Stage, count: number, commitMs?: number): Promise<void> {
  const trials: Trial[] = [];
  const total = Number(values.count ?? count);
  for (let index = 0; index < total; index++) {
    const trial = await tryDrift(stage, Number(values.from) + index, commitMs);
    if (trial.verdict === "wrong") fail(`WRONG: seed ${trial.seed}, under ${trial.drifts.join(", ")}`);
    trials.push(trial);
    if (trials.length % Math.ceil(total / 10) === 0 || trials.length === total)
      console.log(`${trials.length} pages: ${tally(trials.map(({ verdict }) => verdict))}`);
  }
}

async function kills(breakage: Breakage): Promise<void> {
  for (const phase of PHASES.filter((each) => values.phase.includes(each))) {
    const all: string[] = [];
    for await (const { moment, statuses, faults } of killAtEachMoment(phase, breakage, Number(values.from))) {
      if (faults.length > 0) fail(`FAULT: ${phase}, moment ${moment} (${statuses}): ${faults.join(", ")}`);
      if (all.push(statuses) === Number(values.count)) break;
    }
    console.log(`${phase}, ${all.length} moments: ${tally(all)}`);
  }
}

async function onTheWeb(work: (site: Site, executor: ReturnType<typeof playwright>) => Promise<void>): Promise<void> {
  await using site = await Site.start();
  const executor = playwright();
  await work(site, executor).finally(() => executor.close());
}

const PARTS: Record<string, () => Promise<void>> = {
  drifts: () => drifts(fakeStage(), 10_000),
  "web-drifts": () => onTheWeb((site, executor) => drifts(Object.assign(site, { executor }), 300, 200)),
  async executor() {
    for (const sends of ["name", "nothing"] as const) await kills(executorDies(sends));
  },
  browser: () => onTheWeb((site, executor) => kills(browserDies(site, executor))),
  network: () => onTheWeb((site, executor) => kills(networkDies(site, executor))),
  async process() {
    await using folder = await mkdtempDisposable(join(tmpdir(), "preact-kills-"));
    await kills(processDies(folder.path));
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  console.log(`## ${name}`);
  await (PARTS[name]?.() ?? fail(`There is no such part. Choose from: ${Object.keys(PARTS).join(", ")}.`));
}
