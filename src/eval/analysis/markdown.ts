import type { Summary } from "../batch/summary.js";
import type { Analysis } from "./analysis.js";
import { headline, type Section, sectionsOf, textOf } from "./content.js";

export function markdownReport(summary: Summary, analysis: Analysis): string {
  const failures: Section = {
    title: "Failures",
    head: ["Run", "Reason", "Error"],
    rows: analysis.runs.flatMap(({ id, reason, error }) => (reason ? [[id, reason, error?.message ?? ""]] : [])),
  };
  const sections = [...sectionsOf(summary, analysis), failures].filter(({ rows }) => rows.length > 0);
  return `${["# Evaluation report", headline(summary), ...sections.flatMap(paragraphsOf)].join("\n\n")}\n`;
}

function paragraphsOf({ title, note, head, rows }: Section): string[] {
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(textOf).map(plain).join(" | ")} |`);
  return [`## ${title}`, ...(note ? [note] : []), lines.join("\n")];
}

/** An underscore inside a word is no markup, so names stay readable. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*[\]<>|&~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}
