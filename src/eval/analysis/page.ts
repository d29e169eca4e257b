// The report as one page, which has no script and fetches nothing.

import type { ArmSummary, Summary } from "../batch/summary.js";
import { type Html, html } from "../html.js";
import type { Analysis, RunAnalysis } from "./analysis.js";
import { type Cell, counted, goalOf, headline, percent, type Section, sectionsOf, textOf } from "./content.js";
import { bar, grid, interval, legend } from "./plots.js";
import { REASONS } from "./reasons.js";
import { STYLE } from "./style.js";

export function htmlReport(summary: Summary, analysis: Analysis): string {
  const byArm = [...Map.groupBy(analysis.runs, ({ arm }) => arm)];
  const profiles = [...new Set(summary.runs.map(({ profile }) => profile))];
  const figure = ([arm, runs]: [string, RunAnalysis[]]): Html =>
    html`<figure><figcaption>${arm}</figcaption>${grid(runs, profiles)}</figure>`;
  const failures = byArm.flatMap(([arm, runs]) => {
    const failed = runs.filter(({ reason }) => reason);
    return [...Map.groupBy(failed, ({ task }) => task)].map(([task, own]) => account(arm, task, own));
  });
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>Evaluation report</title>
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">${STYLE}
    <main><h1>Evaluation report</h1><p class="${summary.pending > 0 ? "alarm" : "note"}">${headline(summary)}</p>
    <div class="cards">${Object.entries(summary.arms).map(card)}</div>${legend()}
    ${sectionsOf(summary, analysis).map(table)}
    <h2>Every run</h2><p class="note">One mark for each seed. Click a failure to read about it.</p>
    <div class="sheet grids" tabindex="0">${byArm.map(figure)}</div>
    ${failures.length > 0 && html`<h2>Failures</h2><div class="sheet">${failures}</div>`}</main></html>`.source;
}

function card([name, { all }]: [string, ArmSummary]): Html {
  return html`<div class="card"><h2>${name}</h2><b>${percent(all.accuracy)}</b>${bar(all)}
    <p>${all.right} of ${all.runs - all.excluded} right · <span class="${all.wrong > 0 && "alarm"}">${all.wrong} silently wrong</span></p></div>`;
}

function table({ title, note, head, rows }: Section): Html {
  const ends = rows
    .flat()
    .flatMap((cell) =>
      typeof cell === "object" && "difference" in cell ? [-cell.difference.low, cell.difference.high] : [],
    );
  const reach = Math.max(0.05, ...ends);
  const kinds = head.map((_, column) => (column > 0 && rows.every((row) => isFigure(row[column])) ? "figure" : ""));
  const draw = (cell: Cell, column: number): Html => {
    if (column === 0) return html`<th scope="row">${textOf(cell)}</th>`;
    if (typeof cell !== "object") return html`<td class="${kinds[column] ?? ""} ${cell === 0 && "note"}">${cell}</td>`;
    const plot = "score" in cell ? bar(cell.score) : interval(cell.difference, reach);
    return html`<td class="plot"><div>${plot}<span>${textOf(cell)}</span></div></td>`;
  };
  return html`<h2>${title}</h2>${note !== undefined && html`<p class="note">${note}</p>`}<div class="sheet" tabindex="0"><table>
    <thead><tr>${head.map((name, column) => html`<th class="${kinds[column] ?? ""}">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map(draw)}</tr>`)}</tbody></table></div>`;
}

function isFigure(cell: Cell | undefined): boolean {
  return typeof cell !== "object" && /^[-<]?[\d.]+$|^n\/a$/.test(String(cell));
}

function account(arm: string, task: string, failed: RunAnalysis[]): Html {
  const item = ({
    id,
    profile,
    seed,
    reason,
    error,
    outcome,
    perturbationSpecific,
  }: RunAnalysis): Html => html`<li id="${id}">
    <b>${profile}, seed ${seed}:</b> <span class="${outcome === "wrong" && "alarm"}">${REASONS[reason ?? "other"].meaning}.</span>
    ${perturbationSpecific === true && "It is right when clean."}
    ${error !== undefined && html`<pre>${error.code}: ${error.message}</pre>`}<code>runs/${id}</code></li>`;
  const reasons = [...new Set(failed.map(({ reason }) => reason))].join(", ");
  return html`<details><summary><b>${arm}</b> · ${task} <span class="note">${counted(failed.length, "failure")}: ${reasons}</span></summary>
    <p>${goalOf(failed[0] as RunAnalysis)}</p><ul>${failed.map(item)}</ul></details>`;
}
