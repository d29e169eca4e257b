// Older dumps have no hints: an empty field gives its hint as its text, and once it is filled the hint is gone.
import type { Action } from "../../core/action.js";
import { isPassword } from "../../core/locate/roles.js";
import type { ScreenElement } from "../../core/screen.js";

const TYPING: ReadonlySet<string | undefined> = new Set(["fill", "type", "key"]);
/** These may move a form, and never lead to another record's. */
const MOVING: ReadonlySet<string | undefined> = new Set(["fill", "scroll"]);
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

/**
 * Names each field that nothing else tells from the next one by the text that it showed first, and by its place in the
 * form. Neither would do alone: the text may be a record's own value, which another record has in another field, and a
 * redesign changes the places.
 */
export class Hints {
  /** Every field seen so far, those that have scrolled out of view too. */
  #form: { first: string; value: string }[] = [];
  /** The place of the first field in view. */
  #top = 0;
  #lastAction?: Action["type"];

  note({ type }: Action): void {
    if (type === "open") this.#form = [];
    this.#lastAction = type;
  }

  name(elements: ScreenElement[]): ScreenElement[] {
    const fields = unlabelled(elements);
    const top = this.#placeOf(fields);
    // After a scroll this is the same form, at a place that is not known.
    if (top === undefined && this.#lastAction === "scroll") return elements;
    if (top === undefined) this.#form = [];
    this.#top = top ?? 0;
    for (const [index, { value = "" }] of fields.entries())
      this.#form[this.#top + index] = { first: this.#form[this.#top + index]?.first ?? value, value };
    return elements.map((element) =>
      fields.includes(element) ? { ...element, name: this.#nameAt(this.#top + fields.indexOf(element)) } : element,
    );
  }

  /** Where the fields in view begin in the form, if they are of that form and only one place fits. */
  #placeOf(fields: ScreenElement[]): number | undefined {
    const fits = (top: number): boolean => {
      const known = fields.filter((_, index) => top + index < this.#form.length);
      const changed = known.filter(({ value }, index) => value !== this.#form[top + index]?.value);
      const isTyped = TYPING.has(this.#lastAction) && changed.every(({ focused }) => focused);
      return changed.length < known.length && (changed.length === 0 || isTyped);
    };
    const [place, other] = (MOVING.has(this.#lastAction) ? [...this.#form.keys()] : []).filter(fits);
    if (this.#lastAction !== "scroll" && fits(this.#top)) return this.#top;
    return other === undefined ? place : undefined;
  }

  /** Fields that showed one text share a name, since nothing would show that they had changed places. */
  #nameAt(place: number): string {
    const text = this.#form[place]?.first ?? "";
    if (!text || this.#form.filter(({ first }) => first === text).length > 1) return text;
    return `${text} (${place + 1}${SUFFIXES[ORDINALS.select(place + 1)] ?? "th"} field)`;
  }
}

/** The nameless fields that have another beside them, with no words between and no id to tell the two apart. */
function unlabelled(elements: ScreenElement[]): ScreenElement[] {
  const line = elements.filter(({ role }) => role === "textbox" || role === "text");
  const isBare = (element?: ScreenElement): boolean => element?.role === "textbox" && !element.name;
  return line.filter(
    (field, index) =>
      isBare(field) &&
      !isPassword(field) &&
      [line[index - 1], line[index + 1]].some((next) => isBare(next) && next?.attributes?.id === field.attributes?.id),
  );
}
