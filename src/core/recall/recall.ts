// From a goal to a skill and its values. A near miss is a miss.
import type { Params } from "../params.js";
import type { Phrasing, Skill } from "../skill.js";
import type { StoredSkill } from "../store.js";
import { asType, bind } from "./bind.js";
import type { Phrasebook } from "./phrasebook.js";
import { type Sentence, sentenceOf } from "./tokens.js";
import { explainStanding, trusted, versionsForRun } from "./versions.js";

export interface Request {
  goal: string;
  params: Params;
  app: string;
  hasVerifier: boolean;
}

export interface Match {
  stored: StoredSkill;
  /** Other versions that may serve if this one drifts. */
  alternatives: StoredSkill[];
  /** The goal as a template over `params`. */
  phrasing: string;
  /** By the skill's own names. */
  params: Params;
  /** The parameters that were read from the goal's words. */
  inferred: string[];
  /** Present if a model chose the skill. It has a phrasing if the goal shows for certain where its values go. */
  paraphrase?: { phrasing?: Phrasing };
}

export interface Recollection {
  match?: Match;
  /** Why a skill that came close was not used. */
  notes: string[];
  /** The goal is a known one, whose skill may not be replayed. */
  isWithheld?: boolean;
}

export function recall(book: Phrasebook, { goal, params, app, hasVerifier }: Request): Recollection {
  const sentence = sentenceOf(goal, params);
  const notes: string[] = [];
  const fits = book.candidates(app, sentence.tokens).flatMap((wording) => {
    const versions = wording.versions.map(({ stored }) => stored);
    const [best, ...rest] = versionsForRun(versions, hasVerifier);
    const stored = best ?? trusted(versions.reduce((a, b) => (b.skill.version > a.skill.version ? b : a)));
    const phrasing = wording.versions.find((each) => each.stored.skill === stored.skill)?.phrasing;
    const binding = phrasing && bindSkill(stored.skill, phrasing, sentence, params);
    const alternatives = rest.filter(({ skill }) => skill.id === stored.skill.id);
    return phrasing && binding
      ? [{ stored, alternatives, binding, phrasing: phrasing.text, isUsable: best !== undefined, ...wording }]
      : [];
  });

  // The wording with the most fixed words decides: a broader one would take the rest of them for a value.
  // The very sentence that a skill was learned from comes before even that.
  const isLesson = ({ binding, isUsable }: (typeof fits)[number]): number =>
    Number(isUsable && binding.problem === undefined && binding.isLesson);
  fits.sort((a, b) => isLesson(b) - isLesson(a) || b.fixedWords - a.fixedWords);
  for (const fit of fits) {
    const { stored, alternatives, binding, phrasing } = fit;
    if (binding.problem !== undefined) {
      const advice = "Put the values in quotes, or pass them as params.";
      return {
        notes: [...notes, `The goal is worded like skill ${stored.skill.id}, but ${binding.problem}. ${advice}`],
      };
    }
    if (!fit.isUsable) {
      notes.push(explainStanding(stored));
      continue;
    }
    const { params, inferred } = binding;
    const isRival = (other: typeof fit): boolean =>
      other !== fit && other.fixedWords >= fit.fixedWords && isLesson(other) >= isLesson(fit);
    const rival = fits.find(isRival);
    if (!rival || inferred.length === 0)
      return { match: { stored, alternatives, phrasing, params, inferred }, notes: [] };
    const both = `The goal fits both skill ${stored.skill.id} and skill ${rival.stored.skill.id}.`;
    return { notes: [...notes, both], isWithheld: notes.length > 0 };
  }
  return { notes, isWithheld: notes.length > 0 };
}

/** Binds the slots of the phrasing, and takes the skill's other parameters from the host's by name. */
export function bindSkill(
  skill: Pick<Skill, "params">,
  phrasing: Phrasing,
  sentence: Sentence,
  given: Params,
): ReturnType<typeof bind> {
  const binding = bind(phrasing, skill.params, sentence, given);
  if (!binding || binding.problem !== undefined) return binding;
  const others = Object.entries(given)
    .filter(([name]) => Object.hasOwn(skill.params, name))
    .map(([name, value]) => [name, asType(value, skill.params[name])]);
  return { ...binding, params: { ...Object.fromEntries(others), ...binding.params } };
}
