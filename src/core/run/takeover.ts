// The doer takes over from replay, and what it does takes the place of the steps that no longer fit.
import { joined, merged } from "../compile/branches.js";
import { compile } from "../compile/compile.js";
import { PreactError } from "../errors.js";
import { sceneOf } from "../locate/watch.js";
import type { StepError } from "../replay/failure.js";
import { madeCommits, resumePoint } from "../replay/handback.js";
import type { Script } from "../replay/script.js";
import { adoptSignIn, type Lesson, signInTaught } from "../replay/sign-in.js";
import { canTake } from "../replay/ways.js";
import type { Step } from "../skill.js";
import { ticksAfter } from "../step.js";
import { fill } from "../template.js";
import type { Attempt } from "./attempt.js";
import { DoerSession } from "./session.js";

/** Leaves the script at the step where replay goes on, or at its end. Unless it `mayResume`, the doer does all the rest. */
export async function takeOver(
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
      await run.surfaces.openStart();
      await run.surface.watch({ values: {}, calm: "all" });
      // To before the first step, so that every block is left.
      script.rewind(-1);
      [script.index, from, steps, hasStartedOver] = [0, 0, script.steps, true];
    },
    canResume(screen, session): boolean {
      let compiled: Step[] | undefined;
      const taken = (): Step[] => {
        compiled ??= compile({ ...session.recording(false), rest: steps.slice(-1) }).steps;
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

  const resumed = resumeAt === undefined ? [] : steps.slice(resumeAt);
  const recording = { ...session.recording(hasStartedOver), infer: false, rest: resumed };
  const taken = recording.moments.length > 0 || recording.answered ? (await run.compile(recording)).steps : [];
  for (const step of taken) attempt.ticks = ticksAfter(step, attempt.ticks);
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
