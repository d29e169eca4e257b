// The steps that a replay is following, and what it has had to change in them. The changes become the healed version.
import { isDeepStrictEqual } from "node:util";
import { identityOnly } from "../compile/conditions.js";
import { intentOf } from "../compile/intent.js";
import { suits } from "../compile/shortcuts.js";
import type { Candidate } from "../gate.js";
import type { Scene } from "../locate/conditions.js";
import type { Params, Values } from "../params.js";
import { listsForOne } from "../run/items.js";
import type { Condition, ControlStep, Shortcut, Skill, Step, Target } from "../skill.js";
import { actionOf, isControl, targetOf, withoutHints } from "../step.js";
import type { StoredSkill } from "../store.js";
import { canTake } from "./ways.js";

/** A control step that replay is inside. Until it is left, the steps that it chose stand in its place. */
export interface Block {
  step: ControlStep;
  /** What its steps' slots stand for, beyond the run's own values. */
  locals?: Values;
  /** Called as its last step ends. True to go round again. */
  repeats?(): boolean;
  /** The control step again, around its steps as they now are. */
  close(steps: Step[]): Step;
}

/** Where replay can begin again without repeating a commit. */
interface Checkpoint {
  index: number;
  location?: string;
}

export class Script {
  stored: StoredSkill;
  steps: Step[];
  /** The step to perform next. */
  index = 0;
  readonly lessons: Candidate["lessons"] = [];
  /** Why the current version could not go on by itself. "misread" is the input's fault, and not the skill's. */
  setback?: "drift" | "misread";
  /** The skills that `call` steps name, by `calleeKey`. */
  callees: ReadonlyMap<string, Skill> = new Map();
  /** Another skill's sign-in, for a skill that was learned while signed in. */
  borrowedSignIn?: Step;
  /** It goes through a list, though the skill was proved for one value. */
  isStretched = false;
  checkpoint: Checkpoint = { index: 0 };
  /** To "prove" them is to fail where one does not arrive. */
  shortcuts?: "take" | "prove";
  /** Whoever comes back to the same step goes the long way. */
  readonly tried = new Set<Shortcut>();
  #alternatives: StoredSkill[];
  /** From the outermost. */
  readonly #blocks: { block: Block; from: number; to: number }[] = [];

  constructor(stored: StoredSkill, alternatives: StoredSkill[] = []) {
    this.stored = stored;
    this.steps = stored.skill.steps;
    this.#alternatives = alternatives;
  }

  get step(): Step | undefined {
    return this.steps[this.index];
  }

  /** The one that begins at the current step, unless it has been tried or its steps have been healed. */
  get shortcut(): Shortcut | undefined {
    const { shortcuts = [], steps } = this.stored.skill;
    const isHere = ({ step, count }: Shortcut): boolean =>
      steps.slice(step - 1, step + count).every((each, offset) => each === this.steps[this.index + offset]);
    return this.shortcuts && shortcuts.find((each) => !this.tried.has(each) && isHere(each) && suits(each, steps));
  }

  /** The step after the current one, if that can be aimed while this one is checked. */
  get following(): Step | undefined {
    const next = this.steps[this.index + 1];
    const endsBlock = this.#blocks.some(({ block, to }) => to === this.index + 1 && block.locals);
    return next && !endsBlock && !isControl(next) ? next : undefined;
  }

  /** The steps as they would be stored. */
  get program(): Step[] {
    let steps = this.steps;
    for (const { block, from, to } of this.#blocks.toReversed()) {
      const length = to - from - (this.steps.length - steps.length);
      steps = steps.toSpliced(from, length, block.close(steps.slice(from, from + length)));
    }
    if (!this.isStretched) return steps;
    const isWayBack = (step: Step): boolean => step.type === "open" && step.address === undefined;
    return steps.flatMap((step) => (step.type === "forEach" ? step.steps.filter((each) => !isWayBack(each)) : step));
  }

