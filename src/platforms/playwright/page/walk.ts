// The page as a screen, in one pass.

import { COOKIES } from "../../../core/locate/dismiss.js";
import { CELLS, CONTROLS, DIALOGS, FIELDS, MESSAGES, PRESSABLES, TOGGLES } from "../../../core/locate/roles.js";
import type { Screen } from "../../../core/screen.js";
import { givenName, hintedName, roleOf } from "./aria.js";
import { childrenOf, documentIn, focusedElement, isElement, isRendered } from "./dom.js";
import { editorAround } from "./editors.js";
import { addIcon, markIcon } from "./icons.js";
import { Item } from "./item.js";
import { isNotice, overlays } from "./overlays.js";
import { isOneText, isPhrase, isScriptedLink, textOfRun } from "./phrases.js";
import { siftOf } from "./rows.js";
import type { Scope } from "./scope.js";

const SKIPPED = /^(script|style|template|noscript|head|br|hr|option|datalist|col|colgroup)$/;
/** Named by all that they contain. */
const NAMED_BY_CONTENT: ReadonlySet<string> = new Set([
  ...PRESSABLES,
  ...TOGGLES,
  ...MESSAGES,
  "heading",
  "columnheader",
]);
/** Named by their content when that is only text. */
const HOLDS_TEXT: ReadonlySet<string> = new Set([...CELLS, "listitem", "tooltip"]);

const MAX_ELEMENTS = 250_000;
const MAX_DEPTH = 600;

export interface PageScreen extends Screen {
  elements: Item[];
  /** The lists of which some rows were left out. */
  sifted: Element[];
}

