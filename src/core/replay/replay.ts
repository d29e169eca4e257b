// Following a script with no model. Each look at the screen checks the last step and aims the next.
import { anyOf, landmarksOf } from "../compile/conditions.js";
import { describeCondition } from "../compile/intent.js";
import { statesOf } from "../compile/states.js";
import { Wording } from "../compile/wording.js";
import { type ErrorCode, PreactError } from "../errors.js";
import { type Aim, isObstacle, type Obstacle } from "../locate/aim.js";
import { isFromPixels } from "../locate/crops.js";
import { locate, namesRecord } from "../locate/locate.js";
import { Tree } from "../locate/tree.js";
import { type Sighting, sceneOf } from "../locate/watch.js";
import type { Json } from "../params.js";
import { hasPages, readingOf } from "../readings.js";
import type { Rung } from "../result.js";
import type { Attempt } from "../run/attempt.js";
import type { Loop } from "../run/items.js";
import { sendPicture } from "../run/picture.js";
import type { Run } from "../run/run.js";
import type { Fact, Shortcut, Step } from "../skill.js";
import { allSteps, isControl, isSetting, targetOf, ticksAfter } from "../step.js";
import { fill } from "../template.js";
import { checkOnce, readWhole } from "./census.js";
import { restart, uncover } from "./clear.js";
import { enter } from "./control.js";
import { type Details, explainObstacle, gistOf, StepError, tickedRows } from "./failure.js";
import { climb } from "./ladder.js";
import type { Outcome } from "./outcome.js";
import { confirm, probeFor, repeatedBy, type Sent, send } from "./perform.js";
import { isStillSaved } from "./place.js";
import { needsLeave, probeForNext } from "./probes.js";
import type { Script } from "./script.js";
import { mayHaveTwin, seek } from "./seek.js";
import { takeShortcut } from "./shortcut.js";
import { checkSignedIn } from "./sign-in.js";

/** How often a step's input may go astray, or a commit's be ignored, before that counts as drift. */
const MAX_MISSES = 5;
const MAX_IGNORED = 1;
const MAX_AIM_AGE_MS = 100;

/** What is known of the current step's target. Nothing means that it is time to look. */
type Bearing = Aim | Obstacle | undefined;

/** How the current step has gone so far. */
class Tries {
  /** Moved on by the time that the host took to answer, which is not the step's. */
  startedAt = performance.now();
  rung: Rung = "exact";
  misses = 0;
  ignored = 0;
  /** Its list has been scrolled through. */
  hasSought = false;
  /** The step whose record has been shown to be in its list once. */
  counted?: Step;
  /** The very step that `beforeCommit` allowed. One that has been healed since is another. */
  approved?: Step;
}

/** Plays on from the script's current step to its end. Throws a `StepError`, with the script left where it got to. */
export function replay(attempt: Attempt, script: Script): Promise<void> {
  return new Player(attempt, script).play();
}

class Player {
  readonly #run: Run;
  readonly #attempt: Attempt;
  readonly #script: Script;
  #tries = new Tries();
  /** The fields that have been given a new state since the last commit. */
  #changed: Fact[] = [];

  constructor(attempt: Attempt, script: Script) {
    this.#run = attempt.run;
    this.#attempt = attempt;
    this.#script = script;
  }

