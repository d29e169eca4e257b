// What a run has to put to the gate: a new skill, or a healed version.
import { isDeepStrictEqual } from "node:util";
import { isUrl } from "../apps.js";
import { joined } from "../compile/branches.js";
import { suits } from "../compile/shortcuts.js";
import type { Recording } from "../compiler.js";
import type { Candidate } from "../gate.js";
import type { Library } from "../library.js";
import { polish } from "../model/polish.js";
import { usageLess } from "../model/usage.js";
import { widen } from "../recall/widen.js";
import type { Script } from "../replay/script.js";
import { plainValues } from "../secret.js";
import { FORMAT, type Phrasing, type Program, type Skill } from "../skill.js";
import { outputsOf, slotsUsedBy } from "../step.js";
import type { StoredSkill } from "../store.js";
import { essence } from "../template.js";
import { bindGoal } from "./binding.js";
import type { Run } from "./run.js";
import { checkToKeep } from "./stored-check.js";

export type Proposal = Pick<Candidate, "skill" | "lessons">;

/** A whole task, as the doer did it. */
interface Demonstration {
  app: string;
  recording: Recording;
  ms: number;
  isVerified: boolean;
}

export async function newSkillOf(run: Run, library: Library, demonstration: Demonstration): Promise<Proposal> {
  const { app, recording, ms, isVerified } = demonstration;
  const compiled = await run.compile(recording);
  const book = await library.phrasebook();
  const widened = widen(compiled, book, app, recording);
  const isTaken = (phrasing: Phrasing): boolean => book.wording(app, phrasing) !== undefined;
  // A wider program was made from two runs, and cannot be compiled again from this one.
  const { program, name } =
    widened === compiled ? await polish(run, compiled, recording, isTaken) : { program: widened };
  const id = await library.idFor(app, program, name);
  const skill: Proposal["skill"] = {
    format: FORMAT,
    id,
    app,
    ...startToKeep(run),
    ...program,
    ...checkToKeep(run, program),
    cost: { ...usageLess(run.usage), ms },
  };
  // One draft may join another, since a person reviews both. A proof would cover only the new way.
  const whole = isVerified ? skill : withDraft(run, skill, book.versions(id), recording);
  return { skill: whole, lessons: [{ steps: program.steps, recording }] };
}

/** The next version of a skill, from a script that replay had to change. */
export function healOf({ stored, program: steps, lessons }: Script, secrets: string[]): Proposal {
  const { version, shortcuts: inherited = [], ...parent } = stored.skill;
  const shortcuts = inherited.filter((each) => suits(each, steps));
  const outputs = outputsOf(steps);
  const used = [...slotsUsedBy(steps)]
    .filter((name) => !outputs.includes(name))
    .map((name) => [name, { type: secrets.includes(name) ? "secret" : "text" }]);
  const params: Program["params"] = { ...Object.fromEntries(used), ...parent.params };
  return {
    skill: { ...parent, parent: version, params, outputs, steps, ...(shortcuts.length > 0 && { shortcuts }) },
    lessons,
  };
}

/** The skill with the way of its newest version too, if that is a draft which takes and gives the same. */
function withDraft(
  run: Run,
  skill: Proposal["skill"],
  versions: readonly StoredSkill[],
  recording: Recording,
): Proposal["skill"] {
  const newest = versions.toSorted((a, b) => a.skill.version - b.skill.version).at(-1);
  if (newest?.standing.status !== "draft") return skill;
  const { params, outputs, steps } = newest.skill;
  if (!isDeepStrictEqual([params, outputs], [skill.params, skill.outputs])) return skill;
  const values = plainValues(bindGoal(run, skill)?.params ?? {});
  return { ...skill, steps: joined(steps, skill.steps, recording, values) };
}

/**
 * Where the skill was taught, for hosts whose callers name a skill and no page. A query or a fragment's parameters may
 * hold a token, and a path with one of today's values leads to today's record, so those are not kept.
 */
function startToKeep({ options: { start = "", params = {} }, vault }: Run): Pick<Skill, "start"> {
  if (!isUrl(start)) return {};
  const { pathname, hash } = new URL(start);
  const path = pathname + (hash.includes("=") ? "" : hash);
  const values = Object.values(plainValues(params)).map((value) => essence(encodeURIComponent(value)));
  const isPersonal = vault.mask(path) !== path || values.some((value) => value && essence(path).includes(value));
  return /^\/./.test(path) && !isPersonal ? { start: path } : {};
}
