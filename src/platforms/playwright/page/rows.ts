// Passing over the rows of a long list that a wait has no use for. Only markup is remembered, which a mutation always
// reports. Styles and field values, which change unannounced, are read afresh for every row that is kept.
import { RECORDS } from "../../../core/locate/roles.js";
import { roleOf } from "./aria.js";
import { isElement } from "./dom.js";
import { type Scope, SINGULAR_ROLES } from "./scope.js";

/** A shorter list is read as quickly as it is sifted. */
const MIN_ROWS = 40;
const ALWAYS_READ = new RegExp(
  [
    // Fields, signs, and content that is not in the markup.
    '<(input(?![^>]* type="hidden")|select|textarea|h[1-6]|dialog|output|progress|iframe|slot|[a-z0-9]+-)',
    ` (role="(${[...SINGULAR_ROLES].join("|")}|columnheader)|contenteditable|aria-(labelledby|busy|invalid))`,
    '<(?!button|a )[^>]* class="[^"]*(error|danger|invalid)',
    String.raw`>\s*(loading|saving|sending|processing|searching|working|please wait)`,
    // An entry of a pager.
    String.raw`^<li[^>]*>(<[^>]*>|&\w+;|[^\p{L}<&]|go|to|page|next|prev(ious)?)*$`,
    // A row of headers, which names the columns.
    "^<tr(?![^]*<td)",
  ].join("|"),
  "u",
);

interface Row {
  node: Node;
  role: string;
  /** In lower case. Nothing if the row is always read. */
  markup?: string;
}

interface Sift {
  kept: Node[];
  isPartial: boolean;
}

const lists = new WeakMap<Element, List>();
let edits = 0;

/** Goes up whenever the content of a list that has been sifted changes. */
export function countEdits(): number {
  return edits;
}

/** The children that a screen needs. Nothing if the element is no long list. */
export function siftOf(element: Element, scope: Scope): Sift | undefined {
  if (element.childElementCount < MIN_ROWS || element.shadowRoot || element.localName === "slot") return undefined;
  const list = lists.get(element) ?? new List(element);
  lists.set(element, list);
  return list.sift(scope);
}

class List {
  readonly #element: Element;
  readonly #rows = new WeakMap<Node, Row>();
  #children?: Row[];
  readonly #observer = new MutationObserver((records) => this.#forget(records));
  /** Markup leaves out shadow trees. Rows are made alike, so the first and the last say whether there are any. */
  readonly #hasShadows: boolean;

  constructor(element: Element) {
    this.#element = element;
    this.#observer.observe(element, { subtree: true, childList: true, attributes: true, characterData: true });
    this.#hasShadows = [element.firstElementChild, element.lastElementChild].some(
      (row) => row && [row, ...row.querySelectorAll("*")].some(({ shadowRoot }) => shadowRoot),
    );
  }

  sift(scope: Scope): Sift {
    this.#forget(this.#observer.takeRecords());
    this.#children ??= this.#readChildren();
    const kept = this.#children.filter(
      ({ markup, role }) => markup === undefined || scope.some((mayHold) => mayHold(markup, role)),
    );
    return { kept: kept.map(({ node }) => node), isPartial: kept.length < this.#children.length };
  }

  /** The first and the last are always read, so that the list keeps its shape. */
  #readChildren(): Row[] {
    const { firstElementChild: first, lastElementChild: last } = this.#element;
    const children: Row[] = [];
    for (let node = this.#element.firstChild; node; node = node.nextSibling) {
      const isSifted = !this.#hasShadows && node !== first && node !== last && isElement(node);
      children.push(isSifted ? (this.#rows.get(node) ?? this.#read(node as HTMLElement)) : { node, role: "" });
    }
    return children;
  }

  #read(child: HTMLElement): Row {
    const role = roleOf(child) ?? "";
    const markup = RECORDS.has(role) ? child.outerHTML.normalize().toLowerCase() : undefined;
    const row = { node: child, role, markup: markup && ALWAYS_READ.test(markup) ? undefined : markup };
    this.#rows.set(child, row);
    return row;
  }

  #forget(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records) {
      this.#children = undefined;
      if (type !== "attributes") edits++;
      // A row may have been changed while it was out of the list.
      for (const node of addedNodes) this.#rows.delete(node);
      for (let at: Node | null = target; at && at !== this.#element; at = at.parentNode) this.#rows.delete(at);
    }
  }
}
