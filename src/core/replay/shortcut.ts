// Taking a shortcut. Where one does not arrive, the app is put back where the long way begins.
import { isUrl, resolve } from "../apps.js";
import { replacesStart } from "../compile/leap.js";
import { statesOf } from "../compile/states.js";
import { PreactError } from "../errors.js";
import { type Aim, isObstacle, type Obstacle } from "../locate/aim.js";
import type { Sighting } from "../locate/watch.js";
import { fillRoute, isSameRoute, routeOf } from "../route.js";
import type { Attempt } from "../run/attempt.js";
import type { Condition, Leap, Shortcut, Step } from "../skill.js";
import { fill, slotsOf } from "../template.js";
import { StepError } from "./failure.js";
import { needsLeave, probeForNext } from "./probes.js";
import type { Script } from "./script.js";

/** How the step after a shortcut stands. Nothing if the shortcut did not arrive. */
type Arrival = Aim | Obstacle | undefined;

const DEAD_ENDS: ReadonlySet<string> = new Set(["executor_failed", "origin_blocked", "unsupported"]);

/** Whether the script's first act is to open another address, so that the run's start need not be loaded. */
export function leapsFromStart(attempt: Attempt, { shortcut }: Script): boolean {
  return shortcut?.type === "open" && replacesStart(shortcut) && fits(shortcut, attempt, attempt.run.options.start);
}

/** Moves the script past the shortcut's steps, if it arrives. Gives the aim for the next step, if it found that. */
export async function takeShortcut(attempt: Attempt, script: Script, shortcut: Shortcut): Promise<Aim | undefined> {
  const startedAt = performance.now();
  const skipped = script.steps.slice(script.index, script.index + shortcut.count);
  const next = script.steps[script.index + shortcut.count] as Step;
  script.tried.add(shortcut);
  const arrival = await (shortcut.type === "open"
    ? leap(attempt, shortcut, next)
    : fillTogether(attempt, skipped, next));
  if (!arrival) {
    if (script.shortcuts !== "prove") return undefined;
    throw new StepError("condition_failed", `The shortcut from step ${shortcut.step} did not hold.`, {}, false);
  }
  for (const [index, { intent }] of skipped.entries()) {
    const report = { intent: fill(intent, attempt.values), rung: "shortcut", commit: false } as const;
    attempt.report(report, index === 0 ? startedAt : performance.now());
  }
  script.index += shortcut.count;
  return isObstacle(arrival) ? undefined : arrival;
}

async function leap(attempt: Attempt, shortcut: Leap, next: Step): Promise<Arrival> {
  const { run } = attempt;
  const origin = await originOf(attempt, shortcut);
  if (!fits(shortcut, attempt, origin) || run.journal.has("unknown")) return undefined;

  const arrival = await goTo(attempt, shortcut, origin, next);
  if (arrival) return arrival;
  if (!attempt.isRehearsal)
    run.notes.push(`The shortcut to ${shortcut.address} did not arrive, so the run went the long way.`);
  await run.perform({ type: "open", target: origin });
  return undefined;
}

/** A run that has done nothing yet is at its start, wherever that redirects to and whether or not it was loaded. */
async function originOf({ run, steps, values }: Attempt, leap: Leap): Promise<string> {
  const start = leap.step === 1 && steps.length === 0 ? run.options.start : undefined;
  if (start !== undefined && replacesStart(leap)) return start;
  const { location } = await run.surface.watch({ values, calm: "requests" });
  return start ?? location;
}

/** An address was learned from one place, and says nothing of where the same steps lead from another. */
function fits({ from, address }: Leap, { values }: Attempt, origin = ""): boolean {
  // A browser reads a value that is only dots as a way up the path.
  const hasValues = slotsOf(address).every((name) => /[^.\s]/.test(values[name] ?? ""));
  return hasValues && isUrl(origin) && isSameRoute(routeOf(origin), fillRoute(from, values));
}

async function goTo(attempt: Attempt, leap: Leap, origin: string, next: Step): Promise<Arrival> {
  const { run, values } = attempt;
  const route = fillRoute(leap.address, values);
  const action = { type: "open", target: resolve(route, origin) } as const;
  try {
    run.checkBounds(action);
    await run.perform(action);
    const { aim, location, signs } = await lookFor(attempt, leap.arrival, next);
    const isThere = isUrl(location) && isSameRoute(routeOf(location), route);
    // A page that has been closed or moved may still answer, and then says so.
    return isThere && signs.alerts.every((text) => text === "") ? aim : undefined;
  } catch (error) {
    run.signal.throwIfAborted();
    if (PreactError.is(error) && DEAD_ENDS.has(error.code)) return undefined;
    throw error;
  }
}

/** If a field does not read back, its own step sets it, and the others are skipped as done. */
async function fillTogether(attempt: Attempt, steps: Step[], next: Step): Promise<Arrival> {
  const { run, values } = attempt;
  const conditions = steps.map(statesOf);
  // What is only set, and not read back, is not known to be done.
  if (conditions.some(({ length }) => length === 0)) return undefined;
  await run.surfaces.enter();
  run.checkBounds({ type: "fill", at: { ref: "" }, text: "" });
  const isSet = await run.surface.setFields(steps, values);
  return isSet ? (await lookFor(attempt, conditions.flat(), next)).aim : undefined;
}

/** Aims the next step, on a screen where the conditions hold as well. An overlay in the way is for the ladder. */
async function lookFor({ run, values }: Attempt, conditions: Condition[], step: Step): Promise<Sighting> {
  const next = { ...step, before: [...conditions, ...(step.before ?? [])] };
  const { aim, ...seen } = await run.surface.watch({ values, ...probeForNext(next, needsLeave(run, step)) });
  run.checkBounds();
  return aim && isObstacle(aim) && aim.obstacle !== "blocked" ? seen : { ...seen, aim };
}
