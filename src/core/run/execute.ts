// Around a task: its key, and turning however it ends into a result.
import { asPreactError, messageOf, PreactError } from "../errors.js";
import type { Library } from "../library.js";
import { usageLess } from "../model/usage.js";
import { StepError } from "../replay/failure.js";
import type { Failure, RunResult } from "../result.js";
import type { Claim, Commit, KeyRecord } from "../store.js";
import { checkSameRequest, claimKey, isSameRequest, requestOf } from "./key.js";
import { Patience } from "./patience.js";
import type { Run } from "./run.js";
import { Task } from "./task.js";

/** `turn` resolves when the executors are free. */
export async function execute(run: Run, library: Library, turn: () => Promise<void>): Promise<RunResult> {
  const { key } = run.options;
  const task = new Task(run, library);
  const patience = new Patience(run.settings.timeouts.callMs, run.signal);
  let claim: Claim | undefined;
  let result: RunResult;
  try {
    claim = key === undefined ? undefined : await claimKey(run.settings, key, patience);
    checkSameRequest(run, claim?.record);
    if (!claim?.record?.result) await turn();
    result = await (claim ? withKey(run, task, claim, patience) : carryOut(run, task, patience));
  } catch (error) {
    result = resultOf(run, task, error, claim?.record && isSameRequest(run, claim.record) ? claim.record.commits : []);
  } finally {
    run.leave();
    await claim?.release().catch((error) => run.notes.push(`The key could not be released: ${messageOf(error)}`));
    patience.end();
  }
  result.notes = run.notes.map((note) => run.vault.mask(note));
  run.emit("end", result);
  result.notes.push(...run.notes.slice(result.notes.length));
  return result;
}

async function carryOut(run: Run, task: Task, patience: Patience): Promise<RunResult> {
  try {
    await patience.wait(task.carryOut());
    return resultOf(run, task);
  } catch (error) {
    return resultOf(run, task, error);
  }
}

async function withKey(run: Run, task: Task, claim: Claim, patience: Patience): Promise<RunResult> {
  const { record } = claim;
  const request = requestOf(run);
  if (record?.result) {
    run.notes.push("A run with this key has succeeded already, so nothing was done.");
    return { ...resultOf(run, task), ...record.result };
  }

  const isStarted = record?.commits.some(({ fate }) => fate !== "refused") === true;
  run.save = (commits) => claim.write({ request, commits });
  const result = isStarted ? await onlyVerify(run, task) : await carryOut(run, task, patience);
  const { status, verified, mode, outputs, skill } = result;
  const commits = isStarted ? (record?.commits ?? []) : run.vault.maskData(run.journal.commits);
  const done: KeyRecord["result"] =
    status === "succeeded" ? { verified, mode, outputs, ...(skill && { skill }) } : undefined;
  // The journal is durable already, so failing here can only make the next run more cautious.
  await claim.write({ request, commits, ...(done && { result: done }) }).catch((error) => {
    run.notes.push(`store_failed: The result was not kept with its key. ${messageOf(error)}`);
  });
  return result;
}

async function onlyVerify(run: Run, task: Task): Promise<RunResult> {
  await task.verifyEarlierWork();
  if (!task.verified)
    throw new PreactError(
      "commit_unknown",
      "An earlier run with this key sent a commit and did not succeed, so nothing was done.",
    );
  run.notes.push("An earlier run with this key did the work, as the verifier confirms.");
  return resultOf(run, task);
}

/** `earlier` are the commits of an earlier run with the same key. */
function resultOf(run: Run, { attempt, verified, stored }: Task, thrown?: unknown, earlier: Commit[] = []): RunResult {
  const { vault, usage } = run;
  const commits = [...earlier, ...run.journal.commits].map(({ intent, fate }) => ({
    intent: vault.mask(intent),
    fate,
  }));
  const error =
    thrown === undefined ? undefined : asPreactError(thrown, "internal", (cause) => `${cause}. Please report this.`);
  const isOpen =
    commits.some(({ fate }) => fate === "unknown") ||
    error?.code === "commit_unknown" ||
    earlier.some(({ fate }) => fate === "accepted");
  const params = Object.entries(attempt.params).map(([name, value]) => [
    name,
    vault.secrets[name] ?? vault.maskData(value),
  ]);
  const isHelped = attempt.hasDoerRun || attempt.steps.some(({ rung }) => rung === "model");
  const cost = !error && attempt.hasReplayed && stored?.skill.cost;
  return {
    status: !error ? "succeeded" : isOpen ? "uncertain" : "failed",
    verified: verified && !error,
    mode: !isHelped ? "replay" : attempt.hasReplayed ? "hybrid" : "doer",
    modelCalls: usage.modelCalls,
    outputs: vault.maskData(attempt.outputs),
    ...(stored && { skill: { id: stored.skill.id, version: stored.skill.version, status: stored.standing.status } }),
    ...(error && { error: failureOf(run, error, commits, isOpen) }),
    params: Object.fromEntries(params),
    steps: attempt.steps.map((step) => ({ ...step, intent: vault.mask(step.intent) })),
    usage,
    ...(cost && { saved: usageLess(cost, usage) }),
    notes: [],
  };
}

function failureOf({ vault, options: { key } }: Run, error: PreactError, commits: Commit[], isOpen: boolean): Failure {
  const sent = commits.filter(({ fate }) => fate !== "refused").map(({ intent, fate }) => `${intent} (${fate})`);
  const settling = key === undefined ? "" : `, then call agent.settle("${key}", "done" or "not-done")`;
  const sentences = [
    error.message,
    sent.length > 0 ? `Already sent: ${sent.join("; ")}.` : "Nothing was committed.",
    isOpen && `Do not simply run it again: look in the app to see whether it went through${settling}.`,
  ];
  const details = error instanceof StepError ? vault.maskData(error.details) : {};
  return { code: error.code, message: vault.mask(sentences.filter(Boolean).join(" ")), ...details, commits };
}
