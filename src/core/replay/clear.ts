// Recovery around a replayed step: what may be dismissed before it, and after it.
import { isObstacle } from "../locate/aim.js";
import { factsOf, holds } from "../locate/conditions.js";
import { locate, modalOver } from "../locate/locate.js";
import { Tree } from "../locate/tree.js";
import { isMet, type Sighting, sceneOf } from "../locate/watch.js";
import type { Mended, Situation } from "../recover/recovery.js";
import { hidesAll, isForeign, wordsOn } from "../recover/trouble.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Step } from "../skill.js";
import { targetOf } from "../step.js";
import { fill, slotsOf, templateOf } from "../template.js";
import type { Sent } from "./perform.js";
import { reopenerFor } from "./place.js";
import type { Script } from "./script.js";

/** Tries one remedy for whatever keeps the current step from its target. It may take the script back. */
export function clearWay(attempt: Attempt, script: Script, tree: Tree): Promise<Mended> {
  const { values, recovery } = attempt;
  const step = script.step as Step;
  const target = targetOf(step);
  const [element] = target ? locate(tree, target, values) : [];
  // A dialog about this run's values, a warning, or the kind of dialog that the step wants was caused by the run.
  const kindOf: Situation["kindOf"] = (overlay) => {
    if (speaksOfValues(attempt, tree, overlay)) return "own";
    const isWanted = !element && target?.within?.role === overlay.role;
    return (isWanted || overlay.role === "alertdialog") && !isForeign(tree, overlay) ? "own" : "foreign";
  };
  const reopen = reopenerFor(attempt, script);
  return recovery.mend(tree, { intent: fill(step.intent, values), element, kindOf, reopen });
}

/** After a step that committed nothing and had no effect: starts a hung or vanished app afresh. True if it tried. */
export async function restart(attempt: Attempt, script: Script): Promise<boolean> {
  const { run, values, recovery } = attempt;
  const tree = Tree.of(await run.surface.watched());
  const intent = fill((script.step as Step).intent, values);
  const reopen = reopenerFor(attempt, script);
  return (await recovery.mend(tree, { intent, kindOf: () => "own", reopen })) !== undefined;
}

/** Looks for a step's effect, and clears whatever hides it or may be passing for it. */
export async function uncover(
  attempt: Attempt,
  { step, aim }: Sent,
  look: () => Promise<Sighting>,
): Promise<{ sighting: Sighting; by: Mended }> {
  const { run, values, recovery } = attempt;
  const facts = (step.after ?? []).flatMap(factsOf);
  // Any overlay changes the screen, and one that hides the app makes all of it "gone", as a crash does.
  const isVague = facts.every(({ is }) => is === "changed" || is === "gone");
  const isInDoubt = ({ effect, signs: { dialogs } }: Sighting): boolean =>
    isMet(effect)
      ? isVague && (dialogs > aim.baseline.signs.dialogs || run.surface.app !== run.home)
      : facts.length > 0 && dialogs > 0;
  const intent = fill(step.intent, values);

  // Where only the window in front is listed, a pop-up's "Continue" can pass for that of the dialog which it hides.
  const isImpostor = async ({ aim: next, signs }: Sighting): Promise<boolean> => {
    if (!run.surface.isPolled || signs.dialogs === 0 || !next || isObstacle(next) || !next.element) return false;
    const scene = sceneOf(await run.surface.watched(), values);
    const overlay = modalOver(scene.tree);
    return !!overlay && isForeign(scene.tree, overlay, intent) && !facts.every((fact) => holds(fact, scene));
  };

  let [sighting, by]: [Sighting, Mended] = [await look(), undefined];
  while (isInDoubt(sighting) || (await isImpostor(sighting))) {
    const tree = Tree.of(await run.surface.watched());
    const kindOf: Situation["kindOf"] = (overlay) => {
      if (speaksOfValues(attempt, tree, overlay)) return "own";
      if (isForeign(tree, overlay, intent)) return "foreign";
      // Most likely the step opened it. Only where it hides the effect, and nothing is at stake, is that put to the test.
      return !step.commit && !isMet(sighting.effect) && hidesAll(tree, overlay) ? "doubtful" : "own";
    };
    const mended = await recovery.mend(tree, { intent, kindOf });
    if (!mended) {
      const trouble = recovery.troubleOn(tree);
      const isStill = trouble && (trouble.is !== "interruption" || kindOf(trouble.overlay) !== "own");
      if (isStill) return { sighting: { ...sighting, effect: undefined, aim: undefined }, by };
      // A fresh look has made the aim's ref stale.
      return { sighting: run.surface.isPolled ? sighting : { ...sighting, aim: undefined }, by };
    }
    by = by === "model" ? by : mended;
    sighting = await look();
  }
  return { sighting, by };
}

function speaksOfValues({ values }: Attempt, tree: Tree, overlay: ScreenElement): boolean {
  return slotsOf(templateOf(wordsOn(tree, overlay), values)).length > 0;
}
