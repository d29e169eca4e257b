// Recall as a run needs it: a known phrasing, or else a model's choice among the nearest skills.
import { messageOf } from "../errors.js";
import type { Library } from "../library.js";
import type { Run } from "../run/run.js";
import type { StoredSkill } from "../store.js";
import { until } from "../time.js";
import { chooseSkill } from "./paraphrase.js";
import { propose } from "./propose.js";
import { type Match, recall } from "./recall.js";

/** Why `agent.recall` found nothing. */
export interface Miss {
  reasons: string[];
  /** Up to twenty skills that may be replayed, the most similar first. Five or fewer phrasings are not ranked. */
  nearest: { id: string; version: number; phrasing: string }[];
}

export interface Search {
  app: string;
  hasVerifier: boolean;
  onMiss?: (miss: Miss) => void;
}

/** What it has to say goes into the run's notes. */
export async function findSkill(
  run: Run,
  library: Library,
  { app, hasVerifier, onMiss }: Search,
): Promise<Match | undefined> {
  const book = await until(run.signal, library.phrasebook());
  const known = recall(book, { goal: run.goal, params: run.options.params ?? {}, app, hasVerifier });
  run.notes.push(...known.notes, ...book.problems.map(({ code, message }) => `${code}: ${message}`));
  if (known.match) return known.match;

  const chapter = book.chapter(app);
  const mayAsk = run.adviser.has("recall") && !known.isWithheld;
  let proposed: StoredSkill[] = [];
  try {
    if (chapter && (mayAsk || onMiss)) proposed = await propose(run, app, chapter, hasVerifier);
  } catch (error) {
    run.signal.throwIfAborted();
    run.notes.push(`store_failed: Similar skills could not be looked up. ${messageOf(error)}`);
  }
  if (mayAsk && proposed.length > 0) {
    const { match, notes } = await chooseSkill(run, proposed);
    run.notes.push(...notes);
    if (match) return match;
  }
  const unknown = chapter ? `No skill for ${app} is worded like this goal.` : `There are no skills for ${app}.`;
  onMiss?.({
    reasons: run.vault.maskData(known.notes.length > 0 ? [...run.notes] : [unknown, ...run.notes]),
    nearest: proposed.map(({ skill: { id, version, phrasings } }) => ({
      id,
      version,
      phrasing: phrasings[0]?.text ?? "",
    })),
  });
  return undefined;
}