  /** If a list is given where the skill takes one value, does all of the skill for each item. */
  stretch(params: Params, hasStart: boolean): void {
    const [list] = listsForOne(this.stored.skill, params);
    if (list === undefined) return;
    const wayBack: Step[] = hasStart ? [{ type: "open", intent: intentOf({ type: "open" }) }] : [];
    const loop = { type: "forEach" as const, list, steps: [...wayBack, ...this.steps] };
    this.steps = [{ ...loop, intent: intentOf(loop) }];
    this.isStretched = true;
  }

  get isHealed(): boolean {
    return !isDeepStrictEqual(this.program, this.stored.skill.steps);
  }

  /** All the steps that this script may come to follow. */
  get everyVersion(): Step[][] {
    const others = [...this.#alternatives.map(({ skill }) => skill), ...this.callees.values()];
    return [this.steps, ...others.map(({ steps }) => steps)];
  }

  get locals(): Values {
    return Object.assign({}, ...this.#blocks.map(({ block }) => block.locals));
  }

  /** Where the current item or call ends. The doer's steps can stand in for none beyond it. */
  get horizon(): number {
    return this.#blocks.findLast(({ block }) => block.locals)?.to ?? this.steps.length;
  }

  isInside(type: ControlStep["type"]): boolean {
    return this.#blocks.some(({ block }) => block.step.type === type);
  }

  /** Puts the steps that the current control step has chosen in its place. */
  enter(block: Block, steps: Step[]): void {
    const from = this.index;
    this.#replace(from, from + 1, steps);
    this.#blocks.push({ block, from, to: from + steps.length });
  }

  /** Leaves each block whose steps are done, or goes round it again. True if there was one. */
  moveOn(location: string): boolean {
    const top = this.#blocks.at(-1);
    if (!top || this.index < top.to) return false;
    if (top.block.repeats?.()) {
      this.index = top.from;
      this.tried.clear();
      this.checkpoint = { index: top.from, location };
    } else {
      this.#leave();
    }
    return true;
  }

  prepend(step: Step): void {
    this.steps = [step, ...this.steps];
    for (const open of this.#blocks) Object.assign(open, { from: open.from + 1, to: open.to + 1 });
    this.index++;
    this.checkpoint.index++;
  }

  /** Goes back to the checkpoint, or to a step since. */
  rewind(to: number = this.checkpoint.index): void {
    while ((this.#blocks.at(-1)?.from ?? -1) > to) this.#leave();
    this.index = to;
  }

  #leave(): void {
    const top = this.#blocks.pop();
    if (!top) return;
    const { block, from, to } = top;
    this.#replace(from, to, [block.close(this.steps.slice(from, to))]);
    this.index = from + 1;
    if (this.checkpoint.index > from) this.checkpoint.index = this.index;
  }

  #replace(from: number, to: number, steps: Step[]): void {
    this.steps = this.steps.toSpliced(from, to - from, ...steps);
    for (const open of this.#blocks) open.to += steps.length - (to - from);
  }

  /** Adds versions that were stored after the run began. */
  offer(versions: StoredSkill[]): void {
    this.#alternatives = [...versions, ...this.#alternatives];
  }

  /** Carries on with another stored version that has come the same way and fits the screen from here. */
  switchVersion(scene: Scene): boolean {
    if (this.#blocks.length > 0) return false;
    const taken = this.steps.slice(0, this.index).map(actionOf);
    const other = this.#alternatives.find(({ skill: { steps } }) => {
      const next = steps[this.index];
      const hasComeTheSameWay = isDeepStrictEqual(steps.slice(0, this.index).map(actionOf), taken);
      return (
        hasComeTheSameWay &&
        next &&
        next.type !== "ask" &&
        !isDeepStrictEqual(withoutHints(next), withoutHints({ ...this.step })) &&
        canTake(steps.slice(this.index), scene)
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
    // A block that the doer's steps run out of cannot be put back around them.
    while ((this.#blocks.at(-1)?.to ?? resumeAt) < resumeAt) this.#blocks.pop();
    this.#replace(this.index, resumeAt, steps);
    this.index += steps.length;
  }

  /** Carries on from a later step, and keeps those before it as they are. */
  skipTo(resumeAt: number): void {
    const left = this.steps.length - resumeAt;
    while ((this.#blocks.at(-1)?.to ?? Infinity) < this.steps.length - left) this.#leave();
    this.index = this.steps.length - left;
  }
}
