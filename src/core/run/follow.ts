// Getting the task done by a skill: replay, with the doer taking over where the app has drifted.
import { StepError } from "../replay/failure.js";
import { replay } from "../replay/replay.js";
import type { Script } from "../replay/script.js";
import { SignedOut, signInAgain } from "../replay/sign-in.js";
import { allSteps, outputsOf, slotsUsedBy } from "../step.js";
import type { Attempt } from "./attempt.js";
import { DoerSession } from "./session.js";
import { takeOver } from "./takeover.js";

const MAX_TAKEOVERS = 4;

/** What a replay is for, and what help it may have. */
export interface Errand {
  /** The goal as a template over the attempt's parameters. */
  goal: string;
  /** Whether the doer may do more than answer the skill's `ask` steps. */
  mayHeal: boolean;
  /** The parameters that were read from the goal's words, and so may have been misread. */
  inferred: string[];
  /** Asks ground truth whether the task is done. */
  isDone(): Promise<boolean>;
  /** Waits for the turn to heal. True if another run has healed the script meanwhile. */
  borrowHeal?(): Promise<boolean>;
}

export async function follow(attempt: Attempt, script: Script, errand: Errand): Promise<void> {
  const { run } = attempt;
  for (let takeovers = 1; ; takeovers++) {
    try {
      return await replaySignedIn(attempt, script);
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
      const isQuestion = error.code === "needs_doer";
      if (error.isDrift && !isQuestion) {
        script.setback = "drift";
        run.emit("drift", { code: error.code, message: run.vault.mask(error.message) });
      }
      // The last commit was accepted, and only its outcome looks different.
      if (error.isDrift && !script.step && errand.mayHeal && (await errand.isDone())) return;
      if (!run.doer || !(isQuestion || errand.mayHeal) || wouldOverrun(script)) throw error;
      if (mayBeMisread(error, script, errand)) return leaveToDoer(attempt, script, errand.goal, error);
      if (!error.isDrift) throw error;
      if (!isQuestion && (await errand.borrowHeal?.())) continue;

      await takeOver(attempt, script, errand.goal, error, isQuestion || takeovers < MAX_TAKEOVERS);
      // A list may well have more items than a run has takeovers.
      if (isQuestion) takeovers--;
    }
  }
}

async function replaySignedIn(attempt: Attempt, script: Script): Promise<void> {
  attempt.learnRules(script.everyVersion);
  for (let lastAt = -1; ;) {
    try {
      return await replay(attempt, script);
    } catch (error) {
      // A session that ends again with nothing gained would be signed in to for ever.
      const gained = attempt.steps.filter(({ commit }) => commit).length;
      if (!(error instanceof SignedOut) || gained === lastAt) throw error;
      lastAt = gained;
      await signInAgain(attempt, script, (steps) => replay(attempt, steps));
    }
  }
}

/** Given one item or one call, the doer would go on to the job's later commits too soon. */
function wouldOverrun({ steps, horizon }: Script): boolean {
  return allSteps(steps.slice(horizon)).some(({ commit, type }) => commit || type === "call");
}

/** Whether the record that was not found is named by a value that we read from the goal's words. */
function mayBeMisread({ isDrift, code }: StepError, script: Script, { inferred }: Errand): boolean {
  const { step } = script;
  if (script.isInside("forEach")) return false;
  const used = slotsUsedBy(step ? [step] : []);
  return !isDrift && (code === "not_found" || code === "ambiguous") && inferred.some((name) => used.has(name));
}

/** The doer does the rest in its own way, which says nothing about the skill. */
async function leaveToDoer(attempt: Attempt, script: Script, goal: string, miss: StepError): Promise<void> {
  script.setback = "misread";
  const from = attempt.steps.length;
  await new DoerSession(attempt, { goal, reason: miss.message }).conduct();
  if (attempt.run.options.verify) return;

  // With no verifier, a doer that found no such record either must not pass for one that did the task.
  const done = attempt.steps.slice(from);
  const rest = allSteps(script.steps.slice(script.index));
  const lacksCommit = rest.some(({ commit }) => commit) && !done.some(({ commit }) => commit);
  const lacksOutput = outputsOf(rest).some((name) => !Object.hasOwn(attempt.outputs, name));
  if (done.length === 0 || lacksCommit || lacksOutput) throw miss;
}
