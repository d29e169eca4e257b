// Following a script with no model. Each look at the screen checks the last step and aims the next.
import { anyOf, landmarksOf } from "../compile/conditions.js";
import { describeCondition } from "../compile/intent.js";
import { Wording } from "../compile/wording.js";
import { type ErrorCode, PreactError } from "../errors.js";
import { type Aim, isObstacle, type Obstacle } from "../locate/aim.js";
import { namesRecord } from "../locate/locate.js";
import { Tree } from "../locate/tree.js";
import { type Sighting, sceneOf } from "../locate/watch.js";
import type { Rung } from "../result.js";
import type { Attempt } from "../run/attempt.js";
import type { Step } from "../skill.js";
import { targetOf } from "../step.js";
import { fill } from "../template.js";
import { type Details, explainObstacle, gistOf, StepError } from "./failure.js";
import { climb, probeForNext } from "./ladder.js";
import type { Outcome } from "./outcome.js";
import { confirm, probeFor, repeatedBy, type Sent, send } from "./perform.js";
import type { Script } from "./script.js";

/** How often a step's input may go astray, or be ignored, before that counts as drift. */
const MAX_MISSES = 5;
const MAX_IGNORED = 1;
const MAX_AIM_AGE_MS = 100;

/** Plays on from the script's current step to its end. Throws a `StepError`, with the script left where it got to. */
export async function replay(attempt: Attempt, script: Script): Promise<void> {
  const { run } = attempt;
  let aim: Aim | Obstacle | undefined;
  let tries = newTries();

  for (let step = script.step; step; step = script.step) {
    try {
      aim ??= (await look(step)).aim;
      if (aim && isObstacle(aim)) {
        const climbed = await climb(attempt, script, aim);
        if (isObstacle(climbed.aim)) throw await blockedBy(climbed.aim);
        tries.rung = climbed.rung === "exact" ? tries.rung : climbed.rung;
        aim = asksFirst(script.step) ? undefined : climbed.aim;
      } else if (aim) {
        aim = await take(step, aim);
      }
    } catch (error) {
      if (error instanceof StepError || !PreactError.is(error)) throw error;
      throw failure(error.code, error.message, {}, error.code === "unsupported");
    }
  }

  /** Gives the aim for the step that is current afterwards, if the same look yielded it. */
  async function take(step: Step, aim: Aim): Promise<Aim | Obstacle | undefined> {
    run.checkBounds();
    if (step.type === "ask") throw failure("needs_doer", "this choice is made afresh on every run.", {}, true);
    if (step.type === "read") attempt.outputs[step.as] = run.vault.mask(aim.text ?? "");
    if (step.type === "read" || aim.isDone) return advance(step, false);

    const earlier = repeatedBy(attempt, step, aim.fingerprint);
    if (earlier)
      throw failure("commit_repeated", `it would repeat what was sent already: ${earlier.intent}.`, {}, true);
    if (asksFirst(step)) {
      await run.askBeforeCommit(fill(step.intent, attempt.values));
      // The answer may have taken minutes, so the step is aimed again.
      tries.isApproved = true;
      return undefined;
    }

    const sent = await send(attempt, step, aim);
    if (!sent) {
      if (++tries.misses > MAX_MISSES)
        throw failure("blocked", "the target kept moving from under the input.", {}, true);
      return undefined;
    }
    const sighting = await look(script.steps[script.index + 1], sent);
    const seenAt = performance.now();
    const outcome = await confirm(attempt, sent, sighting);
    if (outcome.is === "done") {
      run.checkBounds();
      advance(step, outcome.fate !== undefined);
      // Waiting for a write takes time, in which the next target may have moved on.
      return performance.now() - seenAt < MAX_AIM_AGE_MS ? sighting.aim : undefined;
    }
    if (outcome.is === "ignored" && tries.ignored++ < MAX_IGNORED) return undefined;
    return goneWrong(sent, sighting, outcome);
  }

  async function goneWrong(
    { step, aim }: Sent,
    sighting: Sighting,
    outcome: Exclude<Outcome, { is: "done" }>,
  ): Promise<undefined> {
    const screen = await run.surface.observe();
    const tree = Tree.of(run.vault.maskScreen(screen));
    const expected = step.after && fill(step.after.map(describeCondition).join(", and "), attempt.values);
    const error = failure(outcome.code, outcome.problem, { expected, found: gistOf(tree) }, outcome.is !== "stop");
    if (outcome.is === "stop") throw error;
    if (!outcome.fate) run.checkBounds();

    const hasLedOn = outcome.is === "drift" && sighting.signs.invalid.length <= aim.baseline.signs.invalid.length;
    if (outcome.fate || hasLedOn) {
      const marks = outcome.fate ? landmarksOf(tree, new Wording("", attempt.values, run.vault.names)) : [];
      attempt.report(
        { intent: fill(step.intent, attempt.values), rung: tries.rung, commit: outcome.fate !== undefined },
        tries.startedAt,
      );
      script.keepWith(anyOf(marks.length > 0 ? marks.toReversed() : [{ is: "changed" }]));
    }
    if (!run.settings.heal || !script.switchVersion(sceneOf(screen, attempt.values))) throw error;
    tries = newTries();
    return undefined;
  }

  async function blockedBy(obstacle: Obstacle): Promise<StepError> {
    const step = script.step as Step;
    const tree = Tree.of(run.vault.maskScreen(await run.surface.watched()));
    const { code, problem, ...details } = explainObstacle(obstacle, step, tree, attempt.values);
    const target = targetOf(step);
    const isAboutInput = obstacle.inOptions || (target !== undefined && namesRecord(target));
    return failure(code, problem, details, !(code === "not_found" || (code === "ambiguous" && isAboutInput)));
  }

  function look(next: Step | undefined, sent?: Sent): Promise<Sighting> {
    const isHandsOff = sent ? next?.commit === true && run.options.beforeCommit !== undefined : asksFirst(next);
    return run.surface.watch({
      values: attempt.values,
      ...(sent && probeFor(sent)),
      ...probeForNext(next, isHandsOff),
    });
  }

  function asksFirst(step: Step | undefined): boolean {
    return step?.commit === true && run.options.beforeCommit !== undefined && !tries.isApproved;
  }

  function advance(step: Step, commit: boolean): undefined {
    attempt.report({ intent: fill(step.intent, attempt.values), rung: tries.rung, commit }, tries.startedAt);
    script.index++;
    tries = newTries();
    return undefined;
  }

  function failure(code: ErrorCode, problem: string, details: Details, isDrift: boolean): StepError {
    const step = script.step && { number: script.index + 1, intent: fill(script.step.intent, attempt.values) };
    return new StepError(code, problem, { step, ...details }, isDrift);
  }
}

function newTries(): { rung: Rung; startedAt: number; misses: number; ignored: number; isApproved: boolean } {
  return { rung: "exact", startedAt: performance.now(), misses: 0, ignored: 0, isApproved: false };
}
