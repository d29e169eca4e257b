// A screen as it was at one moment, which still knows the nodes behind it.
import { controlOf } from "../../../core/locate/ground.js";
import { Tree } from "../../../core/locate/tree.js";
import type { Box, Point, Screen } from "../../../core/screen.js";
import type { Item } from "./item.js";
import { itemAt } from "./reach.js";
import { readScreen } from "./walk.js";

export class Snapshot {
  readonly data: Screen;
  readonly #items: Item[];

  constructor(onRoot: Parameters<typeof readScreen>[0] = () => {}) {
    const { sifted, ...screen } = readScreen(onRoot);
    this.#items = screen.elements;
    this.data = { ...screen, elements: screen.elements.map((item) => item.toData()) };
  }

  has({ ref }: Item): boolean {
    return this.#items.some((item) => item.ref === ref);
  }

  boxOf(item: Item): Box {
    return this.data.elements[this.#items.indexOf(item)]?.box ?? item.box;
  }

  itemAt(node: Node | undefined, point?: Point): Item | undefined {
    return node && itemAt(this.#items, node, point);
  }

  /** The control that the node is part of, else what it shows as. */
  controlAt(node: Node | undefined, point?: Point): Item | undefined {
    const tree = Tree.of(this.data);
    const element = tree.get(this.itemAt(node, point)?.ref);
    return element && this.#items[this.data.elements.indexOf(controlOf(tree, element))];
  }
}
