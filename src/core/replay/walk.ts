// Moving through a list that holds only part of itself: a virtualised, endless or paged one.
import type { Action } from "../action.js";
import { PreactError } from "../errors.js";
import { pageControl } from "../locate/pager.js";
import { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import { tooLong } from "./list-errors.js";
import { anyChangeFrom } from "./probes.js";

/** From the middle row this reaches the last, and yet two looks overlap. */
const SCROLL_SHARE = 0.6;
const MAX_MOVES = 500;
const MAX_MISSES = 3;

export type Way = "down" | "up" | "next" | "previous";

/** A row, on the screen that showed it. */
export interface Row {
  tree: Tree;
  element: ScreenElement;
  text: string;
}

export class Walk {
  tree: Tree;
  hasPaged = false;
  readonly #attempt: Attempt;
  readonly #rowsOn: (tree: Tree) => ScreenElement[];
  #mayScroll: boolean;
  #hasScrolled = false;
  #moves = 0;
  /** The pages left behind since the last change of direction. A pager may go round in a circle. */
  #left = { way: "", pages: new Set<string>() };

  constructor(attempt: Attempt, tree: Tree, rowsOn: (tree: Tree) => ScreenElement[], mayScroll = true) {
    this.#attempt = attempt;
    this.tree = tree;
    this.#rowsOn = rowsOn;
    this.#mayScroll = mayScroll;
  }

  /** From the top. A virtualised list may keep its rows in another order. */
  get rows(): Row[] {
    const { tree } = this;
    const textOf = (row: ScreenElement): string => JSON.stringify(tree.subtree(row).map(({ name }) => name));
    return this.#rowsOn(tree)
      .toSorted((a, b) => a.box.y - b.box.y)
      .map((element) => ({ tree, element, text: textOf(element) }));
  }

  /** Goes from the list's beginning to its end, and gives each of its rows once. */
  async all(): Promise<Row[]> {
    while (await this.move("previous"));
    const pages: Row[][] = [];
    do {
      while (await this.move("up"));
      let page = this.rows;
      while (await this.move("down")) page = joined(page, this.rows);
      // "Load more" keeps the rows that were there.
      if (overlaps(pages.at(-1) ?? [], page)) pages.pop();
      pages.push(page);
    } while (await this.move("next"));
    return pages.flat();
  }

  /** True if that has brought other rows onto the screen. */
  async move(way: Way): Promise<boolean> {
    const before = this.#contents;
    if (!(await this.#send(way))) return false;
    const hasChanged = this.#contents !== before;
    if (hasChanged && ++this.#moves > MAX_MOVES) {
      throw tooLong(`the list goes on for over ${MAX_MOVES} pages or scrolls`);
    }
    if (way === "down" || way === "up") {
      this.#hasScrolled ||= hasChanged;
      return hasChanged;
    }
    // A list that did not scroll on one page is not tried again on every other.
    if (way === "next") this.#mayScroll &&= this.#hasScrolled;
    if (this.#left.way !== way) this.#left = { way, pages: new Set() };
    this.hasPaged ||= hasChanged;
    return !this.#left.pages.add(before).has(this.#contents);
  }

  get #contents(): string {
    return this.rows.map(({ text }) => text).join();
  }

  /** False if the list offers no such move. One that is in the way is not the list's end, and throws. */
  async #send(way: Way): Promise<boolean> {
    const { run } = this.#attempt;
    for (let misses = 0; misses < MAX_MISSES; misses++) {
      const [action, element] = this.#actionFor(way) ?? [];
      if (!action) return false;
      run.checkBounds(action, element);
      const failure = await run.perform(action, element).then(
        () => undefined,
        (error) => error,
      );
      if (PreactError.is(failure, "unsupported")) return false;
      if (failure && !PreactError.is(failure, "missed")) throw failure;
      // More rows may be on their way, but those above are there at once.
      const last = anyChangeFrom(this.tree.screen);
      const quietMs = action.type === "click" ? run.surface.quietMs : undefined;
      await run.surface.watch({ values: {}, calm: "all", quietMs, ...(way !== "up" && { last }) });
      this.tree = Tree.of(await run.surface.watched());
      if (!failure) return true;
    }
    throw new PreactError("blocked", "something covers the list or its pager, so the rest of it cannot be seen.");
  }

  #actionFor(way: Way): [Action, ScreenElement] | undefined {
    const rows = this.rows.map(({ element }) => element);
    const [first, middle, last] = [rows[0], rows[rows.length >> 1], rows.at(-1)];
    if (!first || !middle || !last) return undefined;
    if (way === "next" || way === "previous") {
      const control = pageControl(this.tree, middle, way);
      return control && [{ type: "click", at: { ref: control.ref } }, control];
    }
    const dy = Math.round((last.box.y + last.box.height - first.box.y) * SCROLL_SHARE) * (way === "up" ? -1 : 1);
    return this.#mayScroll ? [{ type: "scroll", at: { ref: middle.ref }, dx: 0, dy }, middle] : undefined;
  }
}

/** The rows so far, and those that a scroll has added. The last may have been a placeholder, such as "Loading". */
function joined(known: Row[], view: Row[]): Row[] {
  for (const rows of [known, known.slice(0, -1)]) {
    const from = rows.findIndex((row, index) => row.text === view[0]?.text && overlaps(rows.slice(index), view));
    if (from >= 0) return [...rows.slice(0, from), ...view];
  }
  throw new PreactError("blocked", "the list changed as it was being gone through. Run again when it is at rest.");
}

function overlaps(tail: Row[], view: Row[]): boolean {
  return tail.every(({ text }, index) => view[index]?.text === text);
}
