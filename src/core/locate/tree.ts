import type { Screen, ScreenElement } from "../screen.js";

const NONE: readonly ScreenElement[] = [];
const trees = new WeakMap<Screen, Tree>();

/** A screen's elements, indexed for walking. */
export class Tree {
  readonly screen: Screen;
  readonly #byRef = new Map<string, ScreenElement>();
  readonly #byParent = new Map<string | undefined, ScreenElement[]>();
  readonly #byRole = new Map<string, ScreenElement[]>();

  static of(screen: Screen): Tree {
    const tree = trees.get(screen) ?? new Tree(screen);
    trees.set(screen, tree);
    return tree;
  }

  private constructor(screen: Screen) {
    this.screen = screen;
    for (const element of screen.elements) {
      this.#byRef.set(element.ref, element);
      append(this.#byParent, element.parent, element);
      append(this.#byRole, element.role, element);
    }
  }

  get(ref: string | undefined): ScreenElement | undefined {
    return ref === undefined ? undefined : this.#byRef.get(ref);
  }

  withRole(role: string): readonly ScreenElement[] {
    return this.#byRole.get(role) ?? NONE;
  }

  children(element: ScreenElement): readonly ScreenElement[] {
    return this.#byParent.get(element.ref) ?? NONE;
  }

  /** The element and those that share its parent. */
  siblings(element: ScreenElement): readonly ScreenElement[] {
    return this.#byParent.get(element.parent) ?? NONE;
  }

  /** The element, then its ancestors from the nearest. */
  lineage(element: ScreenElement): ScreenElement[] {
    const line: ScreenElement[] = [];
    for (let at: ScreenElement | undefined = element; at && !line.includes(at); at = this.get(at.parent)) line.push(at);
    return line;
  }

  closest(element: ScreenElement, roles: ReadonlySet<string>): ScreenElement | undefined {
    return this.lineage(element).find(({ role }) => roles.has(role));
  }

  /** The element, then its descendants in reading order, leaving out the branches that `skip` names. */
  subtree(element: ScreenElement, skip?: (branch: ScreenElement) => boolean): ScreenElement[] {
    const found = new Set<ScreenElement>();
    const visit = (at: ScreenElement): void => {
      found.add(at);
      for (const child of this.children(at)) if (!found.has(child) && !skip?.(child)) visit(child);
    };
    visit(element);
    return [...found];
  }
}

function append<Key>(groups: Map<Key, ScreenElement[]>, key: Key, element: ScreenElement): void {
  const group = groups.get(key);
  if (group) group.push(element);
  else groups.set(key, [element]);
}
