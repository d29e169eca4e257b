// What a look at the screen waits for.
import { baselineFor } from "../locate/conditions.js";
import { namesRecord } from "../locate/locate.js";
import { type Probe, sceneOf } from "../locate/watch.js";
import type { Run } from "../run/run.js";
import type { Screen } from "../screen.js";
import type { Step } from "../skill.js";
import { targetOf } from "../step.js";

/** What to wait for before a step. A record or a commit must not be served from a screen that typing is about to change. */
export function probeForNext(step: Step | undefined, asksFirst: boolean): Pick<Probe, "next" | "calm" | "handsOff"> {
  const target = step && targetOf(step);
  const isDelicate = step?.commit || (target && (target.record || namesRecord(target)));
  return { next: step, calm: step?.type === "read" ? "all" : isDelicate ? "typing" : "requests", handsOff: asksFirst };
}

/** Whether the host is to be asked before the step is sent. */
export function needsLeave({ options }: Run, step: Step | undefined): boolean {
  return step?.commit === true && options.beforeCommit !== undefined;
}

/** For an action whose effect may be anything. */
export function anyChangeFrom(screen: Screen): Probe["last"] {
  const conditions = [{ is: "changed" as const }];
  return { conditions, baseline: baselineFor(conditions, sceneOf(screen, {})) };
}
