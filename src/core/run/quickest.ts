// Quicker forms of a skill are tried first, and each is kept only if a rehearsal proves it.
import { withShortcutKeys } from "../compile/shortcut-keys.js";
import { overlap, shortcutsIn, suits } from "../compile/shortcuts.js";
import type { Recording } from "../compiler.js";
import type { Ruling } from "../gate.js";
import { plainValues } from "../secret.js";
import type { Shortcut } from "../skill.js";
import { bindGoal } from "./binding.js";
import type { Proposal } from "./proposals.js";
import type { Run } from "./run.js";

type Form = Proposal["skill"];

/** What the gate made of one form of a skill. */
export interface Judgement extends Ruling {
  skill: Form;
  /** It is active, and passed a rehearsal. */
  isProved?: boolean;
  /** The gate could not finish, so nothing more may be tried. */
  isCutShort?: boolean;
}

type Judge = (skill: Form) => Promise<Judgement>;

/** Each costs the run a reset and a replay. */
const MAX_FAILED_SHORTCUTS = 3;

export async function quickestForm(run: Run, { skill, lessons }: Proposal, judge: Judge): Promise<Judgement> {
  const recordings = lessons.map(({ recording }) => recording);
  const steps = withShortcutKeys(skill.steps, recordings);
  if (steps) {
    const withKeys = await withShortcuts(run, { ...skill, steps }, recordings, judge);
    if (withKeys.isProved) return withKeys;
    if (withKeys.isCutShort) return { ...withKeys, skill };
  }
  return withShortcuts(run, skill, recordings, judge);
}

/** Each shortcut is rehearsed, and last the long way, which is their fallback. */
async function withShortcuts(run: Run, form: Form, recordings: Recording[], judge: Judge): Promise<Judgement> {
  const { shortcuts: _, ...skill } = form;
  const shortcuts: Shortcut[] = [];
  let failures = 0;
  for (const shortcut of shortcutsToTry(run, form, recordings)) {
    if (shortcuts.some((other) => overlap(shortcut, other))) continue;
    const judgement = await judge({ ...skill, shortcuts: [...shortcuts, shortcut] });
    if (judgement.isCutShort) return { ...judgement, skill };
    if (judgement.isProved) shortcuts.push(shortcut);
    else if (++failures >= MAX_FAILED_SHORTCUTS) break;
  }
  const judgement = await judge(skill);
  shortcuts.sort((a, b) => a.step - b.step);
  return judgement.isProved && shortcuts.length > 0 ? { ...judgement, skill: { ...skill, shortcuts } } : judgement;
}

/** Those that it inherits come before the new ones. */
function shortcutsToTry(run: Run, skill: Form, recordings: Recording[]): Shortcut[] {
  if (!run.settings.shortcuts) return [];
  const { steps, phrasings, shortcuts: inherited = [] } = skill;
  const values = plainValues(bindGoal(run, skill)?.params ?? {});
  const goal = phrasings[0]?.text ?? run.goal;
  const learned = recordings.flatMap((recording) => shortcutsIn(steps, recording, goal, values));
  return [...inherited, ...learned].filter(
    (shortcut) => suits(shortcut, steps) && (shortcut.type !== "fill" || run.surface.executor.setFields),
  );
}
