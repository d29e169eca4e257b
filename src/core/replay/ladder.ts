// Climbing from an obstacle to an aim, no further than it must.
import { type Aim, isObstacle, type Obstacle } from "../locate/aim.js";
import { Tree } from "../locate/tree.js";
import { sceneOf } from "../locate/watch.js";
import { isSystemDialog } from "../recover/trouble.js";
import type { Rung } from "../result.js";
import type { Attempt } from "../run/attempt.js";
import { targetOf } from "../step.js";
import { clearWay } from "./clear.js";
import { backtrack } from "./place.js";
import { probeForNext } from "./probes.js";
import { healByModel, healTarget } from "./retarget.js";
import type { Script } from "./script.js";
import { Search } from "./search.js";
import { seek } from "./seek.js";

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
