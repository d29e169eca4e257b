// Loosening a text that holds a value, so that it fits the next record's text too.
import { SEPARATOR } from "../locate/records.js";
import { slotsOf } from "../template.js";

/** In "Order {id} – Acme", the part without a value is this record's own, and will differ for the next. */
export function aroundValues(template: string, keeps: (piece: string) => boolean = () => false): string {
  return template
    .split(SEPARATOR)
    .map((piece, index, pieces) => {
      const isLabel = pieces[index + 1] === ": ";
      return index % 2 || piece === "" || isLabel || keeps(piece) || slotsOf(piece).length > 0 ? piece : "{*}";
    })
    .join("");
}

/** Of a sentence, only the first value and the word on either side, which show where that value ends. */
export function besideValues(template: string): string {
  const [, head, middle, tail] =
    /^(.*?)((?:\S+ )?\S*\{[\p{L}_][^{}]*\}(?:\S+| \S+)?)(.*)$/su.exec(aroundValues(template)) ?? [];
  return middle === undefined ? template : `${head && "{*}"}${middle}${tail && "{*}"}`;
}
