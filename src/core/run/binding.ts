import type { Params } from "../params.js";
import { bindSkill } from "../recall/recall.js";
import { sentenceOf } from "../recall/tokens.js";
import type { Program } from "../skill.js";
import type { Run } from "./run.js";

/** The run's values by a program's names for them, with a trial's laid over the host's. Nothing if they do not fit. */
export function bindGoal(
  { goal, options, vault }: Run,
  program: Pick<Program, "phrasings" | "params">,
  trial: Params = {},
): { params: Params; inferred: string[] } | undefined {
  const given = { ...vault.secrets, ...options.params, ...trial };
  const sentence = sentenceOf(vault.mask(goal), given);
  for (const phrasing of program.phrasings) {
    const binding = bindSkill(program, phrasing, sentence, given);
    if (binding && binding.problem === undefined) return binding;
  }
  return undefined;
}
