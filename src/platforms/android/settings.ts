// Controls that cannot be set in one go: each touch needs a look at what it did.
import { PreactError, Unsupported } from "../../core/errors.js";
import { counterpart } from "../../core/locate/ground.js";
import { Tree } from "../../core/locate/tree.js";
import type { Aimed, Device } from "./device.js";
import { touch } from "./gestures.js";
import { pressing } from "./keyboard.js";

const MAX_PROBES = 9;

export async function select(
  device: Device,
  { element, point }: Aimed,
  option: string,
  signal?: AbortSignal,
): Promise<void> {
  if (element.role !== "combobox") throw new Unsupported("Only a drop-down can be selected from. Click the choice.");
  if (element.value === option) return;
  const closed = Tree.of((await device.lastLook()).screen);
  await device.stroke([touch(point)], signal);
  const { screen } = await device.look();
  if (counterpart(closed, element, Tree.of(screen)))
    throw new PreactError("no_effect", "The drop-down did not open a list of its own. Click it, and then the choice.");
  const [choice, twin] = screen.elements.filter(({ name, role }) => name === option && role !== "heading");
  if (choice && !twin) return device.stroke([touch(device.element(choice.ref).point)], signal);
  await device.adb.shell([pressing("GoBack")], signal);
  if (twin) throw new PreactError("ambiguous", `The drop-down has "${option}" twice. Choose it by hand.`);
  if (screen.elements.some(({ attributes }) => attributes?.scrollable))
    throw new Unsupported(`"${option}" is not among the first choices. Click the drop-down, and then the choice.`);
  throw new PreactError("not_found", `The drop-down has no "${option}". Give one of its choices.`);
}

/** The tree gives a slider's value and not its range, so the place for a value is found by halving the track. */
export async function slide(device: Device, { element }: Aimed, text: string, signal?: AbortSignal): Promise<void> {
  const [wanted, former] = [text, element.value].map((value) => Number.parseFloat(value ?? "")) as [number, number];
  if (Number.isNaN(wanted + former))
    throw new Unsupported("A slider is set to a number, and only if it shows its own. Drag it.", { final: true });
  const first = Tree.of((await device.lastLook()).screen);
  const { x, y, width, height } = element.box;
  let value = former;

  async function reach(goal: number): Promise<boolean> {
    let [low, high] = [x, x + width];
    for (let probes = 0; value !== goal && probes < MAX_PROBES; probes++) {
      const middle = (low + high) / 2;
      await device.stroke([touch({ x: middle, y: y + height / 2 })], signal);
      const now = counterpart(first, element, Tree.of((await device.look()).screen));
      if (now?.box.y !== y) throw new PreactError("no_effect", "The slider went away as it was set. Observe again.");
      value = Number.parseFloat(now.value ?? "");
      [low, high] = value < goal ? [middle, high] : [low, middle];
    }
    return value === goal;
  }

  if (await reach(wanted)) return;
  await reach(former);
  throw new PreactError(
    "refused",
    `The slider has no stop at ${wanted}, and is now at ${value}. Give a value that it has.`,
  );
}
