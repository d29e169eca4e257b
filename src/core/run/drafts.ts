// Teaching a goal again before its first lesson has been approved.
import { isDeepStrictEqual } from "node:util";
import { joined } from "../compile/branches.js";
import type { Recording } from "../compiler.js";
import { plainValues } from "../secret.js";
import type { StoredSkill } from "../store.js";
import { Stage } from "./rehearse.js";
import type { Run } from "./run.js";
import type { Proposal } from "./submit.js";

/** The skill with the way of its newest version too, if that is a draft which takes and gives the same. */
export function withDraft(
  run: Run,
  skill: Proposal["skill"],
  versions: readonly StoredSkill[],
  recording: Recording,
): Proposal["skill"] {
  const newest = versions.toSorted((a, b) => a.skill.version - b.skill.version).at(-1);
  if (newest?.standing.status !== "draft") return skill;
  const { params, outputs, steps } = newest.skill;
  if (!isDeepStrictEqual([params, outputs], [skill.params, skill.outputs])) return skill;
  const values = plainValues(new Stage(run, skill, new Map()).bind() ?? {});
  return { ...skill, steps: joined(steps, skill.steps, recording, values) };
}
