// Grounds what a doer points at in the screen as it is now, which may not be the screen that the doer saw.
import type { Action, Where } from "../action.js";
import { resolve } from "../apps.js";
import { PreactError } from "../errors.js";
import { patchOf } from "../locate/crops.js";
import { controlOf, counterpart, elementAt } from "../locate/ground.js";
import { CONTROLS, TEXT_FIELDS } from "../locate/roles.js";
import { signsOf } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import type { Screen, ScreenElement } from "../screen.js";
import type { Run } from "./run.js";

export interface Grounded {
  /** Aimed at the element's ref in `tree`, unless it is the very point that matters. */
  action: Action;
  element?: ScreenElement;
  tree: Tree;
}

export class Pointer {
  readonly #run: Run;
  #shown?: Tree;
  #hasActedSince = false;

  constructor(run: Run) {
    this.#run = run;
  }

  async show(): Promise<Screen> {
    this.#shown = Tree.of(await this.#run.surface.observe());
    this.#hasActedSince = false;
    return this.#shown.screen;
  }

  async ground(action: Action): Promise<Grounded> {
    const { surface, options, vault } = this.#run;
    // Text that was not made out may lie in a patch, so a run with secrets cuts none.
    const point = action.type === "click" && "x" in action.at && vault.names.length === 0 ? action.at : undefined;
    const tree = Tree.of(await surface.observe({ point }));
    const at = "at" in action ? action.at : undefined;
    const isKeyed = action.type === "type" || action.type === "key";
    const element = at ? await this.#find(at, tree, action.type === "read") : isKeyed ? focusOf(tree) : undefined;
    this.#hasActedSince = true;

    if (action.type === "open" && action.target !== options.start) {
      const isApp = options.allow?.includes(action.target);
      return { action: isApp ? action : { ...action, target: resolve(action.target, surface.location) }, tree };
    }
    if (action.type === "drag" && "ref" in action.to)
      action = { ...action, to: { ref: (await this.#find(action.to, tree))?.ref ?? "" } };
    if (!at) return { action, element, tree };
    const needsElement = !["click", "hover", "scroll", "drag"].includes(action.type);
    if (!element && needsElement)
      throw new PreactError("invalid_action", `There is nothing to ${action.type} there. Observe again.`);
    const keepsPoint =
      !("ref" in at) &&
      !needsElement &&
      (action.type !== "click" || !CONTROLS.has(element?.role ?? "") || element?.role === "slider");
    return { action: element && !keepsPoint ? aimedAt(action, element) : action, element, tree };
  }

  /** The same action on a fresh screen, after a wait. */
  async reground({ action, element, tree: old }: Grounded): Promise<Grounded> {
    const tree = Tree.of(await this.#run.surface.observe({ patch: patchOf(element) }));
    const now = element && (counterpart(old, element, tree) ?? stale());
    return { action: now && "at" in action ? aimedAt(action, now) : action, element: now, tree };
  }

  async #find(at: Where, tree: Tree, isRead = false): Promise<ScreenElement | undefined> {
    const shown = this.#shown;
    if ("ref" in at) {
      const seen = shown?.get(at.ref);
      const element = (shown && seen ? counterpart(shown, seen, tree) : tree.get(at.ref)) ?? stale();
      return isRead ? element : controlOf(tree, element);
    }
    const { width, height } = tree.screen.size;
    if (at.x < 0 || at.y < 0 || at.x >= width || at.y >= height) {
      throw new PreactError(
        "invalid_action",
        `(${at.x}, ${at.y}) is outside the screen, which is ${width} by ${height}.`,
      );
    }
    const element = await this.#run.surface.elementAt(tree, at);
    if (shown && !this.#hasActedSince && signsOf(shown).content !== signsOf(tree).content) {
      const [seen, now] = [elementAt(shown, at), elementAt(tree, at)];
      if (seen && CONTROLS.has(seen.role) && counterpart(shown, seen, tree) !== now) stale();
    }
    return element;
  }
}

function focusOf(tree: Tree): ScreenElement | undefined {
  const focused = tree.screen.elements.filter((element) => element.focused);
  return focused.findLast(({ role }) => TEXT_FIELDS.has(role)) ?? focused.at(-1);
}

function aimedAt(action: Action, { ref }: ScreenElement): Action {
  return { ...action, at: { ref } } as Action;
}

function stale(): never {
  throw new PreactError("invalid_action", "That element is no longer where it was seen. Observe again.");
}
