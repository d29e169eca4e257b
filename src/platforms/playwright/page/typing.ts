// A run of typing in one field, as one action.
import type { Action, Where } from "../../../core/action.js";
import { codeIn, isEditor } from "./editors.js";

export class Typing {
  readonly element: HTMLElement;
  readonly #at: Where;
  /** What the field held, unless the typing replaced all of it. */
  readonly #kept: string;
  /** While there has been nothing but typing, that is the text: a field may reformat what it is given. */
  #typed: string | undefined = "";

  constructor(element: HTMLElement, at: Where) {
    this.element = element;
    this.#at = at;
    const { selectionStart: start, selectionEnd: end } = element as HTMLInputElement;
    const text = this.#text();
    const selected =
      typeof start === "number" ? text.slice(start, end ?? start) : `${element.ownerDocument.getSelection()}`;
    // An editor indents and completes as it goes, so only its text tells what was written.
    if (isEditor(element)) this.edit();
    this.#kept = selected.trim() === text.trim() ? "" : text;
  }

  add({ inputType, data, dataTransfer }: InputEvent): void {
    const text = /^insert(LineBreak|Paragraph)$/.test(inputType) ? "\n" : (data ?? dataTransfer?.getData("text/plain"));
    const isPlain = /^insert(Text|FromPaste|LineBreak|Paragraph)$/.test(inputType) && typeof text === "string";
    this.#typed = isPlain && this.#typed !== undefined ? this.#typed + text : undefined;
  }

  /** The caret has moved, or something was deleted. */
  edit(): void {
    this.#typed = undefined;
  }

  /** Text that was only added is typed, so that a skill does not copy one record's old text into the next. */
  action(): Action {
    const [kept, text] = [this.#kept, this.#text()];
    if (kept === "") return { type: "fill", at: this.#at, text: this.#typed ?? text };
    if (!text.startsWith(kept)) return { type: "fill", at: this.#at, text };
    return { type: "type", text: this.#typed ?? text.slice(kept.length) };
  }

  #text(): string {
    if (isEditor(this.element)) return codeIn(this.element);
    return (this.element as HTMLInputElement).value ?? this.element.innerText.trim();
  }
}
