// The page as a screen, in one pass.
import { CELLS, CONTROLS, DIALOGS, FIELDS, MESSAGES, PRESSABLES, TOGGLES } from "../../../core/locate/roles.js";
import type { Screen } from "../../../core/screen.js";
import { squash } from "../../../core/template.js";
import { givenName, hintedName, isInline, roleOf, textIn } from "./aria.js";
import { childrenOf, documentIn, focusedElement, isElement, isRendered } from "./dom.js";
import { Item } from "./item.js";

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
const HIGHLIGHT = /highlight|match|\bhl\b/i;

/** Plain containers that were found covering a target. They are reported as dialogs, which is what they act as. */
export const overlays = new WeakSet<Element>();

export interface PageScreen extends Screen {
  elements: Item[];
}

/** `onRoot` is told of each document and shadow root that the screen was read from. */
export function readScreen(onRoot: (root: Document | ShadowRoot) => void): PageScreen {
  const labels = new Map<Element, Element[]>();
  const focused = focusedElement();
  const elements: Item[] = [];

  function enter(root: Document | ShadowRoot): void {
    onRoot(root);
    for (const label of root.querySelectorAll("label")) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
  }

  function visit(element: HTMLElement, into: Item[], isInControl: boolean): void {
    if (SKIPPED.test(element.localName)) return;
    const role = overlays.has(element) ? "dialog" : roleOf(element);
    // A styled tick box is often hidden behind its label.
    if (!isRendered(element) && !(role && TOGGLES.has(role) && labels.get(element)?.some(isRendered))) return;
    const root = element.shadowRoot ?? documentIn(element);
    if (root) enter(root);
    if (role) visitRole(element, role, into, isInControl);
    else visitPlain(element, into, isInControl);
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
    const flush = (): void => {
      if (isOneText(run)) {
        const text = squash(
          run.map((node) => (isElement(node) ? (isRendered(node) ? textIn(node) : "") : node.nodeValue)).join(""),
        );
        if (text) items.push(new Item(element, "text", text, [run[0] as Node, run.at(-1) as Node]));
      } else {
        for (const node of run) if (isElement(node)) visit(node, items, isInControl);
      }
      run = [];
    };
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE || (isElement(child) && isPhrase(child))) {
        run.push(child);
      } else if (isElement(child)) {
        if (run.length > 0) flush();
        if (!isInControl || child.getAttribute("aria-hidden") !== "true") visit(child, items, isInControl);
      }
    }
    if (run.length > 0) flush();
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
  return { location: location.href, size: { width: innerWidth, height: innerHeight }, elements };
}

/** Inline formatting around words, with nothing in it to act on. */
function isPhrase(element: Element): boolean {
  if (!isInline(element) || element.matches("[role], [onclick], [tabindex], [contenteditable], [aria-hidden=true]"))
    return false;
  return element.firstChild !== null && [...element.children].every(isPhrase);
}

/**
 * Whether neighbouring phrases read as one text. They must when a search has highlighted part of a name, or
 * "Acme Labs Europe" would pass for "Acme Labs". Spans that merely sit side by side are separate pieces of data.
 */
function isOneText(run: Node[]): boolean {
  const phrases = run.filter(isElement);
  if (run.some((node) => !isElement(node) && /\S/.test(node.nodeValue ?? ""))) return true;
  const continues = (phrase: HTMLElement): boolean =>
    phrase.localName === "mark" || HIGHLIGHT.test(phrase.className) || /^ \S|\S $/.test(phrase.textContent ?? "");
  return phrases.length > 1 && phrases.some(continues);
}

function allText(item: Item): string {
  return FIELDS.has(item.role) ? "" : item.name || item.children.map(allText).filter(Boolean).join(" ");
}

/** Something with no text or role that a person can see is meant to be clicked. */
function addIcon(element: HTMLElement, into: Item[]): void {
  if (!element.hasAttributes() || (!element.hasAttribute("onclick") && getComputedStyle(element).cursor !== "pointer"))
    return;
  const item = new Item(element, "button", givenName(element) || hintedName(element));
  if (!item.name) markIcon(item);
  into.push(item);
}

function markIcon(item: Item): void {
  const { element } = item;
  const picture =
    element.localName === "img" ? element : (element.querySelector("use, img") ?? element.querySelector("[class]"));
  const icon =
    picture?.getAttribute("href") ?? picture?.getAttribute("src")?.split("/").at(-1) ?? picture?.getAttribute("class");
  if (icon) item.setAttribute("icon", icon.slice(0, 100));
}
