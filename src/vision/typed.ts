// OCR against what was typed. A secret that is misread by one letter is no longer masked, and is all but given away.

import { UNREADABLE } from "../core/locate/crops.js";
import type { Point, ScreenElement } from "../core/screen.js";
import { essence } from "../core/template.js";
import { encloses } from "../pictures/boxes.js";

/** Letters that most fonts draw alike. */
const LOOK_ALIKES = ["Il1|", "O0", `"“”`, "'‘’", "-–—"];
/** A shorter text that looks like a typed one may well be another. */
const MIN_ECHO_LENGTH = 6;
const REMEMBERED_TEXTS = 64;

export class Typed {
  /** Where the last click went, while nothing has moved the focus since. */
  focus?: Point;
  readonly #patterns = new Map<string, RegExp>();
  /** What the fields at these points were given, until they leave the screen. */
  #fields: { point: Point; text: string; label?: string }[] = [];

  leavePage(): void {
    this.focus = undefined;
    this.#fields = [];
  }

  note(text: string): void {
    const letters = [...text.replace(/\s/g, "")].map((letter) => {
      const alike = LOOK_ALIKES.find((group) => group.includes(letter));
      return alike ? `[${alike}]` : RegExp.escape(letter);
    });
    this.#patterns.delete(text);
    if (this.#patterns.size >= REMEMBERED_TEXTS) this.#patterns.delete(this.#patterns.keys().next().value as string);
    if (letters.length > 0) this.#patterns.set(text, new RegExp(letters.join(" ?"), "g"));
    if (this.focus) this.#fields.push({ point: this.focus, text });
  }

  /** Puts typed text in place of what was read where the two look the same, and marks the field that has focus. */
  correct(elements: ScreenElement[]): ScreenElement[] {
    const holds = ({ box, role }: ScreenElement, point?: Point): boolean =>
      role === "textbox" && point !== undefined && encloses(box, { ...point, width: 0, height: 0 });
    this.#fields = this.#fields.flatMap(({ point, text, label }) => {
      const field = elements.find((each) => holds(each, point) && each.name === (label ?? each.name));
      return field ? { point, text, label: field.name } : [];
    });
    return elements.map((element) => {
      const name = this.#respelled(element.name, MIN_ECHO_LENGTH);
      if (element.role !== "textbox") return { ...element, name };
      const typed = this.#fields.findLast(({ point }) => holds(element, point))?.text;
      return { ...element, name, value: this.#valueOf(element, typed), focused: holds(element, this.focus) };
    });
  }

  #valueOf({ value = "" }: ScreenElement, typed: string | undefined): string {
    if (typed === undefined || /^•*$/.test(value)) return this.#respelled(value, MIN_ECHO_LENGTH);
    const read = this.#respelled(value, 1);
    const isReformatted = /^\d+$/.test(essence(typed)) && essence(read) === essence(typed);
    return read.includes(typed) || isReformatted ? read : UNREADABLE;
  }

  #respelled(read: string, minLength: number): string {
    return this.#patterns
      .entries()
      .filter(([text]) => text.length >= minLength)
      .reduce((soFar, [text, pattern]) => soFar.replace(pattern, () => text.trim()), read);
  }
}
