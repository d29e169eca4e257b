// What the host is told of a run. Everything in it is masked.
import { asPreactError } from "../errors.js";
import { usageLess } from "../model/usage.js";
import { StepError } from "../replay/failure.js";
import type { RunResult } from "../result.js";
import type { Commit } from "../store.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

type Progress = Pick<Task, "attempt" | "verified" | "stored">;

/** For a run that succeeded. */
export function resultOf({ vault, usage }: Run, { attempt, verified, stored }: Progress): RunResult {
  const isHelped = attempt.hasDoerRun || attempt.steps.some(({ rung }) => rung === "model");
  const helpedMode = attempt.hasReplayed ? "hybrid" : "doer";
  const cost = attempt.hasReplayed && stored?.skill.cost;
  const { secrets } = vault;
  const params = Object.entries(attempt.params).map(([name, value]) => [name, secrets[name] ?? vault.maskData(value)]);
  return {
    status: "succeeded",
    verified,
    mode: isHelped ? helpedMode : "replay",
    modelCalls: usage.modelCalls,
    outputs: vault.maskData(attempt.outputs),
    ...(stored && { skill: { id: stored.skill.id, version: stored.skill.version, status: stored.standing.status } }),
    params: Object.fromEntries(params),
    steps: attempt.steps.map((step) => ({ ...step, intent: vault.mask(step.intent) })),
    usage,
    ...(cost && { saved: usageLess(cost, usage) }),
    notes: [],
  };
}

/** `earlier` are the commits of an earlier run with the same key. */
export function failedResult(run: Run, progress: Progress, thrown: unknown, earlier: Commit[] = []): RunResult {
  const { vault, journal, options } = run;
  const error = asPreactError(thrown, "internal", (cause) => `${cause}. Please report this.`);
  const commits = [...earlier, ...journal.commits].map(({ intent, fate }) => ({ intent: vault.mask(intent), fate }));
  const isUncertain =
    error.code === "commit_unknown" || journal.has("unknown") || earlier.some(({ fate }) => fate !== "refused");

  const sent = commits.filter(({ fate }) => fate !== "refused").map(({ intent, fate }) => `${intent} (${fate})`);
  const settling = options.key === undefined ? "" : `, then call agent.settle("${options.key}", "done" or "not-done")`;
  const sentences = [
    /[.!?]$/.test(error.message) ? error.message : `${error.message}.`,
    sent.length > 0 ? `Already sent: ${sent.join("; ")}.` : "Nothing was committed.",
    isUncertain && `Do not simply run it again: look in the app to see whether it went through${settling}.`,
  ];
  const message = vault.mask(sentences.filter(Boolean).join(" "));
  const details = error instanceof StepError ? vault.maskData(error.details) : {};

  const { saved, ...result } = resultOf(run, progress);
  return {
    ...result,
    status: isUncertain ? "uncertain" : "failed",
    verified: false,
    error: { code: error.code, message, ...details, commits },
  };
}
