// A picture of the screen that shows no secret.
import { isFromPixels, UNREADABLE } from "../locate/crops.js";
import { isPassword } from "../locate/roles.js";
import { Tree } from "../locate/tree.js";
import type { Run } from "../run/run.js";
import type { Box, Screen, ScreenElement } from "../screen.js";
import type { Vault } from "../vault.js";
import type { Size } from "./conversation.js";

/** Paints over boxes, given in the units of `size`, in a PNG of any scale. */
export type Cover = (png: Uint8Array, size: Size, boxes: Box[]) => Promise<Uint8Array>;

const MAX_TRIES = 3;

/** Gives nothing if the executor takes no pictures. */
export async function coveredScreenshot({ surface, vault, settings }: Run): Promise<Uint8Array | undefined> {
  if (vault.names.length === 0) return surface.screenshot();
  let before = boxesToCover(await surface.observe(), vault);
  for (let tries = 1; ; tries++) {
    const png = await surface.screenshot();
    if (!png) return undefined;
    const screen = await surface.observe();
    const after = boxesToCover(screen, vault);
    if (JSON.stringify(after) === JSON.stringify(before)) return settings.cover(png, screen.size, after);
    // A secret that keeps moving could be anywhere in the picture.
    if (tries === MAX_TRIES) return settings.cover(png, screen.size, [{ x: 0, y: 0, ...screen.size }]);
    before = after;
  }
}

/** The smallest elements that hold a secret. One may be spread over several, as a code is over its boxes. */
function boxesToCover(screen: Screen, vault: Vault): Box[] {
  const tree = Tree.of(screen);
  const boxes: Box[] = [];
  const isTelling = (text: string): boolean => vault.mask(text) !== text;

  /** Gives the text that is left showing. */
  function visit(element: ScreenElement): string {
    const { name, value, options = [], box } = element;
    const inside = tree.children(element).map(visit).join("");
    const texts = [name, value ?? "", inside, ...options];
    const mayBeMisread = isFromPixels(element.ref) && `${name}${value}`.includes(UNREADABLE);
    if (!texts.some(isTelling) && !mayBeMisread && !(isPassword(element) && value)) return inside || (value ?? name);
    boxes.push(box);
    return "";
  }
  const rest = screen.elements.filter(({ parent }) => !tree.get(parent)).map(visit);
  return isTelling(rest.join("")) ? [{ x: 0, y: 0, ...screen.size }] : boxes;
}
