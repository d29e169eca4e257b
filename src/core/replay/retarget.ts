// Finding a lost target under its new label, by rule or by a model's choice. Each is true if it has changed the script.
import { withoutBlanks } from "../compile/blanks.js";
import { hintsFor } from "../compile/targets.js";
import { labelOf } from "../locate/labels.js";
import { locate } from "../locate/locate.js";
import { recognise } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { targetOf } from "../step.js";
import { literal, slotsOf } from "../template.js";
import { pickTarget } from "./pick.js";
import type { Script } from "./script.js";

export function healTarget(attempt: Attempt, script: Script, tree: Tree): boolean {
  const old = lostTarget(attempt, script, tree);
  const element = old && recognise(tree, old, attempt.values, script.step?.commit === true);
  const target = old && element && movedTo(element, old, attempt, tree);
  if (old && target) script.retarget(old, target);
  return target !== undefined;
}

export async function healByModel(attempt: Attempt, script: Script, tree: Tree): Promise<boolean> {
  const old = lostTarget(attempt, script, tree);
  if (!old) return false;
  const element = await pickTarget(attempt, script, tree, (each) => movedTo(each, old, attempt, tree) !== undefined);
  const target = element && movedTo(element, old, attempt, tree);
  if (target) script.retarget(old, target);
  return target !== undefined;
}

function lostTarget({ values }: Attempt, { step }: Script, tree: Tree): Target | undefined {
  const target = step && targetOf(step);
  return target && locate(tree, target, values).length === 0 ? target : undefined;
}

/** The target under the element's name, if that finds the element alone, in the same record and by the same values. */
function movedTo(element: ScreenElement, old: Target, { run, values }: Attempt, tree: Tree): Target | undefined {
  const renamed = (template: string | undefined, text = ""): string | undefined =>
    template && slotsOf(template).length === 0 ? literal(text) : template;
  const name = old.name === "" ? literal(element.name) : renamed(old.name, element.name);
  const label = renamed(old.label, labelOf(tree, element));
  const target = withoutBlanks({ ...old, role: element.role, name, label, hints: hintsFor(tree, element, old) });
  const [found, ...others] = locate(tree, target, values);
  const holdsSecret = JSON.stringify(run.vault.maskData(target)) !== JSON.stringify(target);
  return found === element && others.length === 0 && !holdsSecret ? target : undefined;
}
