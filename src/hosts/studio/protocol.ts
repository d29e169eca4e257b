// What the server tells the page.
import type { RunResult, SkillEntry, StepReport, Tally } from "../../index.js";

export type SkillSummary = Pick<SkillEntry, "id" | "version" | "status" | "app"> & { goal: string };

export interface SkillDetail {
  /** The version that is replayed, or else the newest. */
  current: number;
  /** Oldest first. */
  versions: SkillEntry[];
  stats: Tally[];
}

/** A goal that was typed or spoken, and what has come of it so far. */
export interface RunView {
  id: number;
  goal: string;
  skill?: { id: string; version: number };
  steps: (StepReport & { hasPicture?: boolean })[];
  /** The commit that is waiting for a yes or a no. */
  question?: { id: number; intent: string };
  outcome?: Outcome;
}

export interface Outcome extends Pick<RunResult, "status"> {
  /** In words, to be shown and spoken. */
  summary: string;
  notes: string[];
  modelCalls: number;
  /** Against the run that taught the skill. */
  saved?: { modelCalls: number; tokens: number; ms?: number };
}

export interface Session {
  /** Where runs start unless the person says otherwise. */
  start?: string;
  runs: RunView[];
  /** Changes whenever the agent changes a skill. */
  libraryStamp: number;
}
