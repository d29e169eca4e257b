import type { RunResult } from "preact-sdk";

/** "loud": the run said that it had not succeeded. "silent": it said that it had, and the app's data disagrees. */
export type Verdict = "right" | "loud" | "silent";

export function verdictOf({ status }: RunResult, isRight: boolean): Verdict {
  if (status !== "succeeded") return "loud";
  return isRight ? "right" : "silent";
}

export function tally(verdicts: Verdict[]): string {
  const count = (verdict: Verdict): number => verdicts.filter((each) => each === verdict).length;
  const share = ((100 * count("right")) / Math.max(1, verdicts.length)).toFixed(1);
  return `${count("right")} of ${verdicts.length} right (${share}%), ${count("loud")} loud, ${count("silent")} silently wrong`;
}

export function whyNot({ error, notes }: RunResult): string {
  return (error ? `${error.code}: ${error.message}` : notes.join(" ")).replace(/\s+/g, " ").slice(0, 500);
}
