import type { Action } from "./action.js";
import type { Write } from "./executor.js";
import type { Values } from "./params.js";
import type { Screen } from "./screen.js";
import type { Program, Step } from "./skill.js";

/** Turns what a doer did into a program. It only proposes: the gate decides what is trusted. */
export interface Compiler {
  compile(recording: Recording): Program | Promise<Program>;
}

/** A stretch of a doer's work: a whole task, or the part of one that replay could not do. It holds no secret. */
export interface Recording {
  /** A template. It has slots only for the parameters that the host gave, and for secrets. */
  goal: string;
  values: Values;
  /** The items of the values that the host gave as lists. */
  lists?: Record<string, string[]>;
  /** Whether to look in the goal's words for further parameters. */
  infer: boolean;
  /** The names of the run's secrets. Where one was typed or shown, the recording has `{name}`. */
  secrets: string[];
  start?: string;
  /** Whether the first moment is also the first of the task. */
  fromStart: boolean;
  moments: Moment[];
  /** The stored steps that replay goes on with, if the last moment is not the last of the task. */
  rest?: Step[];
  /** The name of an output that the doer worked out at the end, and did not read. */
  answered?: string;
  /** The screen as the doer left it. */
  end: Screen;
}

/** One action, and the screens on both sides of it. */
export interface Moment {
  action: Action;
  /** The element of `before` that it was aimed at, or that had focus. */
  ref?: string;
  before: Screen;
  after: Screen;
  /** Absent where the platform cannot see writes. */
  writes?: Write[];
  /** The page spoke through a socket, so it may have changed something without a write. */
  usedSocket?: boolean;
  /** What a read or a tool gave. */
  output?: string;
}
