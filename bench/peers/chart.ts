// The README's chart: each contender's time as a share of the script's. A row for a group, a column for a latency.
import { CONTENDERS, NAMES, type Name } from "./contenders/index.js";
import { byLatency, GROUPS, type Run, ratioOf } from "./figures.js";

const [MARGIN, LABELS, COLUMN, TOP, LINE, UNIT] = [24, 160, 320, 104, 20, 90];
/** A longer bar is cut short, in units of the script's time. */
const LONGEST = 2;
const GROUP_HEIGHT = (NAMES.length + 1.8) * LINE;
const CLASSES: Partial<Record<Name, string>> = { replay: "ours", "long-way": "ours pale" };

// It has a ground of its own, since a page's theme need not be the system's.
const STYLE = `
  svg { --ground: #fff; --ink: #1f2328; --soft: #59636e; --bar: #afb8c1; --ours: #0969da; --line: #d1d9e0 }
  @media (prefers-color-scheme: dark) {
    svg { --ground: #0d1117; --ink: #e6edf3; --soft: #9198a1; --bar: #59636e; --ours: #4493f8; --line: #3d444d }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink) }
  .title { font-size: 17px } .title, .head, text.ours { font-weight: 600 } .soft { fill: var(--soft) }
  rect { fill: var(--bar) } rect.ours { fill: var(--ours) } rect.pale { opacity: 0.55 }
  .ground { fill: var(--ground); stroke: var(--line) } .cut { stroke: var(--ground); stroke-width: 3 }`;

export function chartOf(runs: Run[]): string {
  const latencies = byLatency(runs);
  const groups = Object.entries(GROUPS).filter(([, holds]) => runs.some(holds));
  const xOf = (column: number): number => MARGIN + LABELS + column * COLUMN;
  const [width, height] = [xOf(Math.max(2, latencies.length)), TOP + groups.length * GROUP_HEIGHT];
  const panels = groups.flatMap(([title, holds], row) => {
    const top = TOP + row * GROUP_HEIGHT;
    const lines = NAMES.flatMap((name, index) => {
      const y = top + (index + 1) * LINE;
      const bars = latencies.map(([, each], column) => bar(each.filter(holds), name, xOf(column), y));
      return [text(MARGIN, y, CONTENDERS[name].label, "soft"), ...bars];
    });
    return [text(MARGIN, top, title, "head"), ...lines];
  });
  const title = "Time for a task, as a share of a hand-written Playwright script's";
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${title}</title><style>${STYLE}</style>`,
    `<rect class="ground" x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="8"/>`,
    text(MARGIN, 34, title, "title"),
    text(MARGIN, 55, "Shorter is faster. Medians over the tasks. Stagehand and Midscene run from warm caches.", "soft"),
    ...latencies.map(([latencyMs], column) => text(xOf(column), TOP - 16, `${latencyMs} ms of latency`, "head")),
    ...panels,
    "</svg>",
  ].join("\n")}\n`;
}

function bar(runs: Run[], name: Name, x: number, y: number): string {
  const ratio = ratioOf(runs, name, ["script"]);
  const length = Math.round(Math.min(ratio || 0, LONGEST) * UNIT);
  const failures = runs.filter(({ contender, verdict }) => contender === name && verdict !== "right").length;
  const label = (ratio ? `${ratio.toFixed(ratio > LONGEST ? 1 : 2)}× ` : "") + (failures ? `(${failures} failed)` : "");
  return [
    `<rect class="${CLASSES[name] ?? ""}" x="${x}" y="${y - 12}" width="${length}" height="14" rx="2"/>`,
    ratio > LONGEST ? `<path class="cut" d="M${x + length - 20} ${y + 4}l6 -18m1 18l6 -18"/>` : "",
    text(x + length + 6, y, label.trim(), CLASSES[name] ?? ""),
  ].join("");
}

function text(x: number, y: number, words: string, kind: string): string {
  return `<text class="${kind}" x="${x}" y="${y}">${words}</text>`;
}
