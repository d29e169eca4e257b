// The skills whose phrasings are nearest to a goal. Nearness only proposes: it never decides what is replayed.
import { digest } from "../digest.js";
import type { Run } from "../run/run.js";
import { plainValues } from "../secret.js";
import type { StoredSkill, VectorIndex } from "../store.js";
import { fill, parseTemplate } from "../template.js";
import { until } from "../time.js";
import type { Chapter, Wording } from "./phrasebook.js";
import { Scan } from "./scan.js";
import { versionsForRun } from "./versions.js";

/** Generous, since a model reads them all in one call, and a skill that is left out costs a whole run of the doer. */
const PROPOSALS = 20;
/** So few wordings are not worth embedding. */
const FEW = 5;
/** Within what every vendor takes in one request. */
const BATCH = 96;
/** Quotations, and any word after the first that begins as a name or a figure does. */
const LIKELY_VALUES = /\s(?:"[^"]*"|(?!I\b)[\p{Lu}\d$#]\S*)/gu;

/** A chapter's vectors by one embedder. */
interface Space {
  index: VectorIndex;
  indexed: Set<string>;
  wordings: Map<string, Wording>;
  /** How many of the chapter's wordings are in the index. */
  done: number;
}

const spaces = new WeakMap<Chapter, Map<string, Space>>();

/** The skills that may be replayed, nearest first. */
export async function propose(run: Run, app: string, chapter: Chapter, hasVerifier: boolean): Promise<StoredSkill[]> {
  const skillsOf = (wordings: Wording[]): StoredSkill[] => {
    const byId = new Map<string, StoredSkill>();
    for (const { versions } of wordings) {
      const [best] = versionsForRun(
        versions.map(({ stored }) => stored),
        hasVerifier,
      );
      if (best) byId.getOrInsert(best.skill.id, best);
    }
    return [...byId.values()].slice(0, PROPOSALS);
  };
  if (chapter.wordings.length <= FEW) return skillsOf(chapter.wordings);

  const query = await queryOf(run);
  if (!query) return [];
  const space = await spaceOf(run, chapter, digest([run.settings.embedder.name, query.length, app]));
  if (!(await catchUp(run, chapter, space))) return [];
  // Several wordings may be one skill's, or belong to skills that are gone or out of service.
  for (let count = PROPOSALS * 2; ; count *= 4) {
    const keys = await until(run.signal, space.index.nearest(query, count));
    const skills = skillsOf(keys.flatMap((key) => space.wordings.get(key) ?? []));
    if (skills.length === PROPOSALS || keys.length < count) return skills;
  }
}

/** Phrasings hold no values, and a goal's pull it towards their subject. So it also counts once without them. */
async function queryOf(run: Run): Promise<number[] | undefined> {
  // Masked first, since a secret that has been cut up would no longer be recognised.
  const goal = run.vault.mask(fill(run.goal, plainValues(run.options.params ?? {})));
  const [whole, bare] = (await embed(run, [...new Set([goal, goal.replace(LIKELY_VALUES, "").trim() || goal])])) ?? [];
  return whole && unitVector(whole.map((each, at) => each + (bare?.[at] ?? 0)));
}

async function spaceOf({ settings: { store, scope }, signal }: Run, chapter: Chapter, name: string): Promise<Space> {
  const byName = spaces.getOrInsertComputed(chapter, () => new Map<string, Space>());
  const known = byName.get(name);
  if (known) return known;
  const index = store.vectors?.(scope, name) ?? new Scan();
  const indexed = new Set(await until(signal, index.keys()));
  return byName.getOrInsertComputed(name, () => ({ index, indexed, wordings: new Map(), done: 0 }));
}

/** Embeds the wordings that the index lacks, and says whether that worked. */
async function catchUp(run: Run, { wordings }: Chapter, space: Space): Promise<boolean> {
  while (space.done < wordings.length) {
    const end = Math.min(wordings.length, space.done + BATCH);
    const batch = wordings.slice(space.done, end).map((wording) => ({ wording, key: digest(wording.text) }));
    const missing = batch.filter(({ key }) => !space.indexed.has(key));
    if (missing.length > 0) {
      const vectors = await embed(
        run,
        missing.map(({ wording }) => asSentence(wording.text)),
      );
      if (!vectors) return false;
      await until(run.signal, space.index.add(missing.map(({ key }, at) => ({ key, vector: vectors[at] ?? [] }))));
    }
    for (const { key, wording } of batch) space.wordings.set(key, wording);
    space.done = Math.max(space.done, end);
  }
  return true;
}

async function embed({ adviser }: Run, texts: string[]): Promise<number[][] | undefined> {
  return (await adviser.embed(texts))?.map(unitVector);
}

export function unitVector(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((each) => each / length);
}

/** A slot's name stands in for its value. */
function asSentence(phrasing: string): string {
  return parseTemplate(phrasing)
    .map((part) => ("text" in part ? part.text : part.slot.replaceAll("_", " ")))
    .join("");
}
