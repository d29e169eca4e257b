// Recovery around a doer's actions. A doer can judge a dialog for itself, so only what is plainly foreign is declined.
import type { Moment } from "../compiler.js";
import { COOKIES, wayOut } from "../locate/dismiss.js";
import { titleOf } from "../locate/labels.js";
import { modalOver } from "../locate/locate.js";
import { signsOf } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import { describeAction } from "../run/doings.js";
import type { Grounded } from "../run/pointer.js";
import type { Screen, ScreenElement } from "../screen.js";
import { fill } from "../template.js";
import { hasTextField, isForeign, wordsOn } from "./trouble.js";

/** With these, a doer may mean to leave the app. */
const LEAVING: ReadonlySet<string> = new Set(["open", "back", "key", "switch", "tool"]);

/** Declines what has come over the element that the doer is about to act on. True if it tried. */
export async function clearBefore(attempt: Attempt, { action, element, tree }: Grounded): Promise<boolean> {
  if (!element || action.type === "read" || attempt.recovery.troubleOn(tree, element)?.is !== "interruption")
    return false;
  const intent = describeAction(action, element, tree);
  const kindOf = (overlay: ScreenElement): "foreign" | "own" =>
    isDeclinable(attempt, tree, overlay, "") ? "foreign" : "own";
  return (await attempt.recovery.mend(tree, { intent, element, kindOf })) !== undefined;
}

/** Clears what came up with an action, and keeps it out of the moment. Gives the screen that shows what the action did. */
export async function clearAfter(attempt: Attempt, moment: Moment, intent: string): Promise<Screen> {
  const { run, recovery, values } = attempt;
  const before = Tree.of(moment.before);
  const earlier = modalOver(before);
  const first = moment.after;
  for (;;) {
    const tree = Tree.of(moment.after);
    // A cookie notice is the doer's to answer, and the compiler leaves that answer out.
    const kindOf = (overlay: ScreenElement): "doubtful" | "own" =>
      (!earlier || titleOf(before, earlier) !== titleOf(tree, overlay)) &&
      !COOKIES.test(wordsOn(tree, overlay)) &&
      isDeclinable(attempt, tree, overlay, intent)
        ? "doubtful"
        : "own";
    if (!(await recovery.mend(tree, { intent, kindOf }))) break;
    await run.surface.watch({ values, calm: "all" });
    moment.after = await run.surface.watched();
  }
  const after = Tree.of(moment.after);
  // Where writes cannot be seen, a press that ends in a hang may have gone through.
  if (!moment.writes) return recovery.troubleOn(after)?.is === "unresponsive" ? moment.before : moment.after;
  // A click on a pop-up also closes the menu that the action opened.
  return signsOf(after).content === signsOf(before).content ? first : moment.after;
}

/** If an action has left the app hung or gone, `open` starts it afresh, as an action that the doer is told of. */
export async function reopenAfter(
  attempt: Attempt,
  { action, after }: Moment,
  intent: string,
  open: (target: string) => Promise<unknown>,
): Promise<boolean> {
  const { start } = attempt.run.options;
  if (start === undefined || LEAVING.has(action.type) || attempt.run.settings.executors.size > 1) return false;
  const reopen = (): Promise<unknown> => open(start);
  const tree = Tree.of(after);
  const trouble = attempt.recovery.troubleOn(tree)?.is;
  if (trouble !== "unresponsive" && trouble !== "off_task") return false;
  return (await attempt.recovery.mend(tree, { intent, kindOf: () => "own", reopen })) !== undefined;
}

function isDeclinable({ run, values }: Attempt, tree: Tree, overlay: ScreenElement, intent: string): boolean {
  const task = `${fill(run.goal, values)} ${intent}`;
  return isForeign(tree, overlay, task) && !hasTextField(tree, overlay) && wayOut(tree, overlay)?.accepts === false;
}
