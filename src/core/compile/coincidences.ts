// Where a value happens to equal something else, one run cannot show which of the two a step meant.
import { TEXT_FIELDS } from "../locate/roles.js";
import type { Values } from "../params.js";
import type { Step } from "../skill.js";
import { allSteps, slotsUsedBy, targetOf, textEnteredBy, textsIn } from "../step.js";
import { essence, fixedTextOf, literal, slotsOf } from "../template.js";
import { isSearch } from "./appearance.js";
import { Wording } from "./wording.js";

/** A goal asks for these without saying them, as in "order a box". */
const IMPLIED = /^[01]$/;

/** The names of such values. The skill does not vary them, so a run with others teaches it better. */
export function coincidencesIn(steps: Step[], values: Values, wording: Wording): string[] {
  const used = slotsUsedBy(steps);
  const names = slotsOf(wording.goal).filter((name) => Object.hasOwn(values, name));
  const labels = labelsPressedBy(steps);
  return names.filter((name) => {
    const value = values[name] ?? "";
    const standsForTwin = names.some((other) => values[other] === value && !used.has(other));
    const playsTwoParts = (wording.quotes(value) || IMPLIED.test(value)) && rolesOf(name, steps) > 1;
    return standsForTwin || playsTwoParts || labels.some((label) => mayHaveChosen(value, label, wording));
  });
}

/** The own words of what the steps press or tick, which stay the same whatever the values are. */
function labelsPressedBy(steps: Step[]): string[] {
  return allSteps(steps).flatMap((step) => {
    const isPress = step.type === "click" || step.type === "check" || step.type === "download";
    return isPress && !TEXT_FIELDS.has(step.target.role) ? fixedTextOf(step.target.name ?? "", " ") : [];
  });
}

/** "Closed" may be why "Close" or "Mark as closed" was pressed. Part of a label may also be the goal's own word. */
function mayHaveChosen(value: string, label: string, wording: Wording): boolean {
  if (essence(value) !== "" && essence(value) === essence(label)) return true;
  return /\p{L}{2}/u.test(value) && !wording.mentions(value) && new Wording(literal(label), {}, []).mentions(value);
}

/** How many parts the value plays: one for each field that it fills, and one if it names a record. A search plays none. */
function rolesOf(name: string, steps: Step[]): number {
  const aimed = allSteps(steps).flatMap((step) => {
    const target = targetOf(step);
    return target ? { target, text: textEnteredBy(step) } : [];
  });
  const fields = aimed.filter(({ target, text }) => text === `{${name}}` && !isSearch(target));
  const namesRecord = aimed.some(({ target }) => textsIn(target).flatMap(slotsOf).includes(name));
  return new Set(fields.map(({ target }) => JSON.stringify(target))).size + Number(namesRecord);
}
