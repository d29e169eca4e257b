// The figures as Markdown, for docs/benchmarks.md.
import { CONTENDERS, NAMES, type Name } from "./contenders/index.js";
import { byLatency, countOf, GROUPS, type Run, ratioOf, timeOf } from "./figures.js";

type Target = [group: keyof typeof GROUPS, contender: Name, rivals: Name[], atMost?: number];

const PEERS = NAMES.filter((name) => CONTENDERS[name].npm);
const TARGETS: Target[] = [
  ["Arena", "replay", ["script"], 0.25],
  ["Arena", "long-way", ["script"], 0.5],
  ["Arena", "floor", ["script"]],
  ["Real apps", "replay", ["script"], 0.6],
  ["Real apps", "floor", ["script"]],
  ["1,000 elements", "replay", ["script"]],
  ["50,000 elements", "replay", ["script"]],
  ["Arena", "replay", PEERS, 0.5],
  ["Arena", "floor", PEERS],
  ["Real apps", "replay", PEERS, 0.5],
  ["Real apps", "floor", PEERS],
  ["1,000 elements", "replay", PEERS, 0.5],
  ["50,000 elements", "replay", PEERS, 0.5],
];

export function tablesOf(runs: Run[]): string {
  const times = byLatency(runs).flatMap(([latencyMs, each]) => [`### At ${latencyMs} ms of latency`, timesTable(each)]);
  const key = "Each cell is the median time of the right runs in ms, then the runs: right / loud / silently wrong.";
  return ["### Ratios", ratiosTable(runs), key, ...times].join("\n\n");
}

function ratiosTable(runs: Run[]): string {
  const latencies = byLatency(runs);
  const rows = TARGETS.filter(([group]) => runs.some(GROUPS[group])).map(([group, contender, rivals, atMost]) => [
    group,
    `${CONTENDERS[contender].label} ÷ ${rivals === PEERS ? "fastest peer" : "script"}`,
    ...latencies.map(([, each]) => {
      const ratio = ratioOf(each.filter(GROUPS[group]), contender, rivals);
      return ratio ? ratio.toFixed(2) + (atMost && ratio > atMost ? " (missed)" : "") : "none";
    }),
    atMost?.toFixed(2) ?? "",
  ]);
  return markdown([["Tasks", "Ratio", ...latencies.map(([latencyMs]) => `${latencyMs} ms`), "Target"], ...rows]);
}

function timesTable(runs: Run[]): string {
  const names = NAMES.filter((name) => runs.some(({ contender }) => contender === name));
  const rows = [...Map.groupBy(runs, ({ name }) => name)].map(([task, each]) => [
    task,
    ...names.map((name) => {
      const counts = (["right", "loud", "silently wrong"] as const).map((verdict) => countOf(each, name, verdict));
      const ms = Math.round(timeOf(each, name));
      return `${ms ? ms.toLocaleString("en") : "none"} (${counts.join("/")})`;
    }),
  ]);
  return markdown([["Task", ...names.map((name) => CONTENDERS[name].label)], ...rows]);
}

function markdown([head = [], ...body]: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]?.length ?? 0)));
  return [head, widths.map((width) => "-".repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
