// A skill in words, for a person at a terminal or for a model.
import { PreactError } from "../../core/errors.js";
import { bodiesOf } from "../../core/step.js";
import type { SkillEntry, SkillLibrary, Step } from "../../index.js";

export async function requireSkill(skills: SkillLibrary, id: string, version?: number): Promise<SkillEntry> {
  const skill = await skills.get(id, version);
  if (skill) return skill;
  const which = version === undefined ? id : `${id} v${version}`;
  throw new PreactError("unknown_skill", `There is no skill ${which}. List the skills, and check the store and scope.`);
}

export function describeSkill(skill: SkillEntry): string {
  const { id, version, status, reason, app, phrasings, params, outputs, steps, verify } = skill;
  const parameters = Object.entries(params).map(([name, { type }]) => `${name} (${type})`);
  const lines = [
    `${id} v${version} is ${status}: ${reason}`,
    `App: ${app}`,
    ...phrasings.map(({ text }) => `Goal: ${text}`),
    parameters.length > 0 && `Parameters: ${parameters.join(", ")}`,
    outputs.length > 0 && `Outputs: ${outputs.join(", ")}`,
    verify && `Check: ${JSON.stringify(verify)}`,
    "Steps:",
    ...outline(steps, "  "),
  ];
  return lines.filter(Boolean).join("\n");
}

function outline(steps: Step[], indent: string): string[] {
  return steps.flatMap((step, index) => {
    const line = `${indent}${index + 1}. ${step.intent.replace(/\s+/g, " ")}${step.commit ? " [commit]" : ""}`;
    return [line, ...bodiesOf(step).flatMap((each) => outline(each, `${indent}   `))];
  });
}
