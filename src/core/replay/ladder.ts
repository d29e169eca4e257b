// Climbing from an obstacle to an aim, no further than it must.

import { withoutBlanks } from "../compile/blanks.js";
import { hintsFor } from "../compile/targets.js";
import { type Aim, isObstacle, type Obstacle } from "../locate/aim.js";
import { labelOf } from "../locate/labels.js";
import { locate, namesRecord } from "../locate/locate.js";
import { recognise } from "../locate/similarity.js";
import { Tree } from "../locate/tree.js";
import { type Probe, sceneOf } from "../locate/watch.js";
import { isSystemDialog } from "../recover/trouble.js";
import type { Rung } from "../result.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Step, Target } from "../skill.js";
import { targetOf } from "../step.js";
import { literal, slotsOf } from "../template.js";
import { clearWay } from "./clear.js";
import { pickTarget } from "./pick.js";
import { backtrack } from "./place.js";
import type { Script } from "./script.js";
import { Search } from "./search.js";
import { seek } from "./seek.js";

/** What to wait for before a step. A record or a commit must not be served from a screen that typing is about to change. */
export function probeForNext(step: Step | undefined, asksFirst: boolean): Pick<Probe, "next" | "calm" | "handsOff"> {
  const target = step && targetOf(step);
  const isDelicate = step?.commit || (target && (target.record || namesRecord(target)));
  return { next: step, calm: step?.type === "read" ? "all" : isDelicate ? "typing" : "requests", handsOff: asksFirst };
}

/** May change the script's current step, by healing it, going back or moving to another version. */
export async function climb(
  attempt: Attempt,
  script: Script,
  first: Obstacle,
): Promise<{ aim: Aim | Obstacle; rung: Rung; hasSought: boolean }> {
  const { run } = attempt;
  const { surface } = run;
  let aim: Aim | Obstacle = first;
  let rung: Rung = "exact";
  let hasSought = false;
  let hasWaited = false;
  const search = new Search(attempt);
  // The gate proves that a skill needs no model.
  let mayAsk = run.settings.heal && run.adviser.has("heal") && !attempt.isRehearsal;

  async function clear(tree: Tree): Promise<boolean> {
    const by = await clearWay(attempt, script, tree);
    if (by) [rung, hasWaited] = [by === "model" ? by : rung === "exact" ? "cleared" : rung, false];
    return by !== undefined;
  }

  while (isObstacle(aim) && script.step) {
    const tree = Tree.of(await surface.watched());
    const isAway = isSystemDialog(tree.screen) || attempt.recovery.troubleOn(tree)?.is === "off_task";
    const isBack = isAway && (await clear(tree));
    if (!isBack) run.checkBounds();
    const isMissing = !aim.inOptions && (aim.obstacle === "target_missing" || aim.obstacle === "not_found");
    let quietMs = surface.glanceMs;

    if (isBack) {
      quietMs = surface.glanceMs;
    } else if (run.settings.heal && script.switchVersion(sceneOf(tree.screen, attempt.values))) {
      rung = "exact";
    } else if (run.settings.heal && aim.obstacle === "target_missing" && healTarget(attempt, script, tree)) {
      rung = "similar";
    } else if (!aim.inOptions && (await clear(tree))) {
      quietMs = surface.glanceMs;
    } else if (!hasWaited) {
      hasWaited = true;
      quietMs = surface.quietMs - surface.glanceMs;
    } else if (backtrack(attempt, script, sceneOf(tree.screen, attempt.values))) {
      rung = rung === "exact" ? "cleared" : rung;
    } else if (isMissing && surface.isPolled && !hasSought) {
      hasSought = true;
      await seek(attempt, script.step);
      rung = rung === "exact" ? "cleared" : rung;
      quietMs = 0;
    } else if (isMissing && !surface.isPolled && (await search.goOn(targetOf(script.step), tree))) {
      rung = "cleared";
      quietMs = 0;
    } else if (mayAsk && aim.obstacle === "target_missing" && isMissing) {
      mayAsk = false;
      if (!(await healByModel(attempt, script, tree))) break;
      rung = "model";
    } else {
      break;
    }
    aim = (await surface.watch({ values: attempt.values, ...probeForNext(script.step, false), quietMs })).aim ?? aim;
  }
  return { aim, rung, hasSought };
}

function healTarget(attempt: Attempt, script: Script, tree: Tree): boolean {
  const old = lostTarget(attempt, script, tree);
  const element = old && recognise(tree, old, attempt.values, script.step?.commit === true);
  const target = old && element && movedTo(element, old, attempt, tree);
  if (old && target) script.retarget(old, target);
  return target !== undefined;
}

async function healByModel(attempt: Attempt, script: Script, tree: Tree): Promise<boolean> {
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
