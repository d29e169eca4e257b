// Roles, names and states, as far as identity needs them. The full accessible-name algorithm asks for every node's
// computed style, which makes it many times slower than the rest of a step.
import { squash } from "../../../core/template.js";
import { childrenOf, isElement, isRendered } from "./dom.js";
import { isEditor } from "./editors.js";

const ROLES = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    button: "button",
    canvas: "img",
    dialog: "dialog",
    fieldset: "group",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    iframe: "document",
    img: "img",
    li: "listitem",
    main: "main",
    menu: "list",
    nav: "navigation",
    ol: "list",
    output: "status",
    progress: "progressbar",
    search: "search",
    summary: "button",
    table: "table",
    td: "cell",
    textarea: "textbox",
    tr: "row",
    ul: "list",
  }),
);
const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "button",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
  }),
);
const SILENT = /^(script|style|select|textarea|input|template|noscript)$/;
const INLINE = /^(span|b|i|em|strong|mark|small|u|s|sub|sup|code|abbr|time|font|bdi|kbd|q|cite|ins|del|wbr)$/;

export function roleOf(element: HTMLElement): string | undefined {
  if (isEditor(element)) return "textbox";
  const explicit = element.getAttribute("role")?.trim().split(" ")[0];
  if (explicit) return /^(none|presentation|generic|rowgroup|paragraph)$/.test(explicit) ? undefined : explicit;
  switch (element.localName) {
    case "a":
      return element.hasAttribute("href") ? "link" : undefined;
    case "input":
      return INPUT_ROLES.get((element as HTMLInputElement).type) ?? "textbox";
    case "select":
      return (element as HTMLSelectElement).multiple ? "listbox" : "combobox";
    case "th":
      return element.getAttribute("scope") === "row" ||
        (element.parentElement?.querySelector(":scope > td:not(:empty)") && !element.closest("thead"))
        ? "rowheader"
        : "columnheader";
    case "header":
    case "footer":
      if (element.parentElement !== document.body) return undefined;
      return element.localName === "header" ? "banner" : "contentinfo";
    case "svg":
      // A diagram's words can be read and clicked like any others.
      return element.querySelector("text") && !givenName(element) ? undefined : "img";
    case "section":
      return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") ? "region" : undefined;
    default:
      return (
        ROLES.get(element.localName) ??
        (element.hasAttribute("contenteditable") && element.isContentEditable ? "textbox" : undefined)
      );
  }
}

export function isInline(element: Element): boolean {
  return INLINE.test(element.localName);
}

/** The name that an author gave the element, as opposed to its content. */
export function givenName(element: HTMLElement, labels?: readonly Element[]): string {
  return squash((element.hasAttributes() && ariaName(element)) || (labels && textInAll(labels)) || nativeName(element));
}

function ariaName(element: HTMLElement): string | undefined {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/);
  const referred = ids?.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
  return (
    (referred && textInAll(referred.filter((each) => each !== element))) || element.getAttribute("aria-label")?.trim()
  );
}

function textInAll(elements: readonly Element[]): string {
  return elements.map(textIn).join(" ").trim();
}

/** The name of last resort. */
export function hintedName(element: HTMLElement): string {
  if (!element.hasAttributes()) return "";
  return squash(
    element.getAttribute("title") ||
      element.getAttribute("placeholder") ||
      element.getAttribute("aria-placeholder") ||
      "",
  );
}

/** The text that an element shows, without that of the fields inside it. */
export function textIn(element: Element): string {
  let text = "";
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
    if (!isElement(child) || SILENT.test(child.localName) || !isRendered(child)) continue;
    const own = child.getAttribute("aria-hidden") === "true" ? "" : (child.getAttribute("alt") ?? textIn(child));
    text += isInline(child) ? own : ` ${own} `;
  }
  return text;
}

function nativeName(element: HTMLElement): string {
  switch (element.localName) {
    case "input": {
      const { type, value, alt } = element as HTMLInputElement;
      if (type === "submit" || type === "reset") return value || type.replace(/^./, (initial) => initial.toUpperCase());
      return type === "button" ? value : alt;
    }
    case "img":
      return (element as HTMLImageElement).alt;
    case "table":
      return (element as HTMLTableElement).caption?.textContent ?? "";
    case "svg":
    case "fieldset":
      return element.querySelector(":scope > :is(title, legend)")?.textContent ?? "";
    default:
      return "";
  }
}
