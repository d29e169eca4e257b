// Looking for a record in a list that holds only part of itself: a virtualised, endless or paged one.
import type { Action } from "../action.js";
import { lookAlikes, modalOver, namesRecord } from "../locate/locate.js";
import { nextPageControl } from "../locate/pager.js";
import { RECORDS } from "../locate/roles.js";
import { signsOf } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { isUnsent } from "./perform.js";

/** Less than all that is listed, so that no row slips by between two looks. */
const SCROLL_SHARE = 0.8;
const MAX_MOVES = 500;

export class Search {
  readonly #attempt: Attempt;
  /** The ways that are still worth trying on this page of the list. */
  #ways = ["down", "up", "page"];
  readonly #pages = new Set<number>();
  #moves = 0;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** Brings another part of the list onto the screen. False when there is none left. */
  async goOn(target: Target | undefined, tree: Tree): Promise<boolean> {
    const rows = target && namesRecord(target) ? this.#peersOf(target, tree) : [];
    const middle = rows[rows.length >> 1];
    if (!middle || modalOver(tree, middle) || ++this.#moves > MAX_MOVES) return false;
    const tops = rows.map(({ box }) => box.y);
    const dy = Math.round((Math.max(...tops) - Math.min(...tops) + middle.box.height) * SCROLL_SHARE);

    for (; this.#ways[0] !== "page"; this.#ways.shift()) {
      const scroll = { type: "scroll", at: { ref: middle.ref }, dx: 0, dy: this.#ways[0] === "up" ? -dy : dy } as const;
      if (await this.#changes(scroll, middle, tree, middle.role)) return true;
    }
    const control = nextPageControl(tree);
    const { content } = signsOf(tree);
    if (!control || this.#pages.has(content)) return false;
    this.#pages.add(content);
    // A list that is paged and did not scroll is not tried again on every page.
    if (this.#moves > this.#pages.size) this.#ways = ["down", "page"];
    return this.#changes({ type: "click", at: { ref: control.ref } }, control, tree, middle.role);
  }

  /** What stands in the other records where the target would in its own. */
  #peersOf(target: Target, tree: Tree): ScreenElement[] {
    const { values } = this.#attempt;
    const alike = target.record ? lookAlikes(tree, target, values) : [];
    if (alike.length > 0) return alike;
    const unnamed = lookAlikes(tree, { ...target, name: undefined, label: undefined }, values);
    return unnamed.filter((each) => /^(option|treeitem)$/.test(each.role) || tree.closest(each, RECORDS));
  }

  async #changes(action: Action, element: ScreenElement, before: Tree, role: string): Promise<boolean> {
    const { run } = this.#attempt;
    run.checkBounds(action, element);
    try {
      await run.perform(action, element);
    } catch (error) {
      if (isUnsent(error)) return false;
      throw error;
    }
    await run.surface.watch({ values: {}, calm: "all" });
    return rowsOf(Tree.of(await run.surface.watched()), role) !== rowsOf(before, role);
  }
}

/** The text around the elements of a role. Rows may differ only in their numbers, but a clock elsewhere is no new row. */
function rowsOf(tree: Tree, role: string): string {
  const rows = new Set(tree.withRole(role).map((each) => tree.closest(each, RECORDS) ?? tree.get(each.parent) ?? each));
  return [...rows].flatMap((row) => tree.subtree(row).map(({ name }) => name)).join("\n");
}
