// What a skill needs from a run. Checked before anything is opened, so that no job stops halfway for want of it.

import { messageOf, PreactError } from "../errors.js";
import type { Match } from "../recall/recall.js";
import { StepError } from "../replay/failure.js";
import type { Script } from "../replay/script.js";
import { checkRules } from "../rules.js";
import type { Skill } from "../skill.js";
import { allSteps, slotsUsedBy } from "../step.js";
import type { Attempt } from "./attempt.js";
import { calleeKey, callsIn } from "./callees.js";
import { listsForOne } from "./items.js";

export function checkNeeds({ run, params }: Attempt, { stored: { skill }, callees }: Script): void {
  function check({ id, steps, outputs, params: types }: Skill, known: string[]): void {
    if (steps.length === 0) {
      throw new PreactError("skill_unreadable", `Skill ${id} has no steps. Remove it, and learn the task again.`);
    }
    const missing = [...slotsUsedBy(steps)].find((name) => !known.includes(name) && !outputs.includes(name));
    if (missing) {
      const value = types[missing]?.type === "secret" ? "secret(…)" : "…";
      throw new PreactError("missing_param", `Skill ${id} needs {${missing}}. Pass params: { ${missing}: ${value} }.`);
    }
    for (const step of allSteps(steps)) {
      if (step.type === "tool") run.host.toolNamed(step.name);
      if (step.type === "ask" && !run.doer) {
        throw new StepError("needs_doer", `Skill ${id} has a choice that is made afresh on every run.`, {}, false);
      }
    }
    for (const call of callsIn(steps)) {
      check(callees.get(calleeKey(call)) as Skill, [...known, ...outputs, ...Object.keys(call.params ?? {})]);
    }
  }
  check(skill, Object.keys(params));
  checkRules(skill.steps, params);
}

/** Why the skill is not for these values, though the goal is worded like it. */
export function misfitOf({ stored: { skill }, params, inferred }: Match, hasVerifier: boolean): string | undefined {
  const [list, ...others] = listsForOne(skill, params);
  if (list !== undefined && (others.length > 0 || !hasVerifier)) {
    return `Skill ${skill.id} was proved for one {${list}}. To run it for each item of a list, pass one list and a verifier.`;
  }
  try {
    checkRules(skill.steps, Object.fromEntries(Object.entries(params).filter(([name]) => inferred.includes(name))));
    return undefined;
  } catch (error) {
    return `The goal is worded like skill ${skill.id}, but ${messageOf(error)}`;
  }
}
