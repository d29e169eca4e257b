// Putting a new skill, or a healed version, to the gate, and storing it as the gate rules.
import { withShortcutKeys } from "../compile/shortcut-keys.js";
import { overlap, shortcutsIn, suits } from "../compile/shortcuts.js";
import { messageOf, PreactError } from "../errors.js";
import type { Candidate, Ruling } from "../gate.js";
import type { Library } from "../library.js";
import { explainStanding } from "../recall/versions.js";
import type { Script } from "../replay/script.js";
import { plainValues } from "../secret.js";
import { type Program, parseSkill, type Shortcut } from "../skill.js";
import { outputsOf, slotsUsedBy } from "../step.js";
import type { StoredSkill } from "../store.js";
import { calleesOf } from "./callees.js";
import { Stage } from "./rehearse.js";
import type { Run } from "./run.js";

export type Proposal = Pick<Candidate, "skill" | "lessons">;

/** How far a submission got. */
export interface Submission {
  /** Knows whether the gate left the run's work done. */
  stage?: Stage;
  /** What kept the gate from finishing. */
  failure?: unknown;
  stored?: StoredSkill;
}

type Verdict = Ruling & Pick<Proposal, "skill"> & { isRehearsed: boolean };

/** Each costs the run a reset and a replay. */
const MAX_FAILED_SHORTCUTS = 3;
const MISFIT: Ruling = { status: "rejected", reason: "its phrasing does not fit the goal that it was learned from" };

/** It never throws: what goes wrong is in the run's notes, or in `failure`. */
export async function submit(
  run: Run,
  library: Library,
  evidence: Candidate["evidence"],
  propose: () => Promise<Proposal>,
): Promise<Submission> {
  const { reset, verify, trials = [] } = run.options;
  const submission: Submission = {};

  async function judge(proposal: Proposal, stage: Stage): Promise<Ruling> {
    const params = stage.bind();
    if (!params) return MISFIT;
    const rehearse = reset && verify && stage.rehearse.bind(stage);
    const candidate = { ...proposal, values: plainValues(params), evidence, trials, rehearse };
    try {
      return await run.host.ask("The gate", () => run.settings.gate.judge(candidate));
    } catch (error) {
      submission.failure = error;
      // On probation one ordinary use would promote it, whatever else the gate had yet to ask of it.
      return { status: "draft", reason: `the gate could not finish: ${messageOf(error)}` };
    }
  }

  /** A quicker form of the skill is tried first, and is kept only if a rehearsal proves it. */
  async function choose(proposal: Proposal): Promise<Verdict> {
    const callees = calleesOf(await library.catalogue(), proposal.skill);
    const tryOut = async (skill: Proposal["skill"]): Promise<Verdict> => {
      const earlier = submission.stage;
      const stage = new Stage(run, skill, callees, earlier);
      submission.stage = stage;
      const ruling = await judge({ ...proposal, skill }, stage);
      return { ...ruling, skill, isRehearsed: ruling.status === "active" && stage.outputs !== earlier?.outputs };
    };
    if (!reset || evidence !== "verified") return tryOut(proposal.skill);

    const recordings = proposal.lessons.map(({ recording }) => recording);
    /** Each shortcut is rehearsed, and last the long way, which is their fallback. */
    async function tryWithShortcuts({ shortcuts: inherited = [], ...skill }: Proposal["skill"]): Promise<Verdict> {
      const values = plainValues(new Stage(run, skill, callees).bind() ?? {});
      const goal = skill.phrasings[0]?.text ?? run.goal;
      const learned = recordings.flatMap((recording) => shortcutsIn(skill.steps, recording, goal, values));
      const shortcuts: Shortcut[] = [];
      let failures = 0;
      for (const shortcut of run.settings.shortcuts ? [...inherited, ...learned] : []) {
        if (shortcut.type === "fill" && !run.surface.executor.setFields) continue;
        if (!suits(shortcut, skill.steps) || shortcuts.some((other) => overlap(shortcut, other))) continue;
        const verdict = await tryOut({ ...skill, shortcuts: [...shortcuts, shortcut] });
        if (submission.failure) return { ...verdict, skill };
        if (verdict.isRehearsed) shortcuts.push(shortcut);
        else if (++failures >= MAX_FAILED_SHORTCUTS) break;
      }
      const verdict = await tryOut(skill);
      shortcuts.sort((a, b) => a.step - b.step);
      return verdict.isRehearsed && shortcuts.length > 0 ? { ...verdict, skill: { ...skill, shortcuts } } : verdict;
    }

    const steps = withShortcutKeys(proposal.skill.steps, recordings);
    if (steps) {
      const quicker = await tryWithShortcuts({ ...proposal.skill, steps });
      if (quicker.isRehearsed) return quicker;
      if (submission.failure) return { ...quicker, skill: proposal.skill };
    }
    return tryWithShortcuts(proposal.skill);
  }

  await keeping(run, async () => {
    const proposal = await propose();
    parseSkill({ ...proposal.skill, version: 1 }, "The compiler's program");
    const { skill, status, reason } = await choose(proposal);
    submission.stored = await library.admit(skill, { status, reason: run.vault.mask(reason) });
    if (submission.stored.standing.status !== "active") run.notes.push(explainStanding(submission.stored));
  });
  return submission;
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

/** Failing to keep a skill does not undo a task that is done, so it is only noted. */
export async function keeping(run: Run, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const code = PreactError.is(error) ? error.code : "internal";
    run.notes.push(`${code}: The skill was not updated. ${messageOf(error)}`);
  }
}
