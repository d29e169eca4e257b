// Where a drag ended, as an identity.
import type { Action } from "../action.js";
import { elementAt } from "../locate/ground.js";
import { CONTROLS } from "../locate/roles.js";
import type { Point, ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import type { Move } from "./moves.js";
import { identify } from "./targets.js";
import type { Wording } from "./wording.js";

type Drag = Extract<Action, { type: "drag" }>;

/** What the goal names at the place of the drop: the thing there, or the column or list that it is in. */
export function namedDrop({ element, before: tree }: Move, { to }: Drag, wording: Wording): ScreenElement | undefined {
  const hit = "ref" in to ? tree.get(to.ref) : elementAt(tree, to);
  const own = element ? tree.lineage(element) : [];
  return (hit ? tree.lineage(hit) : [])
    .filter((place) => !own.includes(place))
    .flatMap((place) => [place, ...tree.children(place).slice(0, 1)])
    .find(({ name }) => Object.values(wording.values).includes(name) || wording.mentions(name));
}

/** Gives nothing where only the place mattered, as on a canvas or a slider, or among records that the goal does not name. */
export function dropOf(move: Move, drag: Drag, wording: Wording): { to: Target; spot?: Point } | undefined {
  const { before: tree, element: dragged } = move;
  const hit = "ref" in drag.to ? tree.get(drag.to.ref) : elementAt(tree, drag.to);
  if (!hit || !dragged || tree.lineage(dragged).includes(hit) || hit.attributes?.tag === "canvas") return undefined;
  const named = namedDrop(move, drag, wording);
  const element = named ?? hit;
  const to = identify({
    tree,
    element,
    wording,
    nameValues: CONTROLS.has(element.role) ? wording.naming : wording.values,
  });
  if (!to || "ref" in drag.to || element !== hit) return to && { to };
  // The half of a row that takes the drop says whether it goes before or after.
  const { x, y, width, height } = hit.box;
  const share = (part: number): number => Math.round(part * 100) / 100;
  return { to, spot: { x: share((drag.to.x - x) / width), y: share((drag.to.y - y) / height) } };
}
