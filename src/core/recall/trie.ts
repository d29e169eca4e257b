import { isSpareComma, type PatternPart, type Token } from "./tokens.js";

/** A node holds this many patterns before it sorts them by their next word. */
const LEAF_SIZE = 4;
/** No word has a space in it. */
const SLOT = " ";

/** Narrows any number of patterns to the few that a sentence may fit, in a time that depends on the sentence. */
export class Trie<Item extends { pattern: PatternPart[] }> {
  readonly #depth: number;
  #items: Item[] = [];
  #children?: Map<string, Trie<Item>>;

  constructor(depth: number = 0) {
    this.#depth = depth;
  }

  add(item: Item): void {
    const part = item.pattern[this.#depth];
    if (this.#children && part) {
      const child = this.#children.get(part.word ?? SLOT) ?? new Trie<Item>(this.#depth + 1);
      this.#children.set(part.word ?? SLOT, child);
      child.add(item);
    } else if (this.#items.push(item) > LEAF_SIZE && !this.#children) {
      this.#children = new Map();
      for (const each of this.#items.splice(0)) this.add(each);
    }
  }

  candidates(tokens: Token[]): Item[] {
    const found: Item[] = [];
    // Each node that the sentence can reach, with the places in the sentence where it then stands, in rising order.
    const reached = new Map<Trie<Item>, number[]>([[this, [0]]]);
    const reach = (node: Trie<Item> | undefined, place: number): void => {
      if (node && !reached.get(node)?.push(place)) reached.set(node, [place]);
    };
    for (const [node, places] of reached) {
      found.push(...node.#items);
      const children = node.#children;
      if (!children) continue;
      for (const place of places) {
        reach(children.get(tokens[place]?.word ?? ""), place + 1);
        if (isSpareComma(tokens, place)) reach(children.get(tokens[place + 1]?.word ?? ""), place + 2);
      }
      const slot = children.get(SLOT);
      for (let end = (places[0] ?? 0) + 1; slot && end <= tokens.length; end++) reach(slot, end);
    }
    return found;
  }
}
