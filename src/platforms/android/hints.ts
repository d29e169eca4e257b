// Older dumps have no hints: an empty field gives its hint as its text, and once it is filled the hint is gone.
import { isPassword } from "../../core/locate/roles.js";
import type { ScreenElement } from "../../core/screen.js";

/** Names each field that nothing else tells from the next one by the text that it showed first. It keeps that name. */
export class Hints {
  #earlier: ScreenElement[] = [];

  name(elements: ScreenElement[]): ScreenElement[] {
    const fields = unlabelled(elements);
    const named = new Map(fields.map((field) => [field, { ...field, name: this.#nameOf(field, fields) }]));
    this.#earlier = [...named.values()];
    return elements.map((element) => named.get(element) ?? element);
  }

  #nameOf(field: ScreenElement, fields: ScreenElement[]): string {
    const { value = "", focused, box } = field;
    const earlier = this.#earlier;
    if (earlier.some(({ name }) => name === value)) return value;
    const isSameForm = fields.some((other) => other !== field && earlier.some((then) => then.value === other.value));
    const mayBeIt = earlier.filter((then) => isSameForm && (focused || then.value === value));
    const inPlace = mayBeIt.find((then) => then.box.x === box.x && then.box.y === box.y);
    const [moved, twin] = mayBeIt.filter(
      (then) => !fields.some((other) => other !== field && other.value === then.value),
    );
    return ((twin ? undefined : moved) ?? inPlace)?.name ?? value;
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
