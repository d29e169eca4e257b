// Where one text on the page ends and the next begins.
import { squash } from "../../../core/template.js";
import { isInline, textIn } from "./aria.js";
import { isElement, isRendered } from "./dom.js";

const HIGHLIGHT = /highlight|match|\bhl\b/i;

/** Inline formatting around words, with nothing in it to act on. */
export function isPhrase(element: Element): boolean {
  if (!isInline(element) || element.matches("[role], [onclick], [tabindex], [contenteditable], [aria-hidden=true]"))
    return false;
  return element.firstChild !== null && [...element.children].every(isPhrase);
}

/**
 * Whether neighbouring phrases read as one text. They must when a search has highlighted part of a name, or
 * "Acme Labs Europe" would pass for "Acme Labs". Spans that merely sit side by side are separate pieces of data.
 */
export function isOneText(run: Node[]): boolean {
  const phrases = run.filter(isElement);
  if (run.some((node) => !isElement(node) && /\S/.test(node.nodeValue ?? ""))) return true;
  const continues = (phrase: HTMLElement): boolean =>
    phrase.localName === "mark" || HIGHLIGHT.test(phrase.className) || /^ \S|\S $/.test(phrase.textContent ?? "");
  const isSpelled = run.length === phrases.length && phrases.every(({ textContent }) => textContent?.length === 1);
  return phrases.length > 1 && (phrases.some(continues) || (isSpelled && !phrases.some(hasHandCursor)));
}

/** Words in a sentence that a script has made into a link. */
export function isScriptedLink(node: Node): node is HTMLElement {
  if (!isElement(node) || !node.hasAttributes() || !node.parentElement) return false;
  return hasHandCursor(node) && !hasHandCursor(node.parentElement) && isRendered(node);
}

function hasHandCursor(element: Element): boolean {
  return getComputedStyle(element).cursor === "pointer";
}

export function textOfRun(run: Node[]): string {
  return squash(
    run.map((node) => (isElement(node) ? (isRendered(node) ? textIn(node) : "") : node.nodeValue)).join(""),
  );
}
