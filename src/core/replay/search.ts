// Looking for a record in a list that holds only part of itself.
import { modalOver, namesRecord } from "../locate/locate.js";
import { pageControl } from "../locate/pager.js";
import { peersOf } from "../locate/rows.js";
import type { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { Walk, type Way } from "./walk.js";

export class Search {
  readonly #attempt: Attempt;
  #walk?: Walk;
  /** What is left to try: scrolling on this page, and turning to another. */
  #scrolls: Way[] = ["down", "up"];
  #turns: Way[] = ["next"];

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** Brings another part of the list onto the screen. False when there is none left. */
  async goOn(target: Target | undefined, tree: Tree): Promise<boolean> {
    if (!target || !namesRecord(target)) return false;
    const rowsOn = (each: Tree): ScreenElement[] => peersOf(each, target, this.#attempt.values);
    const rows = rowsOn(tree);
    const middle = rows[rows.length >> 1];
    if (!middle || modalOver(tree, middle)) return false;
    if (!this.#walk && pageControl(tree, middle, "previous")) this.#turns.push("previous");
    this.#walk ??= new Walk(this.#attempt, tree, rowsOn);
    this.#walk.tree = tree;

    if (await tryEach(this.#walk, this.#scrolls)) return true;
    this.#scrolls = ["down", "up"];
    return tryEach(this.#walk, this.#turns);
  }
}

/** Drops the ways that lead nowhere. */
async function tryEach(walk: Walk, ways: Way[]): Promise<boolean> {
  for (; ways[0]; ways.shift()) if (await walk.move(ways[0])) return true;
  return false;
}
