// Replay, a Playwright script and the cached peers, turn about in one run. See docs/benchmarks.md.
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { npmPackage } from "./apps/install.js";
import { chartOf } from "./peers/chart.js";
import { CONTENDERS, NAMES, type Name } from "./peers/contenders/index.js";
import type { Run } from "./peers/figures.js";
import type { Suite } from "./peers/job.js";
import { openLane } from "./peers/lane.js";
import { SUITES } from "./peers/suites/index.js";
import { tablesOf } from "./peers/tables.js";

/** The most rounds that a time budget is spent on. */
const ENOUGH_ROUNDS = 9;
/** No suite is begun this long after the budget is spent. */
const GRACE_MS = 30_000;
/** Getting ready may take as long as this many turns. */
const TURNS_TO_GET_READY = 4;

const [one, many] = [{ type: "string" }, { type: "string", multiple: true }] as const;
const options = {
  suite: many,
  contender: many,
  latency: many,
  tasks: one,
  rounds: one,
  minutes: one,
  timeout: one,
  chart: one,
};
const { values } = parseArgs({ options });
const suiteNames = SUITES.map(({ name }) => name);
const { data: flags, error } = z
  .object({
    suite: z.array(z.enum(suiteNames)).default(suiteNames),
    contender: z.array(z.enum(NAMES)).default(NAMES),
    latency: z.array(z.coerce.number().min(0)).default([0, 100]),
    tasks: z.string().optional(),
    rounds: z.coerce.number().int().min(1).optional(),
    minutes: z.coerce.number().positive().default(5),
    timeout: z.coerce.number().positive().default(25),
    chart: z.string().optional(),
  })
  .safeParse(values);
if (!flags) {
  console.error(z.prettifyError(error));
  process.exit(2);
}
const { tasks, rounds, latency: latencies } = flags;
const limits = { turnMs: flags.timeout * 1000, readyMs: flags.timeout * 1000 * TURNS_TO_GET_READY };

const [load = 0] = loadavg();
const entrants = flags.contender.flatMap(install);
const startedAt = performance.now();
const suites = SUITES.filter(({ name }) => flags.suite.includes(name));
const runs: Run[] = [];
const skipped: string[] = [];
for (const [index, suite] of suites.entries()) {
  const leftMs = startedAt + flags.minutes * 60_000 - performance.now();
  if (!rounds && leftMs < -GRACE_MS) {
    skipped.push(suite.name);
    continue;
  }
  const share = suite.weight / suites.slice(index).reduce((sum, { weight }) => sum + weight, 0);
  await race(suite, performance.now() + leftMs * share);
}

const versions = [`Node.js ${process.versions.node}`, ...entrants.flatMap(({ version }) => version ?? [])];
const facts = [
  `Measured on ${availableParallelism()} cores (${cpus()[0]?.model}), from a load average of ${load.toFixed(1)}.`,
  `Versions: ${versions.join(", ")}. The run took ${elapsedSeconds()} s.`,
  `Tasks: ${tasks ? `those that match /${tasks}/` : "the default set"}.`,
  `Rounds: ${rounds ?? `as many as fit in ${flags.minutes} minutes, and one for Midscene`}.`,
  ...skipped.map((name) => `No time was left for ${name}.`),
];
console.log(`${facts.join("\n")}\n\n${tablesOf(runs)}`);

const isWhole = !values.suite && !values.contender && !values.latency;
const chart = flags.chart ?? (isWhole && new URL("../docs/speed.svg", import.meta.url));
if (chart) await writeFile(chart, chartOf(runs));
const isOurs = ({ contender }: Run): boolean => contender === "replay" || contender === "long-way";
if (runs.length === 0 || runs.some((run) => isOurs(run) && run.verdict !== "right")) process.exitCode = 1;

/** Installs a peer's latest release. One that cannot be had is left out. */
function install(contender: Name): { contender: Name; folder: string; version?: string }[] {
  const { label, npm } = CONTENDERS[contender];
  if (!npm) return [{ contender, folder: "" }];
  try {
    const version = execFileSync("npm", ["view", npm, "version"], { encoding: "utf8" }).trim();
    return [{ contender, folder: npmPackage(npm, version), version: `${label} ${version}` }];
  } catch (problem) {
    console.error(`${label} is left out, since it could not be installed: ${problem}`);
    return [];
  }
}

/** Runs one round, and more for as long as the next is likely to end by the deadline. */
async function race(suite: Suite, deadline: number): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const say = (news: string): void => console.error(`${elapsedSeconds()} s, ${suite.name}: ${news}`);
  say("getting ready");
  const lanes = await Promise.all(
    entrants.map(async (entrant) => stack.use(await openLane({ ...entrant, suite: suite.name, tasks }, limits))),
  );
  const names = new Set(lanes.flatMap(({ cases }) => cases));
  for (let round = 0; names.size > 0 && round < (rounds ?? ENOUGH_ROUNDS); round++) {
    say(`round ${round + 1}`);
    let nextRoundMs = 0;
    for (const turn of latencies.flatMap((latencyMs) => [...names].map((name) => ({ name, latencyMs })))) {
      for (const { contender, run } of round % 2 === 0 ? lanes : lanes.toReversed()) {
        const runsOnce = !rounds && CONTENDERS[contender].isSlow;
        if (runsOnce && round > 0) continue;
        const turnAt = performance.now();
        const outcome = await run(turn);
        if (!runsOnce) nextRoundMs += performance.now() - turnAt;
        if (outcome.verdict !== "right") say(`${contender} on ${turn.name}: ${outcome.verdict}. ${outcome.why ?? ""}`);
        runs.push({ suite: suite.name, contender, ...turn, ...outcome });
      }
    }
    if (!rounds && performance.now() + nextRoundMs > deadline) break;
  }
}

function elapsedSeconds(): number {
  return Math.round((performance.now() - startedAt) / 1000);
}
