// What a skill needs from a run. Checked before anything is opened, so that no job stops halfway for want of it.

import { messageOf, PreactError } from "../errors.js";
import type { Params, Values } from "../params.js";
import type { Match } from "../recall/recall.js";
import { StepError } from "../replay/failure.js";
import type { Script } from "../replay/script.js";
import { checkRules, ruledSlotsIn, withRules } from "../rules.js";
import { isSecret } from "../secret.js";
import type { Skill, Step } from "../skill.js";
import { allSteps, slotsUsedBy } from "../step.js";
import { fill, slotsOf } from "../template.js";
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
  checkValues(skill.steps, params, callees);
}

/** Throws if a rule cannot take a value that is known already, here or in a skill that is called with it. */
export function checkValues(steps: Step[], params: Params, callees: Script["callees"]): void {
  checkRules(steps, params);
  for (const call of callsIn(steps)) {
    const passed = Object.entries(call.params ?? {}).map(([name, text]) => [name, fillings(text, params)]);
    checkValues(callees.get(calleeKey(call))?.steps ?? [], { ...params, ...Object.fromEntries(passed) }, callees);
  }
}

/** What a template can come to: one text for each item of a list, and none if a value is yet to be read. */
function fillings(template: string, params: Params): string[] {
  let choices: Values[] = [{}];
  for (const name of new Set(slotsOf(template).filter((slot) => !slot.startsWith("@")))) {
    const value = params[name];
    const items = value === undefined || isSecret(value) ? [] : [value].flat();
    choices = choices.flatMap((values) => items.map((item) => ({ ...values, [name]: String(item) })));
  }
  return choices.map((values) => fill(template, withRules(values, ruledSlotsIn([template]))));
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
