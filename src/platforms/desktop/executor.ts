// The executor for any desktop: it shows the window in front, and turns actions into a driver's inputs.
import * as z from "zod";
import type { Action, Where } from "../../core/action.js";
import { Missed, PreactError, Unsupported } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { centreOf, contains, elementAt } from "../../core/locate/ground.js";
import { Tree } from "../../core/locate/tree.js";
import type { Point, Screen, ScreenElement } from "../../core/screen.js";
import type { Command, Driver, Input, Widget } from "./driver.js";
import { chordOf } from "./keys.js";
import { isCovered, type Layout, layOut, type Placed, wheelPoint } from "./layout.js";
import { poll } from "./wait.js";

export interface AppOptions {
  /** Names for programs that need arguments, such as `{ editor: ["mousepad", "--disable-server"] }`. */
  apps?: Record<string, Command>;
}

export const appsSchema = z.record(z.string(), z.tuple([z.string().min(1)], z.string())).optional();

const LOCK_SCREENS = /^(loginwindow|ScreenSaverEngine|LockApp(\.exe)?|light-locker|\w+-screensaver(-dialog)?)$/i;
/** As one window gives way to another, neither is in front. */
const HANDOVER_MS = 400;
const REACTION_MS = 3000;
const PIXELS_PER_NOTCH = 100;
const MAX_TYPED_LENGTH = 10_000;

export class WindowExecutor implements Executor {
  readonly platform: string;
  readonly #driver: Driver;
  readonly #commands: Map<string, Command>;
  /** What each app was opened as, by the name that it reports. A run's bounds are in the host's names. */
  readonly #openedAs = new Map<string, string>();
  #screen?: Screen;
  #layout = layOut(undefined);

  constructor(platform: string, driver: Driver, { apps = {} }: AppOptions) {
    this.platform = platform;
    this.#driver = driver;
    this.#commands = new Map(Object.entries(apps));
  }

