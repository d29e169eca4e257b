// The steps that a replay is following, and what it has had to change in them. The changes become the healed version.
import { isDeepStrictEqual } from "node:util";
import { identityOnly } from "../compile/conditions.js";
import { intentOf } from "../compile/intent.js";
import type { Candidate } from "../gate.js";
import { aimAt, isObstacle } from "../locate/aim.js";
import type { Scene } from "../locate/conditions.js";
import type { Condition, Step, Target } from "../skill.js";
import { actionOf, targetOf } from "../step.js";
import type { StoredSkill } from "../store.js";

export class Script {
  stored: StoredSkill;
  steps: Step[];
  /** The step to perform next. */
  index = 0;
  readonly lessons: Candidate["lessons"] = [];
  /** Why the current version could not go on by itself. "misread" is the input's fault, and not the skill's. */
  setback?: "drift" | "misread";
  #alternatives: StoredSkill[];

  constructor(stored: StoredSkill, alternatives: StoredSkill[] = []) {
    this.stored = stored;
    this.steps = stored.skill.steps;
    this.#alternatives = alternatives;
  }

  get step(): Step | undefined {
    return this.steps[this.index];
  }

  get isHealed(): boolean {
    return !isDeepStrictEqual(this.steps, this.stored.skill.steps);
  }

  /** Adds versions that were stored after the run began. */
  offer(versions: StoredSkill[]): void {
    this.#alternatives = [...versions, ...this.#alternatives];
  }

  /** Carries on with another stored version that has come the same way and fits the screen from here. */
  switchVersion(scene: Scene): boolean {
    const taken = this.steps.slice(0, this.index).map(actionOf);
    const other = this.#alternatives.find(({ skill: { steps } }) => {
      const next = steps[this.index];
      const hasComeTheSameWay = isDeepStrictEqual(steps.slice(0, this.index).map(actionOf), taken);
      return (
        hasComeTheSameWay &&
        next &&
        next.type !== "ask" &&
        !isDeepStrictEqual(next, this.step) &&
        !isObstacle(aimAt(next, scene))
      );
    });
    if (!other) return false;
    this.setback = undefined;
    this.#alternatives = this.#alternatives.filter((each) => each !== other);
    this.stored = other;
    this.steps = other.skill.steps;
    this.lessons.length = 0;
    return true;
  }

  /** Replaces a target wherever the steps act on it or check it. */
  retarget(old: Target, target: Target): void {
    const isOld = (other?: Target): boolean =>
      other !== undefined && isDeepStrictEqual(identityOnly(other), identityOnly(old));
    this.steps = this.steps.map((step) => {
      const checked: Step = JSON.parse(
        JSON.stringify(step, (key, value) => (key === "target" && isOld(value) ? identityOnly(target) : value)),
      );
      if (!isOld(targetOf(step))) return checked;
      const healed = { ...checked, target } as Step;
      return { ...healed, intent: intentOf(healed) };
    });
  }

  /** Counts the current step as done, with another effect than the one that it was learned with. */
  keepWith(after: Condition): void {
    this.steps = this.steps.map((step, index) => (index === this.index ? { ...step, after: [after] } : step));
    this.index++;
  }

  /** Puts the doer's steps in place of those up to `resumeAt`, and carries on from there. */
  splice(resumeAt: number, steps: Step[]): void {
    this.steps = this.steps.toSpliced(this.index, resumeAt - this.index, ...steps);
    this.index += steps.length;
  }
}
