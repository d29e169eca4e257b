// From a goal to a skill and its values. A near miss is a miss.
import type { Params } from "../params.js";
import type { Phrasing, Skill } from "../skill.js";
import type { Catalogue, StoredSkill } from "../store.js";
import { asType, bind, patternFor } from "./bind.js";
import { type Sentence, sentenceOf } from "./tokens.js";
import { explainStanding, trusted, usableVersions } from "./versions.js";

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
}

export interface Recollection {
  match?: Match;
  /** Why a skill that came close was not used. */
  notes: string[];
}

/** One way of asking for something, with every stored version that answers to it. */
interface Wording {
  fixedWords: number;
  versions: { stored: StoredSkill; phrasing: Phrasing }[];
}

const indexes = new WeakMap<Catalogue, Map<string, Wording[]>>();

export function recall(catalogue: Catalogue, { goal, params, app, hasVerifier }: Request): Recollection {
  const sentence = sentenceOf(goal, params);
  const notes: string[] = [];
  const fits = (indexOf(catalogue).get(app) ?? []).flatMap((wording) => {
    const versions = wording.versions.map(({ stored }) => stored);
    const [best, ...rest] = usableVersions(versions, hasVerifier);
    const stored = best ?? trusted(versions.reduce((a, b) => (b.skill.version > a.skill.version ? b : a)));
    const phrasing = wording.versions.find((each) => each.stored.skill === stored.skill)?.phrasing;
    const binding = phrasing && bindSkill(stored.skill, phrasing, sentence, params);
    const alternatives = rest.filter(({ skill }) => skill.id === stored.skill.id);
    return phrasing && binding
      ? [{ stored, alternatives, binding, phrasing: phrasing.text, isUsable: best !== undefined, ...wording }]
      : [];
  });

  // The wording with the most fixed words decides: a broader one would take the rest of them for a value.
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
    const rival = fits.find((other) => other !== fit && other.fixedWords >= fit.fixedWords);
    if (!rival || binding.inferred.length === 0)
      return { match: { stored, alternatives, phrasing, ...binding }, notes: [] };
    return { notes: [...notes, `The goal fits both skill ${stored.skill.id} and skill ${rival.stored.skill.id}.`] };
  }
  return { notes };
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

/** Equal for phrasings that differ only in case, spacing or the names of their slots. */
export function wordingOf(phrasing: Phrasing): string {
  const pattern = patternFor(phrasing);
  return JSON.stringify(pattern.map(({ word, slot }) => word ?? pattern.findIndex((other) => other.slot === slot)));
}

function indexOf(catalogue: Catalogue): Map<string, Wording[]> {
  let index = indexes.get(catalogue);
  if (index) return index;
  const byApp = new Map<string, Map<string, Wording>>();
  for (const stored of catalogue.skills) {
    const wordings = byApp.get(stored.skill.app) ?? new Map<string, Wording>();
    byApp.set(stored.skill.app, wordings);
    for (const phrasing of stored.skill.phrasings) {
      const key = wordingOf(phrasing);
      const fixedWords = patternFor(phrasing).filter(({ word }) => word !== undefined).length;
      const wording = wordings.get(key) ?? { fixedWords, versions: [] };
      wording.versions.push({ stored, phrasing });
      wordings.set(key, wording);
    }
  }
  const narrowestFirst = (a: Wording, b: Wording): number => b.fixedWords - a.fixedWords;
  index = new Map([...byApp].map(([app, wordings]) => [app, [...wordings.values()].sort(narrowestFirst)]));
  indexes.set(catalogue, index);
  return index;
}
