// One element of the screen, with the node behind it.
import { TEXT_FIELDS, TOGGLES } from "../../../core/locate/roles.js";
import type { Box, ScreenElement } from "../../../core/screen.js";
import { squash } from "../../../core/template.js";
import { boxOf } from "./dom.js";
import { codeIn, isEditor } from "./editors.js";

const ATTRIBUTES = ["id", "name", "class", "data-testid"];
/** Classes that come and go with the focus, the pointer, typing or an animation. */
const PASSING_CLASSES = [
  /(^|[-_])(focused|hovered|animating|focus-visible|focus-within)$/i,
  /(^|(is|has|state|ace)[-_])(focus|hover)$/,
  /-(enter|leave|exit|appear)-(active|from|to|done)$/,
  /^ng-(dirty|pristine|(un)?touched|(in)?valid)$/,
];
const MAX_REMEMBERED = 5000;
const lastingClasses = new Map<string, string>();

// Refs from an earlier document must not name anything in this one.
const documentTag = Math.random().toString(36).slice(2, 5);
const refs = new WeakMap<Node, string>();
let refCount = 0;

/** The fields that the browser's own validation has stopped a form for. */
export const rejectedFields = new WeakSet<EventTarget>();

export class Item implements ScreenElement {
  readonly ref: string;
  role: string;
  name: string;
  declare parent?: string;
  declare value?: string;
  declare checked?: boolean;
  declare disabled?: boolean;
  declare focused?: boolean;
  declare selected?: boolean;
  declare invalid?: boolean;
  declare modal?: boolean;
  declare options?: string[];
  declare attributes?: Record<string, string>;
  /** What takes its input. For a text that shares its parent with other things, that parent. */
  readonly element: HTMLElement;
  /** The first and last node of such a text. */
  readonly run?: [Node, Node];
  children: Item[] = [];

  constructor(element: HTMLElement, role: string, name: string, run?: [Node, Node]) {
    const node = run?.[0] ?? element;
    this.ref = refs.get(node) ?? `${documentTag}${(++refCount).toString(36)}`;
    refs.set(node, this.ref);
    this.element = element;
    this.role = role;
    this.name = name;
    this.run = run;
    if (!run) this.takeAttributes(element);
  }

  /** Measured only when asked for, since that costs more than all the rest. */
  get box(): Box {
    const { ownerDocument } = this.element;
    if (!this.run) return boxOf(this.element.getBoundingClientRect(), ownerDocument);
    const range = ownerDocument.createRange();
    range.setStartBefore(this.run[0]);
    range.setEndAfter(this.run[1]);
    return boxOf(range.getBoundingClientRect(), ownerDocument);
  }

  /** Takes those that it does not have yet. */
  takeAttributes(element: Element): void {
    if (!element.hasAttributes()) return;
    for (const key of ATTRIBUTES) {
      const given = element.getAttribute(key);
      const value = key === "class" ? given && lasting(given) : given;
      if (value && !this.attributes?.[key]) this.setAttribute(key, value);
    }
  }

  setAttribute(key: string, value: string): void {
    this.attributes ??= {};
    this.attributes[key] = value;
  }

  readState(): void {
    const { element, role } = this;
    const field = element as HTMLInputElement;
    const isTrue = (attribute: string): boolean => element.getAttribute(attribute) === "true";
    if (element.localName === "select") {
      const { options, selectedOptions } = element as unknown as HTMLSelectElement;
      this.options = [...options].map(({ label }) => squash(label));
      this.value = [...selectedOptions].map(({ label }) => squash(label)).join(", ");
    } else if (field.type === "file") {
      this.value = [...(field.files ?? [])].map(({ name }) => name).join(", ");
    } else if (isEditor(element)) {
      this.value = codeIn(element);
    } else if (TOGGLES.has(role)) {
      this.checked = element.localName === "input" ? field.checked : isTrue("aria-checked");
      if (element.hasAttribute("value")) this.setAttribute("value", field.value);
    } else if (TEXT_FIELDS.has(role) || role === "slider") {
      const text =
        typeof field.value === "string"
          ? field.value
          : (element.getAttribute("aria-valuenow") ?? element.innerText.trim());
      this.value = field.type === "password" ? "•".repeat(text.length) : text;
    }
    if (element.localName === "input") this.setAttribute("type", field.type);
    if (element.localName === "a" && typeof (element as unknown as HTMLAnchorElement).href === "string") {
      this.setAttribute("href", (element as unknown as HTMLAnchorElement).href);
    }
    if (element.matches(":disabled") || isTrue("aria-disabled")) this.disabled = true;
    if (isTrue("aria-invalid") || (rejectedFields.has(element) && !field.validity.valid)) this.invalid = true;
    if (element.hasAttribute("aria-selected") || element.hasAttribute("aria-pressed")) {
      this.selected = isTrue("aria-selected") || isTrue("aria-pressed");
    }
  }

  toData(): ScreenElement {
    const { element, run, children, ...data } = this;
    return { ...data, box: this.box };
  }
}

function lasting(classes: string): string {
  const known = lastingClasses.get(classes);
  if (known !== undefined) return known;
  const names = squash(classes).split(" ");
  const passing = names.filter((name) => PASSING_CLASSES.some((each) => each.test(name)));
  // "fade-enter" goes with "fade-enter-active". By itself, "button-enter" may say what the button does.
  const kept = names.filter((name) => !passing.includes(name) && !passing.includes(`${name}-active`)).join(" ");
  if (lastingClasses.size < MAX_REMEMBERED) lastingClasses.set(classes, kept);
  return kept;
}
