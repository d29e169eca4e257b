// A verifier that is data is kept with its skill, and vouches for the replays that bring none.
import { isDeepStrictEqual } from "node:util";
import { isCheck } from "../options.js";
import type { Params } from "../params.js";
import { plainValues } from "../secret.js";
import type { Check, Program, Skill } from "../skill.js";
import { textsIn } from "../step.js";
import { mentionsValue, slotsOf } from "../template.js";
import { bindGoal } from "./binding.js";
import type { Run } from "./run.js";

/** The run's check, if it speaks of the skill's parameters, and not of today's values. */
export function checkToKeep(run: Run, program: Program): Pick<Skill, "verify"> {
  const { verify, params = {} } = run.options;
  if (!isCheck(verify)) return {};
  const values = plainValues(bindGoal(run, program)?.params ?? params);
  const texts = textsIn(verify);
  const slots = texts.flatMap(slotsOf).filter((name) => !name.startsWith("@") && !program.outputs.includes(name));
  const isGeneral =
    slots.every((name) => Object.hasOwn(program.params, name)) &&
    (slots.length > 0 || Object.keys(values).length === 0) &&
    !texts.some((text) => Object.values(values).some((value) => mentionsValue(text, value))) &&
    isDeepStrictEqual(run.vault.maskData(verify), verify);
  if (isGeneral) return { verify };
  run.notes.push("The check was not kept with the skill. To keep it, write the goal's values in it as {slots}.");
  return {};
}

/** A stored check goes by the skill's names for the values, whatever the host calls them. */
export function adoptCheck(run: Run, check: Check, params: Params): void {
  const verifier = run.settings.verifierOf(check, run.home);
  run.options = { ...run.options, verify: (done, context) => verifier.verify({ ...done, params }, context) };
}
