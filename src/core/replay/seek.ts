// Finding a target by scrolling, on platforms that list only what is in view.

import { locate, lookAlikes, namesRecord } from "../locate/locate.js";
import { hasScrolled, isSameAfterScroll, scrollerOf } from "../locate/scrolling.js";
import { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Step, Target } from "../skill.js";
import { targetOf } from "../step.js";
import { listedTwice, tooLong } from "./list-errors.js";
import { isUnsent } from "./perform.js";
import { anyChangeFrom } from "./probes.js";

const SCROLL_SHARE = 0.7;
const MAX_SCROLLS = 60;
const [UP, DOWN] = [-1, 1];

/** Whether the element is the host's record in a list that goes on out of view, where it may be a second time. */
export async function mayHaveTwin({ run }: Attempt, step: Step, element: ScreenElement | undefined): Promise<boolean> {
  const target = targetOf(step);
  if (!run.surface.isPolled || !element || !target || !namesRecord(target)) return false;
  return scrollerOf(Tree.of(await run.surface.watched()), element) !== undefined;
}

/** Brings the step's target into view, if it is there. A record's whole list is gone through, and a twin throws. */
export async function seek(attempt: Attempt, step: Step): Promise<void> {
  const target = targetOf(step);
  if (!target) return;
  const view = new View(attempt, target, Tree.of(await attempt.run.surface.watched()));
  if (target.record || namesRecord(target)) {
    if (await isInListOnce(view)) await view.scrollToTarget(UP);
  } else if (!(await view.scrollToTarget(DOWN))) {
    await view.scrollToTarget(UP);
  }
}

/** Goes from the list's top to its end, and back if the record was at the top: messages show there too. */
async function isInListOnce(view: View): Promise<boolean> {
  for (let scrolls = 0; await view.scroll(UP);) if (++scrolls > MAX_SCROLLS) throw endless();
  let count = view.matches.length;
  const isAtTop = count > 0;
  for (let scrolls = 0; count < 2; scrolls++) {
    if (scrolls > MAX_SCROLLS) throw endless();
    const { tree, matches: earlier } = view;
    if (!(await view.scroll(DOWN))) {
      for (let back = 0; isAtTop && back < scrolls; back++) await view.scroll(UP);
      return count === 1;
    }
    const isNew = (match: ScreenElement): boolean =>
      !earlier.some((seen) => isSameAfterScroll(tree, seen, view.tree, match));
    count += view.matches.filter(isNew).length;
  }
  throw listedTwice();
}

function endless(): Error {
  return tooLong(`the list goes on for over ${MAX_SCROLLS} scrolls, so a record cannot be shown to be in it once`);
}

class View {
  tree: Tree;
  readonly #attempt: Attempt;
  readonly #target: Target;

  constructor(attempt: Attempt, target: Target, tree: Tree) {
    this.#attempt = attempt;
    this.#target = target;
    this.tree = tree;
  }

  get matches(): ScreenElement[] {
    return locate(this.tree, this.#target, this.#attempt.values);
  }

  async scrollToTarget(direction: number): Promise<boolean> {
    for (let scrolls = 0; this.matches.length === 0; scrolls++)
      if (scrolls >= 2 * MAX_SCROLLS || !(await this.scroll(direction))) return false;
    return true;
  }

  /** Scrolls by most of the list's height. True if anything moved. */
  async scroll(direction: number): Promise<boolean> {
    const { run, values } = this.#attempt;
    const { surface } = run;
    const before = this.tree;
    const kin = [...this.matches, ...lookAlikes(before, this.#target, values)];
    const list = kin.map((element) => scrollerOf(before, element)).find(Boolean) ?? scrollerOf(before);
    const dy = direction * Math.round((list?.box ?? before.screen.size).height * SCROLL_SHARE);
    run.checkBounds();
    try {
      await run.perform({ type: "scroll", ...(list && { at: { ref: list.ref } }), dx: 0, dy });
    } catch (error) {
      if (isUnsent(error)) return false;
      throw error;
    }
    const last = anyChangeFrom(before.screen);
    // A slow look outlasts the scroll's glide. Quick ones are repeated until the list stands still.
    await surface.watch({ values, last, calm: surface.isSlow ? "requests" : "all" });
    this.tree = Tree.of(await surface.watched());
    return hasScrolled(before, this.tree);
  }
}
