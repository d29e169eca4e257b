// Aiming the far end of a drag, by the same rule as any target: exactly one, or none.
import type { Action } from "../action.js";
import { describeTarget } from "../compile/intent.js";
import { PreactError } from "../errors.js";
import { locate, namesRecord } from "../locate/locate.js";
import { isOrderInDoubt } from "../locate/order.js";
import { Tree } from "../locate/tree.js";
import type { Attempt } from "../run/attempt.js";
import type { Step } from "../skill.js";
import { fill } from "../template.js";

export async function aimDrop(
  { run, values }: Attempt,
  { to, spot }: Extract<Step, { type: "drag" }>,
): Promise<Pick<Extract<Action, { type: "drag" }>, "to" | "spot">> {
  const screen = await run.surface.watched();
  const [place, ...others] = locate(Tree.of(screen), to, values);
  if (!place || others.length > 0) {
    const code = place ? "ambiguous" : namesRecord(to) ? "not_found" : "target_missing";
    const problem = place ? "is there several times" : "is not on the screen";
    throw new PreactError(code, `${fill(describeTarget(to), values)}, where it is to be dropped, ${problem}.`);
  }
  if (isOrderInDoubt(Tree.of(screen), place, to, values))
    throw new PreactError(
      "target_missing",
      "the texts of the record that it is to be dropped on may have changed places.",
    );
  if (!spot || !run.surface.isPolled) return { to: { ref: place.ref }, spot };
  // What is listed is in view here, so the spot is a point that any executor can reach.
  const { x, y, width, height } = place.box;
  return { to: { x: x + width * spot.x, y: y + height * spot.y } };
}
