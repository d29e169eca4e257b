import type { Contender } from "../job.js";
import { floor } from "./floor.js";
import { midscene } from "./midscene.js";
import { replay } from "./replay.js";
import { stagehand } from "./stagehand.js";

interface Entry {
  label: string;
  prepare: Contender;
  /** A peer's package on npm. */
  npm?: string;
  /** It sleeps for seconds a task, so it gets no warm-up, and one round when there is a time budget. */
  isSlow?: boolean;
}

const table = {
  replay: { label: "Replay", prepare: replay({ shortcuts: true }) },
  "long-way": { label: "Replay, no shortcuts", prepare: replay({ shortcuts: false }) },
  floor: { label: "The app alone", prepare: floor },
  script: {
    label: "Playwright script",
    prepare:
      async () =>
      async ({ job }) =>
        job.script,
  },
  stagehand: { label: "Stagehand", prepare: stagehand, npm: "@browserbasehq/stagehand" },
  midscene: { label: "Midscene", prepare: midscene, npm: "@midscene/web", isSlow: true },
} satisfies Record<string, Entry>;

export type Name = keyof typeof table;
export const CONTENDERS: Record<Name, Entry> = table;
export const NAMES = Object.keys(table) as Name[];