  async play(): Promise<void> {
    let bearing: Bearing;
    try {
      for (let step = this.#next(); step; step = this.#next()) {
        const done = this.#attempt.steps.length;
        const { shortcut } = this.#script;
        if (shortcut) bearing = await this.#cut(shortcut);
        else if (isControl(step)) bearing = await enter(this.#attempt, this.#script, step);
        else if (!bearing) bearing = (await this.#look(step)).aim;
        else bearing = await (isObstacle(bearing) ? this.#getPast(bearing) : this.#take(step, bearing));
        if (this.#run.options.pictures && this.#attempt.steps.length > done) bearing = await this.#pose();
      }
    } catch (error) {
      if (error instanceof StepError || !PreactError.is(error)) throw error;
      throw this.#failure(
        error.code,
        error.message,
        {},
        error.code === "unsupported" || error.code === "target_missing",
      );
    }
  }

  /** The picture's time is no step's, and the next one is aimed afresh after it. */
  async #pose(): Promise<undefined> {
    await sendPicture(this.#attempt);
    this.#tries = new Tries();
  }

  #next(): Step | undefined {
    const script = this.#script;
    while (script.moveOn(this.#run.surface.location)) this.#tries = new Tries();
    this.#attempt.locals = script.locals;
    return script.step;
  }

  async #look(next: Step | undefined, sent?: Sent): Promise<Sighting> {
    const { values } = this.#attempt;
    const probe = { values, ...(sent && probeFor(sent)), ...probeForNext(next, this.#asksFirst(next)) };
    const look = (): Promise<Sighting> => this.#run.surface.watch({ ...probe, mayHurry: this.#run.settings.shortcuts });
    if (!sent) return look();
    const { sighting, by } = await uncover(this.#attempt, sent, look);
    if (by) this.#tries.rung = by === "model" ? by : "cleared";
    return sighting;
  }

  async #cut(shortcut: Shortcut): Promise<Bearing> {
    const aim = await takeShortcut(this.#attempt, this.#script, shortcut);
    this.#tries = new Tries();
    return aim;
  }

  async #getPast(obstacle: Obstacle): Promise<Bearing> {
    await checkSignedIn(this.#attempt, this.#script);
    const { aim, rung, hasSought } = await climb(this.#attempt, this.#script, obstacle);
    if (this.#script.step && isControl(this.#script.step)) return undefined;
    if (isObstacle(aim)) throw await this.#blockedBy(aim);
    this.#tries.hasSought ||= hasSought;
    if (rung !== "exact") this.#tries.rung = rung;
    return this.#asksFirst(this.#script.step) ? undefined : aim;
  }

  async #take(step: Step, aim: Aim): Promise<Bearing> {
    const run = this.#run;
    run.checkBounds();
    if (this.#tries.rung === "exact" && aim.element && isFromPixels(aim.element.ref)) this.#tries.rung = "pixels";
    if (step.type === "ask") throw this.#failure("needs_doer", "this choice is made afresh on every run.");
    if (!this.#tries.hasSought && (await mayHaveTwin(this.#attempt, step, aim.element))) {
      this.#tries.hasSought = true;
      await seek(this.#attempt, step);
      return undefined;
    }
    if (aim.listGoesOn && this.#tries.counted !== step) {
      this.#tries.counted = step;
      if (!(await checkOnce(this.#attempt, this.#script, step, aim))) this.#tries = new Tries();
      return undefined;
    }
    // Whoever ticked those rows may still want them, so neither replay nor a doer clears them.
    if (aim.ticked && aim.ticked.length > this.#attempt.ticks)
      throw this.#failure(
        "already_selected",
        "other rows are ticked already.",
        tickedRows(aim.ticked.map((text) => run.vault.mask(text))),
        false,
      );
    if (step.type === "read") {
      const reading = await this.#read(step, aim);
      if (reading === undefined) return undefined;
      this.#attempt.outputs[step.as] = run.vault.maskData(reading);
    }
    if (step.type === "read" || aim.isDone) return this.#advance(step, false);

    const earlier = repeatedBy(this.#attempt, step, aim);
    if (earlier) throw this.#failure("commit_repeated", `it would repeat what was sent already: ${earlier.intent}.`);
    if (this.#asksFirst(step)) {
      const askedAt = performance.now();
      await run.host.askBeforeCommit(this.#intentOf(step));
      this.#tries.approved = step;
      this.#tries.startedAt += performance.now() - askedAt;
      // The answer may have taken minutes, so the step is aimed again.
      return undefined;
    }

    const sent = await send(this.#attempt, step, aim);
    if (sent) return this.#check(sent);
    if (++this.#tries.misses > MAX_MISSES)
      throw this.#failure("blocked", "the target kept moving from under the input.");
    return undefined;
  }

  /** Plain text comes with the aim. Anything else takes one more look, and a list with a loop or pages is read to its end. */
  async #read({ target, kind, as, onePage }: Extract<Step, { type: "read" }>, aim: Aim): Promise<Json | undefined> {
    if (!kind) return aim.text ?? "";
    const tree = Tree.of(await this.#run.surface.observe());
    const [element, ...others] = locate(tree, target, this.#attempt.values);
    if (!element || others.length > 0) throw this.#failure("target_missing", "it changed as it was being read.");
    const reading = readingOf(tree, element, kind);
    const loop = allSteps(this.#script.steps).find((step): step is Loop => step.type === "forEach" && step.list === as);
    const isWhole = loop || aim.readsPart || (!onePage && hasPages(tree, element));
    if (!isWhole || kind === "number" || element.options) return reading;
    return readWhole(this.#attempt, this.#script, loop?.steps ?? [], { tree, list: element, kind });
  }

  async #check(sent: Sent): Promise<Bearing> {
    const { location } = this.#run.surface;
    const first = await this.#look(this.#script.following, sent);
    const seenAt = performance.now();
    const { outcome, sighting } = await confirm(this.#attempt, sent, first, this.#script.isInside("signIn"));
    if (outcome.is === "done") {
      this.#run.checkBounds();
      if (isSetting(sent.step)) this.#changed.push(...statesOf(sent.step));
      this.#advance(sent.step, outcome.fate !== undefined);
      // Waiting for a write takes time, in which the next target may have moved on.
      return performance.now() - seenAt < MAX_AIM_AGE_MS ? sighting.aim : undefined;
    }
    const isUnseen = outcome.is === "drift" && outcome.fate === "accepted";
    if (isUnseen && (await isStillSaved(this.#attempt, sent.step, location, this.#changed))) {
      this.#tries.rung = "cleared";
      return this.#advance(sent.step, true);
    }
    if (!outcome.fate || outcome.fate === "refused") await checkSignedIn(this.#attempt, this.#script);
    if (await this.#mayTryAgain(sent.step, outcome)) this.#tries.rung = "cleared";
    else await this.#recover(sent, sighting, outcome);
    return undefined;
  }

  /** Only a step that is known to have committed nothing is sent again. */
  async #mayTryAgain(step: Step, outcome: Exclude<Outcome, { is: "done" }>): Promise<boolean> {
    if (outcome.fate || outcome.is === "stop") return false;
    if (await restart(this.#attempt, this.#script)) return true;
    if (outcome.is !== "ignored" || (step.commit && this.#tries.ignored++ >= MAX_IGNORED)) return false;
    const found = { intent: this.#intentOf(step), trouble: "no_effect", seen: "nothing changed" } as const;
    return this.#attempt.recovery.mayTry(found, "retry");
  }

  /** A step did not have its effect. Throws, unless another version of the skill can go on from here. */
  async #recover({ step, aim }: Sent, { signs }: Sighting, outcome: Exclude<Outcome, { is: "done" }>): Promise<void> {
    const { run, values } = this.#attempt;
    const screen = await run.surface.observe();
    const tree = Tree.of(run.vault.maskScreen(screen));
    const expected = step.after && fill(step.after.map(describeCondition).join(", and "), values);
    const error = this.#failure(
      outcome.code,
      outcome.problem,
      { expected, found: gistOf(tree) },
      outcome.is !== "stop",
    );
    if (outcome.is === "stop") throw error;
    if (!outcome.fate) run.checkBounds();

    const hasLedOn = outcome.is === "drift" && signs.invalid.length <= aim.baseline.signs.invalid.length;
    if (outcome.fate || hasLedOn) {
      const marks = outcome.fate ? landmarksOf(tree, new Wording("", values, run.vault.names)) : [];
      this.#report(step, outcome.fate !== undefined);
      this.#script.keepWith(anyOf(marks.length > 0 ? marks.toReversed() : [{ is: "changed" }]));
      if (outcome.fate) this.#script.checkpoint = { index: this.#script.index, location: screen.location };
    }
    if (!run.settings.heal || !this.#script.switchVersion(sceneOf(screen, values))) throw error;
    this.#tries = new Tries();
  }

  async #blockedBy(obstacle: Obstacle): Promise<StepError> {
    await checkSignedIn(this.#attempt, this.#script);
    const { run, values } = this.#attempt;
    const step = this.#script.step as Step;
    const tree = Tree.of(run.vault.maskScreen(await run.surface.watched()));
    const { code, problem, ...details } = explainObstacle(obstacle, step, tree, values);
    const target = targetOf(step);
    const isAboutInput = obstacle.inOptions || (target !== undefined && namesRecord(target));
    const isBadInput = code === "not_found" || (code === "ambiguous" && isAboutInput);
    return this.#failure(code, problem, details, !isBadInput);
  }

  #asksFirst(step: Step | undefined): boolean {
    return needsLeave(this.#run, step) && this.#tries.approved !== step;
  }

  #advance(step: Step, commit: boolean): undefined {
    this.#report(step, commit);
    this.#attempt.ticks = ticksAfter(step, this.#attempt.ticks);
    this.#script.index++;
    if (commit) this.#changed = [];
    if (commit) this.#script.checkpoint = { index: this.#script.index, location: this.#run.surface.location };
    this.#tries = new Tries();
  }

  #report(step: Step, commit: boolean): void {
    this.#attempt.report({ intent: this.#intentOf(step), rung: this.#tries.rung, commit }, this.#tries.startedAt);
  }

  #failure(code: ErrorCode, problem: string, details: Details = {}, isDrift = true): StepError {
    const { step: current, index } = this.#script;
    const step = current && { number: index + 1, intent: this.#intentOf(current) };
    return new StepError(code, problem, { step, ...details }, isDrift);
  }

  #intentOf(step: Step): string {
    return fill(step.intent, this.#attempt.values);
  }
}
