// Getting the task done by a skill: replay, with the doer taking over where the app has drifted.

import { joined, merged } from "../compile/branches.js";
import { compile } from "../compile/compile.js";
import { PreactError } from "../errors.js";
import { sceneOf } from "../locate/watch.js";
import { StepError } from "../replay/failure.js";
import { madeCommits, resumePoint } from "../replay/handback.js";
import { replay } from "../replay/replay.js";
import type { Script } from "../replay/script.js";
import { adoptSignIn, type Lesson, SignedOut, signInAgain, signInTaught } from "../replay/sign-in.js";
import { canTake } from "../replay/ways.js";
import type { Step } from "../skill.js";
import { allSteps, outputsOf, slotsUsedBy } from "../step.js";
import { fill } from "../template.js";
import type { Attempt } from "./attempt.js";
import { DoerSession } from "./session.js";

const MAX_TAKEOVERS = 4;

export interface Brief {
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

export async function follow(attempt: Attempt, script: Script, brief: Brief): Promise<void> {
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
      if (error.isDrift && !script.step && brief.mayHeal && (await brief.isDone())) return;
      if (!run.doer || !(isQuestion || brief.mayHeal) || wouldOverrun(script)) throw error;
      if (mayBeMisread(error, script, brief)) return leaveToDoer(attempt, script, brief.goal, error);
      if (!error.isDrift) throw error;
      if (!isQuestion && (await brief.borrowHeal?.())) continue;

      await takeOver(attempt, script, brief.goal, error, isQuestion || takeovers < MAX_TAKEOVERS);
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
function mayBeMisread({ isDrift, code }: StepError, script: Script, { inferred }: Brief): boolean {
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

async function takeOver(
  attempt: Attempt,
  script: Script,
  goal: string,
  drift: StepError,
  mayResume: boolean,
): Promise<void> {
  const { run } = attempt;
  let from = script.index;
  let steps = script.steps.slice(0, script.horizon);
  let hasStartedOver = false;
  const then = sceneOf(await run.surface.observe(), attempt.values);
  let resumeAt: number | undefined;
  let signIn: Lesson | undefined;

  const session = new DoerSession(attempt, {
    goal,
    reason: drift.message,
    async startOver(): Promise<void> {
      const isPart = drift.code === "needs_doer" || script.isInside("forEach") || script.isInside("call");
      if (isPart || !attempt.hasReplayed || run.options.start === undefined) return;
      await run.openStart();
      await run.surface.watch({ values: {}, calm: "all" });
      // To before the first step, so that every block is left.
      script.rewind(-1);
      [script.index, from, steps, hasStartedOver] = [0, 0, script.steps, true];
    },
    canResume(screen, session): boolean {
      let compiled: Step[] | undefined;
      const taken = (): Step[] => {
        compiled ??= compile(session.recording(false)).steps;
        return compiled;
      };
      const now = sceneOf(screen, attempt.values);
      resumeAt = mayResume ? resumePoint({ steps, from, then, now, taken }) : undefined;
      const canBeginAgain = resumeAt !== undefined || canTake(steps.slice(script.checkpoint.index), now);
      signIn = mayResume && canBeginAgain ? signInTaught(attempt, script, session.recording(false)) : undefined;
      return resumeAt !== undefined || signIn !== undefined;
    },
  });
  await session.conduct();
  if (signIn) return adoptSignIn(attempt, script, signIn);

  const recording = { ...session.recording(hasStartedOver), infer: false };
  const taken =
    recording.moments.length > 0 || recording.answered
      ? (await run.host.ask("The compiler", () => run.settings.compiler.compile(recording))).steps
      : [];
  const rest = steps.slice(from);
  // With no verifier, the doer's word would be all there is to say that the rest was done.
  const hasLoop = rest.some(({ type }) => type === "forEach" || type === "call");
  const isUnfinished = taken.length === 0 || hasLoop || !madeCommits(rest, taken);
  if (resumeAt === undefined && !run.options.verify && isUnfinished) {
    if (rest.length === 0) throw drift;
    const left = fill((rest.findLast(({ commit }) => commit) ?? (rest.at(-1) as Step)).intent, attempt.values);
    throw new PreactError(
      "doer_failed",
      `The doer stopped before this was done: ${left}. It had taken over because of ${drift.message}`,
    );
  }

  // A doer that found nothing left to do has not shown that the remaining steps are needless.
  // Nor can steps that spell out today's items stand in for a loop.
  const end = resumeAt ?? steps.length;
  if (drift.code === "needs_doer" || taken.length === 0 || (resumeAt === undefined && hasLoop)) {
    script.skipTo(end);
  } else {
    // The old way is kept where the screen tells the two apart, and a proof vouches for it.
    const isProven = script.stored.standing.status === "active";
    if (isProven && hasStartedOver) script.splice(end, joined(steps, taken, recording, attempt.values));
    else if (isProven && rest.length > 0 && !canTake(rest, then))
      script.splice(end, merged(steps.slice(from, end), taken));
    else script.splice(end, taken);
    script.lessons.push({ steps: taken, recording });
    attempt.learnRules([taken]);
  }
  script.checkpoint = { index: script.index, location: run.surface.location };
}
