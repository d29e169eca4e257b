// Secrets on a screen that was made from pixels, where one may be misread, or be taken for a row of icons.
import { isFromPixels, isLike, shapeOf, UNREADABLE } from "./locate/crops.js";
import type { Screen, ScreenElement } from "./screen.js";

/** A secret may be misread in one letter for each `per` beyond its first few. Shorter ones are too like plain words. */
const SLIPS = { beyond: 4, per: 3 };

/** The screen with each text that is nearly one of the secrets made unreadable, since masking would pass it by. */
export function withoutMisreadings(screen: Screen, secrets: string[]): Screen {
  if (secrets.length === 0 || !screen.elements.some(({ ref }) => isFromPixels(ref))) return screen;
  const hidden = (text: string): string => (secrets.some((each) => isMisread(each, text)) ? UNREADABLE : text);
  const elements = screen.elements.map((element) => {
    const { ref, name, value } = element;
    return isFromPixels(ref) ? { ...element, name: hidden(name), ...(value && { value: hidden(value) }) } : element;
  });
  return { ...screen, elements };
}

/** The element with a digest in place of its crop, unless it looks like one that was pressed. */
export function withoutShape(
  element: ScreenElement,
  pressed: string[],
  digest: (crop: string) => string,
): ScreenElement {
  const crop = element.attributes?.crop;
  if (!crop || (shapeOf(element) && pressed.some((shape) => isLike(shape, element)))) return element;
  return { ...element, attributes: { ...element.attributes, crop: digest(crop) } };
}

/** Whether some part of the text, with its exact copies taken out, is within a few slips of the secret. */
function isMisread(secret: string, text: string): boolean {
  const wanted = [...secret.replace(/\s/g, "")];
  const allowed = Math.max(0, Math.floor((wanted.length - SLIPS.beyond) / SLIPS.per));
  if (wanted.length <= SLIPS.beyond) return false;
  // The fewest slips with which each beginning of the secret ends at the current letter of the text.
  let slips = Array.from({ length: wanted.length + 1 }, (_, length) => length);
  for (const letter of text.replaceAll(secret.trim(), "").replace(/\s/g, "")) {
    const next = [0];
    wanted.forEach((each, at) => {
      const replaced = (slips[at] as number) + Number(each !== letter);
      next.push(Math.min(replaced, (slips[at + 1] as number) + 1, (next[at] as number) + 1));
    });
    slips = next;
    if ((slips.at(-1) as number) <= allowed) return true;
  }
  return false;
}
