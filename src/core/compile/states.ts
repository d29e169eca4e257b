import type { Fact, Step } from "../skill.js";
import { targetOf } from "../step.js";
import { identityOnly } from "./conditions.js";

/** The states that a step sets, in a form that a later step can check. */
export function statesOf(step: Step): Fact[] {
  const own = targetOf(step);
  return (step.after ?? []).flatMap((fact) => (fact.is === "set" && own ? { target: identityOnly(own), ...fact } : []));
}
