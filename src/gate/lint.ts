// Faults that show in a skill without running it.
import { retrace } from "../core/compile/retrace.js";
import type { Candidate } from "../core/gate.js";
import type { Values } from "../core/params.js";
import type { Program } from "../core/skill.js";
import { allSteps, outputsOf, slotsUsedBy, targetOf } from "../core/step.js";
import { slotsOf } from "../core/template.js";

export function lint({ phrasings, params, steps }: Program): string[] {
  const faults: string[] = [];
  const known = new Set(Object.keys(params));
  for (const [index, step] of steps.entries()) {
    if (step.type !== "read" && step.type !== "tool") for (const name of outputsOf([step])) known.add(name);
    const unknown = [...slotsUsedBy([step])].filter((name) => !known.has(name));
    faults.push(...unknown.map((name) => `step ${index + 1} uses {${name}}, which is no parameter or earlier output`));
    for (const name of outputsOf([step])) known.add(name);
  }
  const used = slotsUsedBy(steps);
  const idle = phrasings
    .flatMap(({ text }) => slotsOf(text))
    .filter((name) => !used.has(name) && params[name]?.type !== "secret");
  return [...faults, ...idle.map((name) => `no step uses {${name}}, so its value would be ignored`)];
}

/** Replays steps against the screens that they were compiled from: each must pick the element that the doer used. */
export function lintLesson({ steps, recording }: Candidate["lessons"][number], given: Values): string[] {
  const origins = retrace(steps, recording, given);
  const lost = allSteps(steps).find((step) => targetOf(step) && !origins.has(step));
  return lost ? [`on the recorded screens, this step does not pick what the doer used: ${lost.intent}`] : [];
}
