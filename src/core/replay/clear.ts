// Clearing the way to a target: dismissing what interrupts.
import { PreactError } from "../errors.js";
import { wayOut } from "../locate/dismiss.js";
import { textOf, titleOf } from "../locate/labels.js";
import { locate, modalOver } from "../locate/locate.js";
import type { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { Step } from "../skill.js";
import { targetOf } from "../step.js";
import { slotsOf, templateOf } from "../template.js";

/** Dismisses the overlay in front of the step's target, unless it may be part of the task. True if it tried. */
export async function dismissOverlay({ run, values }: Attempt, step: Step, tree: Tree): Promise<boolean> {
  const target = targetOf(step);
  const [element] = target ? locate(tree, target, values) : [];
  const overlay = modalOver(tree, element);
  const exit = overlay && wayOut(tree, overlay);
  if (!overlay || !exit) return false;

  // A warning, a dialog about this run's values, or the kind of dialog that the step wants was caused by the run.
  const text = textOf(tree, overlay);
  const isWanted =
    !element && target?.within?.role === overlay.role && !/cookie|consent|newsletter|subscribe/i.test(text);
  if (isWanted || overlay.role === "alertdialog" || slotsOf(templateOf(text, values)).length > 0) return false;

  if (exit.accepts) {
    const reason = run.vault.mask(
      `The dialog "${titleOf(tree, overlay) || text}" closes only by "${exit.button.name}".`,
    );
    if (!(await run.confirm(reason))) {
      throw new PreactError(
        "blocked",
        `${reason} To agree to it, give the agent a confirm function that returns true.`,
      );
    }
  }
  try {
    await run.perform({ type: "click", at: { ref: exit.button.ref } }, exit.button);
  } catch (error) {
    if (!PreactError.is(error, "missed")) throw error;
  }
  return true;
}
