// One look at the device: the screen for the core, and what input needs to know of it.
import { centreOf } from "../../core/locate/ground.js";
import type { Point, Screen, ScreenElement } from "../../core/screen.js";
import type { Hints } from "./hints.js";
import { type Part, partsOfWindow } from "./parts.js";
import type { Hierarchy } from "./views.js";

export interface Look {
  screen: Screen;
  /** Where to touch each element, by its ref. */
  grips: ReadonlyMap<string, Point>;
  isKeyboardUp: boolean;
  /** Whether the screen's units are the display's own: it is neither turned nor resized. */
  isNative: boolean;
}

/** Prints what the tree leaves out. */
export const DISPLAY_FACTS = "wm size; dumpsys input_method | grep mInputShown";

/** `facts` is what `DISPLAY_FACTS` printed. Refs begin with `tag`, so that none outlives its look. */
export function lookOf({ root, rotation, hasHints }: Hierarchy, facts: string, tag: string, hints: Hints): Look {
  const elements: ScreenElement[] = [];
  const grips = new Map<string, Point>();
  const list = ({ children, grip, ...part }: Part, parent?: string): void => {
    const ref = `${tag}-${elements.length}`;
    elements.push({ ref, parent, ...part });
    grips.set(ref, centreOf(grip ?? part.box));
    for (const child of children) list(child, ref);
  };
  for (const part of partsOfWindow(root)) list(part);

  const sizes = [...facts.matchAll(/size: (\d+)x(\d+)/g)].map((match) => match.slice(1).map(Number));
  const upright = sizes.at(-1) ?? [];
  const { x, y, ...extent } = root.box;
  const [width = x + extent.width, height = y + extent.height] = rotation % 2 ? upright.toReversed() : upright;
  return {
    screen: {
      app: root.app,
      location: root.app,
      size: { width, height },
      elements: hasHints ? elements : hints.name(elements),
    },
    grips,
    isKeyboardUp: facts.includes("mInputShown=true"),
    isNative: rotation === 0 && sizes.length === 1,
  };
}
