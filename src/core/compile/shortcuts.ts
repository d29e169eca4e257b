// Proposes quicker ways through a skill's steps. The gate proves each.
import { isUrl } from "../apps.js";
import type { Recording } from "../compiler.js";
import { digest } from "../digest.js";
import { locate, namesRecord } from "../locate/locate.js";
import { TEXT_FIELDS } from "../locate/roles.js";
import type { Values } from "../params.js";
import type { Leap, Shortcut, Step } from "../skill.js";
import { actionOf, isControl, slotsUsedBy, targetOf, withoutHints } from "../step.js";
import { type Leg, leapOver } from "./leap.js";
import { moveOf } from "./moves.js";
import { retrace } from "./retrace.js";
import { Wording } from "./wording.js";

type Idea = Omit<Leap, "digest"> | Omit<Exclude<Shortcut, Leap>, "digest">;

/** The longest first. Some may cover the same steps. `goal` is a template over `values`. */
export function shortcutsIn(steps: Step[], recording: Recording, goal: string, values: Values): Shortcut[] {
  if (!recording.fromStart || !isUrl(recording.end.location)) return [];
  const origins = retrace(steps, recording, values);
  const legs = steps.map((step): Leg | undefined => {
    const moment = origins.get(step);
    return moment && { step, move: moveOf(moment) };
  });
  const wording = new Wording(goal, values, recording.secrets);
  return steps
    .flatMap((_, index) => {
      const end = legs.indexOf(undefined, index);
      const ahead = legs.slice(index, end < 0 ? undefined : end) as Leg[];
      const start = index === 0 ? recording.start : undefined;
      const leaps = mayLeaveAfter(steps[index - 1]) ? leapsFrom(ahead, index, wording, start) : [];
      return [...leaps, ...fieldsFrom(ahead, index, recording.secrets, values)];
    })
    .map((idea) => ({ ...idea, digest: digestOf(idea, steps) }))
    .toSorted((a, b) => b.count - a.count);
}

/** Whether these are still the steps that the shortcut was made for. None stands in for a commit or a record. */
export function suits(shortcut: Shortcut, steps: Step[]): boolean {
  const [next, ...skipped] = steps.slice(shortcut.step - 1, shortcut.step + shortcut.count).toReversed();
  const isWhole = skipped.length === shortcut.count && next !== undefined && !isControl(next);
  const isNeeded = (step: Step): boolean => {
    const target = shortcut.type === "open" && targetOf(step);
    return step.commit === true || (!!target && namesRecord(target));
  };
  return isWhole && !skipped.some(isNeeded) && shortcut.digest === digestOf(shortcut, steps);
}

/** What the step after it goes on to show is no concern of a shortcut's. */
function digestOf({ step, count }: Idea, steps: Step[]): string {
  const end = step - 1 + count;
  return digest([withoutHints(steps.slice(0, end)), actionOf(steps[end] as Step)]);
}

export function overlap(a: Shortcut, b: Shortcut): boolean {
  return a.step < b.step + b.count && b.step < a.step + a.count;
}

/** Loading a page loses whatever the app has not sent to its server. */
function mayLeaveAfter(step: Step | undefined): boolean {
  return !step || step.type === "signIn" || (step.commit === true && step.writes !== undefined);
}

function leapsFrom(legs: Leg[], index: number, wording: Wording, start: string | undefined): Idea[] {
  return legs.flatMap((next, count) => {
    const leap = count > 0 && leapOver(legs.slice(0, count), next, wording, start);
    return leap ? { type: "open", step: index + 1, count, ...leap } : [];
  });
}

/** The fields from here on that were all there before the first was set, and whose setting sends nothing. */
function fieldsFrom(legs: Leg[], index: number, secrets: string[], values: Values): Idea[] {
  const isIndependent = ({ step, move: { element, writes } }: Leg): boolean => {
    const target = targetOf(step);
    const isPlain = step.type === "select" || (step.type === "fill" && TEXT_FIELDS.has(element?.role ?? ""));
    return (
      isPlain &&
      !step.commit &&
      writes.length === 0 &&
      step.after?.[0]?.is === "set" &&
      slotsUsedBy([step]).isDisjointFrom(new Set(secrets)) &&
      target !== undefined &&
      locate((legs[0] as Leg).move.before, target, values)[0]?.ref === element?.ref
    );
  };
  // They are read back as the step after them is aimed, so there must be one.
  const count = legs.findIndex((leg, at) => at === legs.length - 1 || !isIndependent(leg));
  return count > 1 ? [{ type: "fill", step: index + 1, count }] : [];
}
