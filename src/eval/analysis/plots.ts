// The report's pictures. Each has its figures in words too, and no meaning rests on colour alone.

import { OUTCOMES, type Outcome } from "../batch/record.js";
import type { Score } from "../batch/summary.js";
import { type Html, html } from "../html.js";
import type { Estimate } from "../statistics/bootstrap.js";
import type { RunAnalysis } from "./analysis.js";

const LABELS: Record<Outcome, { mark: string; words: string }> = {
  right: { mark: "", words: "right" },
  failed: { mark: "×", words: "failed, and said so" },
  wrong: { mark: "!", words: "silently wrong" },
  error: { mark: "?", words: "error in the setup" },
  excluded: { mark: "–", words: "excluded" },
};

export function legend(): Html {
  const key = (outcome: Outcome): Html =>
    html`<li><span class="mark ${outcome}">${LABELS[outcome].mark}</span>${LABELS[outcome].words}</li>`;
  return html`<ul class="legend">${OUTCOMES.map(key)}</ul>`;
}

/** Excluded runs are in no accuracy, so they take up no room unless they are all there is. */
export function bar(score: Score): Html {
  const outcomes = OUTCOMES.filter(
    (outcome) => score[outcome] > 0 && (outcome !== "excluded" || score.accuracy === null),
  );
  const words = outcomes.map((outcome) => `${score[outcome]} ${LABELS[outcome].words}`).join("; ");
  const part = (outcome: Outcome): Html => html`<i class="${outcome}" style="flex:${score[outcome]}"></i>`;
  return html`<span class="bar" role="img" aria-label="${words}" title="${words}">${outcomes.map(part)}</span>`;
}

/** On an axis from −`reach` to `reach`, with a line at no difference. */
export function interval({ mean, low, high }: Estimate, reach: number): Html {
  const at = (value: number): string => `${(50 + (46 * value) / reach).toFixed(1)}%`;
  return html`<svg class="interval ${low > 0 ? "gain" : high < 0 ? "loss" : ""}" aria-hidden="true">
    <line class="axis" x1="0" x2="100%" y1="50%" y2="50%"/><line class="zero" x1="50%" x2="50%" y1="0" y2="100%"/>
    <line x1="${at(low)}" x2="${at(high)}" y1="50%" y2="50%"/><circle cx="${at(mean)}" cy="50%" r="3"/></svg>`;
}

/** One arm's runs, by task and profile, with a mark for each seed. A failure's mark leads to its account. */
export function grid(runs: RunAnalysis[], profiles: string[]): Html {
  const mark = ({ id, outcome, profile, seed, reason }: RunAnalysis): Html => {
    const title = `${profile}, seed ${seed}: ${reason ?? outcome}`;
    return reason
      ? html`<a class="mark ${outcome}" href="#${id}" title="${title}">${LABELS[outcome].mark}</a>`
      : html`<span class="mark ${outcome}" title="${title}">${LABELS[outcome].mark}</span>`;
  };
  const row = ([task, own]: [string, RunAnalysis[]]): Html =>
    html`<tr><th scope="row">${task}</th>${profiles.map((name) => html`<td>${own.filter(({ profile }) => profile === name).map(mark)}</td>`)}</tr>`;
  const head =
    profiles.length > 1 &&
    html`<thead><tr><td></td>${profiles.map((name) => html`<th><span>${name}</span></th>`)}</tr></thead>`;
  return html`<table class="grid">${head}<tbody>${[...Map.groupBy(runs, ({ task }) => task)].map(row)}</tbody></table>`;
}