/** `onRoot` is told of each document and shadow root that the screen was read from. `scope` narrows long lists. */
export function readScreen(onRoot: (root: Document | ShadowRoot) => void, scope?: Scope): PageScreen {
  const labels = new Map<Element, Element[]>();
  const focused = editorAround(focusedElement()) ?? focusedElement();
  const elements: Item[] = [];
  const sifted = new Set<Element>();
  let cookieMentions = 0;
  let visits = 0;
  let depth = 0;

  function enter(root: Document | ShadowRoot): void {
    onRoot(root);
    for (const label of root.querySelectorAll("label")) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
  }

  function visit(element: HTMLElement, into: Item[], isInControl: boolean): void {
    if (SKIPPED.test(element.localName)) return;
    const ownRole = roleOf(element);
    const role = overlays.has(element) && !DIALOGS.has(ownRole ?? "") ? "dialog" : ownRole;
    // A styled tick box is often hidden behind its label.
    if (!isRendered(element) && !(role && TOGGLES.has(role) && labels.get(element)?.some(isRendered))) return;
    const root = element.shadowRoot ?? documentIn(element);
    if (root) enter(root);
    const mentionsBefore = cookieMentions;
    if (++visits > MAX_ELEMENTS || ++depth > MAX_DEPTH) {
      const excess = depth > MAX_DEPTH ? `${MAX_DEPTH} levels of elements` : `${MAX_ELEMENTS} elements`;
      throw new Error(`The page shows over ${excess}. Start from a view that shows less.`);
    }
    if (role) visitRole(element, role, into, isInControl);
    else visitPlain(element, into, isInControl);
    depth--;

    const item = cookieMentions > mentionsBefore ? into.at(-1) : undefined;
    if (item && element.contains(item.element) && isNotice(element, item)) {
      item.role = "dialog";
      item.modal ??= false;
    }
  }

  function visitRole(element: HTMLElement, role: string, into: Item[], isInControl: boolean): void {
    const fades = DIALOGS.has(role) || MESSAGES.has(role) || role === "progressbar";
    if (fades && !element.checkVisibility({ opacityProperty: true })) return;
    const item = new Item(element, role, givenName(element, labels.get(element)));
    const isOpaque =
      role === "img" || /^(input|select|textarea|progress)$/.test(element.localName) || role === "textbox";
    const children = isOpaque ? [] : contentOf(element, isInControl || PRESSABLES.has(role));
    const isText = children.every((child) => child.role === "text" || child.role === "img");
    const content = (): string => children.map(allText).filter(Boolean).join(" ");

    if (element.localName === "output" && item.name) item.value = content();
    else if (MESSAGES.has(role)) item.name = content() || item.name;
    else if (NAMED_BY_CONTENT.has(role) || (HOLDS_TEXT.has(role) && isText)) item.name ||= content();
    item.name ||= hintedName(element);
    const isSaid =
      isText &&
      (NAMED_BY_CONTENT.has(role) || HOLDS_TEXT.has(role)) &&
      (children.length < 2 || role === "button" || MESSAGES.has(role));
    item.children = isSaid ? [] : children;

    if (CONTROLS.has(role)) item.readState();
    if (element === focused) item.focused = true;
    if (DIALOGS.has(role)) item.modal = overlays.has(element) || element.matches(":modal, [aria-modal=true]");
    if (role === "progressbar")
      item.value = element.getAttribute("aria-valuenow") ?? element.getAttribute("value") ?? undefined;
    if (element.localName === "canvas") item.setAttribute("tag", "canvas");
    if (!item.name && PRESSABLES.has(role)) markIcon(item);
    if (role !== "img" || item.name || element.localName === "canvas") into.push(item);
    else if (!isInControl) addIcon(element, into);
  }

  function visitPlain(element: HTMLElement, into: Item[], isInControl: boolean): void {
    const children = contentOf(element, isInControl);
    const [only] = children;
    if (element.getAttribute("aria-busy") === "true")
      into.push(new Item(element, "progressbar", "", [element, element]));
    if (!only) {
      if (!isInControl) addIcon(element, into);
    } else if (children.length > 1) {
      const container = new Item(element, "generic", "");
      container.children = children;
      into.push(container);
    } else if (only.run && only.element === element) {
      into.push(new Item(element, "text", only.name));
    } else {
      // A wrapper around one thing says nothing, except through the id or class that it lends a text.
      if (only.role === "text") only.takeAttributes(element);
      into.push(only);
    }
  }

  function contentOf(element: HTMLElement, isInControl: boolean): Item[] {
    const items: Item[] = [];
    let run: Node[] = [];
    const addText = (nodes: Node[]): void => {
      const text = textOfRun(nodes);
      if (COOKIES.test(text)) cookieMentions++;
      if (text) items.push(new Item(element, "text", text, [nodes[0] as Node, nodes.at(-1) as Node]));
    };
    const flush = (): void => {
      if (isOneText(run)) {
        let from = 0;
        for (const [index, node] of run.entries()) {
          if (isInControl || !isScriptedLink(node)) continue;
          addText(run.slice(from, index));
          visitRole(node, "link", items, false);
          from = index + 1;
        }
        addText(run.slice(from));
      } else {
        for (const node of run) if (isElement(node)) visit(node, items, isInControl);
      }
      run = [];
    };
    const sift = scope && !isInControl ? siftOf(element, scope) : undefined;
    for (const child of sift?.kept ?? childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE || (isElement(child) && isPhrase(child))) {
        run.push(child);
      } else if (isElement(child)) {
        if (run.length > 0) flush();
        if (!isInControl || child.getAttribute("aria-hidden") !== "true") visit(child, items, isInControl);
      }
    }
    if (run.length > 0) flush();
    if (sift?.isPartial) sifted.add(element);
    return items;
  }

  function list(item: Item, parent?: Item): void {
    if (parent) item.parent = parent.ref;
    elements.push(item);
    for (const child of item.children) list(child, item);
  }

  const top: Item[] = [];
  enter(document);
  if (document.body) top.push(...contentOf(document.body, false));
  for (const item of top) list(item);
  return { location: location.href, size: { width: innerWidth, height: innerHeight }, elements, sifted: [...sifted] };
}

function allText(item: Item): string {
  return FIELDS.has(item.role) ? "" : item.name || item.children.map(allText).filter(Boolean).join(" ");
}
