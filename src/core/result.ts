import type { Usage } from "./doer.js";
import type { ErrorCode } from "./errors.js";
import type { RunUsage } from "./model/usage.js";
import type { Outputs, Params } from "./params.js";
import type { Commit, Status } from "./store.js";

/** A task that fails resolves to one of these too. Only misuse of the API throws. */
export interface RunResult {
  /** "uncertain": a commit was sent and its fate is unknown. */
  status: "succeeded" | "failed" | "uncertain";
  /** Ground truth said yes. */
  verified: boolean;
  /** "doer": no stored step ran. "hybrid": stored steps and a doer or model both acted. */
  mode: "doer" | "replay" | "hybrid";
  modelCalls: number;
  outputs: Outputs;
  /** The one that was replayed, or just learned. */
  skill?: { id: string; version: number; status: string };
  error?: Failure;
  params: Params;
  steps: StepReport[];
  usage: RunUsage;
  /** For a replay that succeeded: what the run that taught the skill used, less what this one did. */
  saved?: Usage;
  notes: string[];
}

export interface Failure {
  code: ErrorCode;
  /** All of the following in words, and what to do next. */
  message: string;
  /** `number` counts from 1. */
  step?: { number: number; intent: string };
  expected?: string;
  /** What was there instead, nearest first. */
  found?: string[];
  /** What the run had sent by then. */
  commits: Commit[];
}

/** How far replay had to climb for a step. */
export type Rung = "shortcut" | "exact" | "cleared" | "similar" | "pixels" | "model" | "doer";

export interface StepReport {
  intent: string;
  rung: Rung;
  commit: boolean;
  ms: number;
}

/** Something that stands between a run and its task. */
export interface Diagnosis {
  /** The step that it came at. */
  intent: string;
  trouble: "loading" | "unresponsive" | "interruption" | "no_effect" | "lost_place" | "off_task";
  /** What shows it, such as a dialog's title. */
  seen: string;
  by: "rule" | "model";
}

/** What recovery does about a diagnosis. */
export interface Remedy extends Pick<Diagnosis, "intent" | "trouble"> {
  /** "stop": the only way on was to agree to something, and the host gave no leave. */
  remedy: "wait" | "dismiss" | "escape" | "retry" | "backtrack" | "reopen" | "stop";
  /** How often it has been tried for this trouble, from 1. */
  count: number;
  button?: string;
}

/** Listeners get no secret. One that throws does not disturb the run, and is mentioned in its notes. */
export interface AgentEvents {
  start: [event: { goal: string; skill?: { id: string; version: number } }];
  step: [event: StepReport];
  /** With `pictures`: the screen after the latest step, with every secret covered. */
  picture: [event: { png: Uint8Array }];
  /** A commit's fate is settled, or has been given up on. */
  commit: [event: Commit];
  /** The app no longer fits the skill. A takeover by the doer may follow. */
  drift: [event: { code: ErrorCode; message: string }];
  /** Each diagnosis is followed by its remedy. */
  diagnosis: [event: Diagnosis];
  recovery: [event: Remedy];
  /** A version was stored, or its status changed. */
  skill: [event: { id: string; version: number; status: Status; reason: string }];
  end: [result: RunResult];
}