  async observe(): Promise<Screen> {
    this.#screen = undefined;
    const size = await this.#driver.size();
    const front = await poll(HANDOVER_MS, () => this.#driver.front());
    this.#layout = layOut(front);
    if (front && isLockScreen(front.app, this.#layout.elements))
      throw new PreactError("device_locked", "The screen is locked. Unlock it, and keep it from locking during runs.");
    const app = front && (this.#openedAs.get(front.app) ?? front.app);
    this.#screen = { app, location: app ?? "desktop", size, elements: this.#layout.elements };
    return this.#screen;
  }

  async act(action: Action, signal?: AbortSignal): Promise<void> {
    const send = (...inputs: Input[]): Promise<void> => this.#driver.send(inputs, signal);
    switch (action.type) {
      case "open":
        return this.#open(action.target, signal);
      case "click": {
        const { at, ...click } = action;
        const { role, focused, disabled } = this.#widgetAt(at);
        const input = { ...click, ...this.#pointOf(at) };
        await (role === "textbox" && !focused && !disabled ? this.#clickInto(input, signal) : send(input));
        return;
      }
      case "hover":
        return send({ type: "move", ...this.#pointOf(action.at) });
      case "drag":
        return send({ type: "drag", ...this.#pointOf(action.at), to: this.#pointOf(action.to) });
      case "scroll":
        return send({ type: "wheel", ...this.#wheelPoint(action.at), dx: notches(action.dx), dy: notches(action.dy) });
      case "key":
        return send(chordOf(action.keys, this.#driver.commandKey));
      case "type":
        return send(
          typing(
            action.text,
            [...this.#layout.widgets.values()].findLast(({ focused }) => focused),
          ),
        );
      case "fill":
        return this.#fill(action.at, action.text, signal);
      case "check": {
        const { checked, selected } = this.#widgetAt(action.at);
        if ((checked ?? selected) === undefined) throw new Unsupported("That element has no state to set. Click it.");
        return (checked ?? selected) === action.checked
          ? undefined
          : this.act({ type: "click", at: action.at }, signal);
      }
      case "select":
        return this.#select(action.at, action.option, signal);
      default:
        throw new Unsupported(`A desktop has no "${action.type}" action. Use the app's own keys or buttons.`);
    }
  }

  screenshot(): Promise<Uint8Array> {
    return this.#driver.screenshot();
  }

  async close(): Promise<void> {
    await this.#driver.close?.();
  }

  async #open(target: string, signal?: AbortSignal): Promise<void> {
    this.#openedAs.set(await this.#driver.open(this.#commands.get(target) ?? [target], signal), target);
    // An app that has just come to the front may still be drawing itself, and drops keys until it has.
    let last = "";
    const isSteady = async (): Promise<true | undefined> => {
      const [then, { elements }] = [last, await this.observe()];
      last = JSON.stringify(elements);
      return (elements.length > 0 && last === then) || undefined;
    };
    await poll(REACTION_MS, isSteady, signal);
  }

  async #fill(at: Where, text: string, signal?: AbortSignal): Promise<void> {
    const field = this.#widgetAt(at);
    if (field.value === undefined) throw new PreactError("invalid_action", `A ${field.role} holds no text to fill.`);
    checkText(text, field);
    if (await field.setText?.(text)) return;
    const { commandKey } = this.#driver;
    const entry = text ? typing(text, field) : chordOf("Backspace", commandKey);
    if (!field.focused) {
      const point = this.#pointOf(at);
      const holders = await this.#clickInto({ type: "click", ...point }, signal);
      if (holders.length > 0 && !holders.some(({ box }) => contains(box, point)))
        throw new Missed("The field did not take the focus, so nothing was typed. Observe again.");
    }
    await this.#driver.send([chordOf("ControlOrMeta+a", commandKey), entry], signal);
  }

  /**
   * A window manager holds a click back for a moment and lets keys overtake it, so this waits for the focus to move.
   * Gives what has it then.
   */
  async #clickInto(click: Input, signal?: AbortSignal): Promise<ScreenElement[]> {
    let holders = focusedIn(this.#layout);
    const before = holders.map(placeOf).join();
    await this.#driver.send([click], signal);
    const hasMoved = async (): Promise<true | undefined> => {
      holders = focusedIn(layOut(await this.#driver.front()));
      return holders.map(placeOf).join() !== before || undefined;
    };
    await poll(REACTION_MS, hasMoved, signal);
    return holders;
  }

  async #select(at: Where, option: string, signal?: AbortSignal): Promise<void> {
    if (this.#widgetAt(at).value === option) return;
    const before = new Set(choicesIn(this.#screen).map(placeOf));
    await this.act({ type: "click", at }, signal);
    const opened = async (): Promise<ScreenElement[] | undefined> => {
      const choices = choicesIn(await this.observe()).filter((choice) => !before.has(placeOf(choice)));
      return choices.length > 0 ? choices : undefined;
    };
    const choices = await poll(REACTION_MS, opened, signal);
    const [choice, twin] = choices?.filter(({ name }) => name === option) ?? [];
    if (choice && !twin) return this.act({ type: "click", at: choice }, signal);
    if (choices) await this.act({ type: "key", keys: "Escape" }, signal);
    const shown = choices?.map(({ name }) => name).join(", ") ?? "nothing";
    throw new PreactError(
      twin ? "ambiguous" : "not_found",
      `"${option}" must be in the list once. It shows: ${shown}.`,
    );
  }

  #widgetAt(at: Where): Placed {
    const ref = "ref" in at ? at.ref : this.#screen && elementAt(Tree.of(this.#screen), at)?.ref;
    const widget = this.#screen && this.#layout.widgets.get(ref ?? "");
    if (!widget) throw new Missed("The window in front has no such element. Observe again.");
    return widget;
  }

  /** A point outside the window and its menus would be a click in some other app. */
  #pointOf(at: Where): Point {
    const { box } = this.#widgetAt(at);
    const { x, y } = "ref" in at ? centreOf(box) : at;
    if ("ref" in at && isCovered(this.#layout, at.ref, { x, y }))
      throw new Missed("A menu or pop-up lies over that element. Close it first.");
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** With no place, it is the window that is scrolled. */
  #wheelPoint(at: Where = { ref: this.#screen?.elements[0]?.ref ?? "" }): Point {
    const point = "ref" in at ? wheelPoint(this.#layout, this.#widgetAt(at).box) : at;
    if (!point) throw new PreactError("blocked", "The wheel would change a control there. Scroll with keys instead.");
    return this.#pointOf(point);
  }
}

function isLockScreen(app: string, elements: ScreenElement[]): boolean {
  // GNOME's is a part of its shell, so only its words tell.
  if (app === "gnome-shell") return elements.some(({ name }) => /to unlock$|^Log in as another user$/.test(name));
  return LOCK_SCREENS.test(app);
}

function typing(text: string, field: Widget | undefined): Input {
  checkText(text, field);
  if (text.length > MAX_TYPED_LENGTH)
    throw new PreactError(
      "invalid_action",
      `At most ${MAX_TYPED_LENGTH} characters can be typed at once. Split the text.`,
    );
  return { type: "text", text: text.replaceAll("\r\n", "\n") };
}

/** In a field of one line, a line break would submit the form and a tab would leave the field. */
function checkText(text: string, field: Widget | undefined): void {
  const isOneLine = field?.value !== undefined && !field.isMultiline;
  if (!/\p{Cc}|\p{Cs}/u.test(isOneLine ? text : text.replace(/\r?\n|\t/g, ""))) return;
  const what = isOneLine ? "a line break, a tab or another control character" : "a control character";
  throw new PreactError("invalid_action", `The text has ${what}, which this field cannot hold. Send it as a key.`);
}

function choicesIn(screen: Screen | undefined): ScreenElement[] {
  return screen?.elements.filter(({ role }) => /^(menuitem|listitem|cell)/.test(role)) ?? [];
}

function focusedIn({ elements }: Layout): ScreenElement[] {
  return elements.filter(({ focused, parent }) => focused && parent);
}

function placeOf({ name, box }: ScreenElement): string {
  return `${box.x} ${box.y} ${name}`;
}

function notches(pixels: number): number {
  return Math.sign(pixels) * Math.ceil(Math.abs(pixels) / PIXELS_PER_NOTCH);
}
