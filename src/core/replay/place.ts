// Finding our place again. Neither way goes back past a commit.

import { isUrl } from "../apps.js";
import { describeCondition } from "../compile/intent.js";
import { factsOf, holds, type Scene } from "../locate/conditions.js";
import { MESSAGES } from "../locate/roles.js";
import { Tree } from "../locate/tree.js";
import { sceneOf } from "../locate/watch.js";
import type { Attempt } from "../run/attempt.js";
import type { Fact, Step } from "../skill.js";
import { allSteps, isControl, isSetting, targetOf } from "../step.js";
import { fill, slotsOf } from "../template.js";
import { StepError } from "./failure.js";
import type { Script } from "./script.js";
import { canTake } from "./ways.js";

/** If what the last steps did has been undone, as when a menu has closed, takes the script back to do them again. */
export function backtrack({ recovery, values }: Attempt, script: Script, scene: Scene): boolean {
  const { steps, index: from, checkpoint } = script;
  let to: number | undefined;
  for (let at = from - 1; at >= checkpoint.index; at--) {
    const step = steps[at] as Step;
    // A form that has been emptied is filled again from its first field.
    if (to !== undefined && !isSetting(step)) break;
    if (step.type === "read" || (isSetting(step) && !isUndone(step, scene) && to !== undefined)) continue;
    if (step.commit || isControl(step) || !isUndone(step, scene)) break;
    if (canTake([step], scene)) to = at;
  }
  if (to === undefined) return false;
  const seen = `undone: ${fill((steps[to] as Step).intent, values)}`;
  const intent = fill((script.step as Step).intent, values);
  if (!recovery.mayTry({ intent, trouble: "lost_place", seen }, "backtrack")) return false;
  script.rewind(to);
  return true;
}

/** What opens the app afresh and takes the script back to just after its last commit. Nothing if that is not safe. */
export function reopenerFor(attempt: Attempt, script: Script): (() => Promise<void>) | undefined {
  const { run } = attempt;
  const { index, location = "" } = script.checkpoint;
  const redone = allSteps(script.steps.slice(index, script.index));
  const landmarks = (script.steps[index - 1]?.after ?? []).flatMap(factsOf).filter(isLasting);
  // With no start, the task is about whatever the screen showed, which opening the app may not bring back.
  const address = isUrl(location) ? location : index === 0 || landmarks.length > 0 ? run.options.start : undefined;
  const isElsewhere = allSteps(script.steps.slice(0, script.index)).some(({ type }) => type === "switch");
  if (address === undefined || isElsewhere || run.journal.has("unknown") || redone.some(mayAddUp)) return undefined;

  return async (): Promise<void> => {
    script.rewind();
    await run.perform({ type: "open", target: address });
    const { values, recovery } = attempt;
    await run.surface.watch({ values, calm: "all" });
    const scene = sceneOf(await run.surface.watched(), values);
    const [landmark] = landmarks;
    const trouble = recovery.troubleOn(scene.tree)?.is;
    const isStillDown = trouble === "off_task" || trouble === "unresponsive";
    if (!landmark || isStillDown || landmarks.some((fact) => holds(fact, scene))) return;
    const expected = fill(describeCondition(landmark), values);
    const problem = "The app had to be opened again, and did not come back to where the last commit left it.";
    throw new StepError("condition_failed", problem, { expected }, true);
  };
}

/**
 * After a commit that the server accepted, in an app that vanished before it showed the outcome: opens the commit's page
 * afresh. True if the fields that the run changed come up as it sent them. A 200 alone may have carried an error.
 */
export async function isStillSaved(attempt: Attempt, step: Step, location: string, changed: Fact[]): Promise<boolean> {
  const { run, values, recovery } = attempt;
  if (changed.length === 0 || !isUrl(location)) return false;
  const tree = Tree.of(await run.surface.watched());
  const found = { intent: fill(step.intent, values), trouble: "off_task", seen: tree.screen.location } as const;
  if (recovery.troubleOn(tree)?.is !== "off_task" || !recovery.mayTry(found, "reopen")) return false;
  await run.perform({ type: "open", target: location });
  await run.surface.watch({ values, calm: "all" });
  const scene = sceneOf(await run.surface.watched(), values);
  return [...changed, ...(step.before ?? [])].every((condition) => holds(condition, scene));
}

/** A press that leaves no sign of its own, as on a stepper, may count twice if the app remembers it. */
function mayAddUp(step: Step): boolean {
  const isPress = step.type === "click" || step.type === "key";
  return step.commit === true || (isPress && step.after?.some(({ is }) => is === "changed") === true);
}

function isUndone(step: Step, scene: Scene): boolean {
  const facts = (step.after ?? []).flatMap(factsOf);
  const own = { ...scene, own: targetOf(step) };
  // A secret is not among the values, and its field shows only whether it is empty.
  if (step.type === "fill" && slotsOf(step.text).some((name) => !Object.hasOwn(scene.values, name)))
    return holds({ is: "set", value: "" }, own);
  if (isSetting(step)) return facts.some((fact) => fact.is === "set" && !holds(fact, own));
  return facts.some(isLasting) && !facts.some((fact) => holds(fact, own));
}

/** A message fades by itself. */
function isLasting(fact: Fact): boolean {
  return fact.is === "at" || (fact.is === "shown" && !MESSAGES.has(fact.target.role));
}
