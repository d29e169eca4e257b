// What a contender is asked to do, and what it is.
import type { Locator, Page } from "playwright-core";
import type { RunOptions } from "preact-sdk";

export type Verdict = "right" | "loud" | "silently wrong";

/** A peer's program is a list of these. Only its stand-in for a model and its waits know the locators. */
export type Step =
  | { does: "click" | "doubleClick" | "hover" | "wait"; at: Locator }
  | { does: "fill" | "select"; at: Locator; text: string }
  | { does: "key"; text: string };

/** One task with one set of values, in the form that each contender needs. */
export interface Job extends Required<Pick<RunOptions, "start" | "params" | "doer">> {
  goal: string;
  script(): Promise<void>;
  /** Throws if the task has a gesture that the peers lack. */
  steps(): Step[] | Promise<Step[]>;
  /** Whether its targets slide into place, so that a peer must wait for them to stop. */
  isAnimated?: boolean;
  reset(): Promise<void>;
  /** Whether the app's data is what the job should leave, since the last reset. */
  verify(): boolean | Promise<boolean>;
  hasDoneHarm?(): boolean;
}

export interface Case {
  name: string;
  /** What is timed. */
  job: Job;
  /** What our skill is learned from. */
  lesson: Job;
  /** What a peer's cache is filled from. It has the values of `job`, since a cache holds one record's place. */
  rehearsal: Job;
}

export interface Place {
  page: Page;
  /** An empty folder. */
  scratch: string;
  stack: AsyncDisposableStack;
}

export interface Suite {
  name: string;
  /** Its part of the time budget. */
  weight: number;
  /** The cases of a default run. */
  usual: RegExp;
  open(place: Place): Promise<Case[]>;
}

/** Gets ready for a case, and gives what does its job. That throws to say that it failed. */
export type Learner = (each: Case) => Promise<() => Promise<unknown>>;

/** `cdpUrl` is the page's browser, and `folder` is where a peer's package is installed. */
export type Contender = (place: Place & { cdpUrl: string; folder: string }) => Promise<Learner>;
