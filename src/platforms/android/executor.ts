// The core's actions, as touches, keys and launches.
import type { Action, Where } from "../../core/action.js";
import { Missed, PreactError, Unsupported } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { counterpart, elementAt } from "../../core/locate/ground.js";
import { TEXT_FIELDS } from "../../core/locate/roles.js";
import { scrollerOf } from "../../core/locate/scrolling.js";
import { Tree } from "../../core/locate/tree.js";
import type { Point, Screen } from "../../core/screen.js";
import { sh } from "./adb.js";
import type { Aimed, Device } from "./device.js";
import { type Stroke, scrolling, swipe, touch } from "./gestures.js";
import { CLOSE_KEYBOARD, pressing } from "./keyboard.js";
import { launch } from "./launch.js";
import { select, slide } from "./settings.js";

const LONG_PRESS_MS = 1000;
const MAX_QUOTED = 300;
/** The tree does not say where the keyboard is. Nothing above this share of the screen's height is under it. */
const ABOVE_KEYBOARD = { upright: 0.45, turned: 0.2 };

/** An executor for a phone or an emulator. */
export class AndroidExecutor implements Executor {
  readonly platform = "android";
  readonly #device: Device;

  /** @hidden */
  /** @internal */
  constructor(device: Device) {
    this.#device = device;
  }

  async observe(): Promise<Screen> {
    return (await this.#device.look()).screen;
  }

  async act(action: Action, signal?: AbortSignal): Promise<unknown> {
    const device = this.#device;
    device.hints.note(action);
    switch (action.type) {
      case "click": {
        const { at, button = "left", count = 1, modifiers = [], holdMs } = action;
        if (button === "middle" || modifiers.length > 0) throw new Unsupported("A finger has no such button or key.");
        const stroke = touch(await this.#pointOf(at), holdMs ?? (button === "right" ? LONG_PRESS_MS : 0));
        return device.stroke(Array(count).fill(stroke), signal);
      }
      case "fill": {
        const aimed = await this.#aim(action.at);
        if (aimed.element.role === "slider") return slide(device, aimed, action.text, signal);
        if (!TEXT_FIELDS.has(aimed.element.role) || aimed.element.role === "combobox")
          throw new Unsupported("Only a text field or a slider can be filled.", { final: true });
        return device.fill(aimed, action, signal);
      }
      case "check": {
        const { element, point } = await this.#aim(action.at);
        if (element.checked === undefined) throw new Unsupported("That is no switch or tick box.", { final: true });
        return element.checked === action.checked ? undefined : device.stroke([touch(point)], signal);
      }
      case "select":
        return select(device, await this.#aim(action.at), action.option, signal);
      case "scroll":
        return action.dx || action.dy ? device.stroke([await this.#scrolling(action)], signal) : undefined;
      case "drag": {
        const to = "ref" in action.to ? device.element(action.to.ref).point : action.to;
        return device.stroke([swipe(await this.#pointOf(action.at), to)], signal);
      }
      case "type":
        return device.type(action, signal);
      case "key":
        return device.adb.shell([pressing(action.keys)], signal);
      case "back":
        return device.adb.shell([pressing("GoBack")], signal);
      case "open":
        return launch(device.adb, action.target, signal);
      default:
        throw new Unsupported(`Android cannot ${action.type}.`);
    }
  }

  screenshot(): Promise<Uint8Array> {
    return this.#device.screenshot();
  }

  /** Runs a program on the device and gives its output, as for a setting or a verifier. Each argument stays one word. */
  async shell(program: string, ...args: string[]): Promise<string> {
    const command = [program, ...args].map((word) => sh`${word}`).join(" ");
    const { status, stdout, text } = await this.#device.adb.ask(command);
    if (status === 0) return stdout.toString();
    const cause = `${status === undefined ? "no answer" : `exit status ${status}`}: ${text.trim().slice(0, MAX_QUOTED)}`;
    throw new PreactError("executor_failed", `${program} failed on the device (${cause}). Try it in \`adb shell\`.`);
  }

  /** Saves the emulator's state under a name, in place of any snapshot of that name. Gives a `reset` that loads it. */
  async snapshot(name: string): Promise<() => Promise<void>> {
    await this.#snapshot("SaveSnapshot", name);
    return () => this.restore(name);
  }

  /** Loads one of the emulator's snapshots. */
  async restore(name: string): Promise<void> {
    await this.#snapshot("LoadSnapshot", name);
    // The emulator's link to adb drops as it loads.
    await this.#device.adb.run(["wait-for-device"]);
  }

  /** Stops the tree server, and closes the gRPC connection. The next call opens them again. */
  close(): Promise<void> {
    return this.#device.close();
  }

  async #snapshot(method: "SaveSnapshot" | "LoadSnapshot", name: string): Promise<void> {
    const emulator = await this.#device.emulator();
    const advice = "Install @grpc/grpc-js and @grpc/proto-loader, and start the emulator with -grpc-use-token.";
    if (!emulator) throw new PreactError("reset_failed", `Snapshots need an emulator's gRPC service. ${advice}`);
    await emulator.snapshot(method, name);
  }

  async #pointOf(at: Where): Promise<Point> {
    return "ref" in at ? (await this.#aim(at)).point : at;
  }

  /** A tap on something under the keyboard would type a letter, so that is closed first. */
  async #aim(at: Where): Promise<Aimed> {
    const device = this.#device;
    const { screen, isKeyboardUp } = await device.lastLook();
    const tree = Tree.of(screen);
    const aimed = device.element("ref" in at ? at.ref : (elementAt(tree, at)?.ref ?? "at that point"));
    const { width, height } = screen.size;
    if (!isKeyboardUp || aimed.point.y < height * ABOVE_KEYBOARD[width < height ? "upright" : "turned"]) return aimed;

    const look = await this.#closeKeyboard();
    const same = counterpart(tree, aimed.element, Tree.of(look));
    if (!same) throw new Missed("The element went away as the keyboard closed. Observe again.");
    return device.element(same.ref);
  }

  async #closeKeyboard(): Promise<Screen> {
    await this.#device.adb.shell([CLOSE_KEYBOARD]);
    const { screen, isKeyboardUp } = await this.#device.look();
    if (isKeyboardUp) throw new Unsupported("The keyboard stays in the way. Close it on the device.", { final: true });
    return screen;
  }

  /** A swipe over the keyboard would type a word, so that is closed first. */
  async #scrolling({ at, dx, dy }: Extract<Action, { type: "scroll" }>): Promise<Stroke> {
    const { screen, isKeyboardUp } = await this.#device.lastLook();
    const tree = Tree.of(screen);
    const under = at && ("ref" in at ? this.#device.element(at.ref).element : elementAt(tree, at));
    const box = (dy ? scrollerOf(tree, under) : under)?.box ?? { x: 0, y: 0, ...screen.size };
    if (isKeyboardUp) await this.#closeKeyboard();
    return scrolling(box, dx, dy);
  }
}
