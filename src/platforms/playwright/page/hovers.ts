// Of all that the pointer passed over, what it had to pass over for the next target to show.
import { isElement, lineageOf } from "./dom.js";
import type { Item } from "./item.js";
import type { Snapshot } from "./snapshot.js";

const MAX_STOPS = 40;
/** How far up from what is pointed at the wrapper of its menu may be. */
const NEAR_LEVELS = 3;

export class Trail {
  /** Each node that the pointer entered, with the screen before it did. */
  #stops: { node: Node; screen: Snapshot }[] = [];

  /** False if the pointer was there already. */
  enter(node: Node, screen: Snapshot | undefined): boolean {
    if (node === this.#stops.at(-1)?.node) return false;
    if (screen) this.#stops = [...this.#stops.slice(-MAX_STOPS), { node, screen }];
    return true;
  }

  clear(): void {
    this.#stops = [];
  }

  leadingTo(target: Item | undefined, stops = this.#stops): { item: Item; screen: Snapshot }[] {
    const index = target ? stops.findLastIndex(({ screen }) => !screen.has(target)) : -1;
    const stop = stops[index];
    const item = stop?.screen.controlAt(stop.node);
    if (!target || !stop || !item || !mayReveal(item, target)) return [];
    return [...this.leadingTo(item, stops.slice(0, index)), { item, screen: stop.screen }];
  }
}

/** Things also appear while the pointer merely happens to be somewhere. */
function mayReveal({ element, role }: Item, target: Item): boolean {
  if (role === "textbox" || role === "searchbox" || element.localName === "input") return false;
  const around = lineageOf(target.element).filter(isElement);
  const near = lineageOf(element).slice(0, NEAR_LEVELS).filter(isElement);
  return (
    element.hasAttribute("aria-haspopup") ||
    near.some((each) => !each.matches("html, body, main") && around.includes(each)) ||
    around.some((each) => each.matches("[role=menu], [role=tooltip]") || getComputedStyle(each).position === "absolute")
  );
}
