// What a skill needs from a run. Checked before anything is opened, so that no job stops halfway for want of it.
import { PreactError } from "../errors.js";
import { StepError } from "../replay/failure.js";
import type { Script } from "../replay/script.js";
import { checkRules } from "../rules.js";
import type { Skill } from "../skill.js";
import { allSteps, slotsUsedBy } from "../step.js";
import type { Attempt } from "./attempt.js";
import { calleeKey, callsIn } from "./callees.js";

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
      const items = step.type === "forEach" && step.fromOne && params[step.list];
      if (Array.isArray(items) && items.length > 1 && !run.options.verify) {
        const advice = "Pass a verifier, or learn it with a trial that has several items.";
        throw new PreactError("no_skill", `Skill ${id} was proved for a list of one, and not for more. ${advice}`);
      }
    }
    for (const call of callsIn(steps)) {
      check(callees.get(calleeKey(call)) as Skill, [...known, ...outputs, ...Object.keys(call.params ?? {})]);
    }
  }
  check(skill, Object.keys(params));
  checkRules(skill.steps, params);
}
