// The desktop that this process runs on.
import { existsSync } from "node:fs";
import type { App, Element, InputSim, Screenshot } from "@crowecawcaw/xa11y";
import { Missed, PreactError, Unsupported } from "../../../core/errors.js";
import type { Screen } from "../../../core/screen.js";
import type { Command, Driver, Front, Input, Modifier, Widget } from "../driver.js";
import { poll } from "../wait.js";
import { perform } from "./input.js";
import { Launcher } from "./launcher.js";
import { explain, type Library, loadLibrary, unlessGone, unreachable } from "./library.js";
import { readTree, windowsOf } from "./tree.js";

/** Long text is typed this many characters at a time, so that a stop or a change of window cuts it short. */
const BURST = /.{1,40}/gsu;
const OFF_THE_KEYBOARD = /[^ -~\n\t]/;
const ECHO_MS = 2000;

export class NativeDriver implements Driver {
  readonly commandKey: Modifier = process.platform === "darwin" ? "Meta" : "Control";
  readonly #launcher = new Launcher();
  readonly #stopFile: string;
  #isStopped = false;
  #connection?: { library: Library; sim: InputSim };
  #size?: Screen["size"];
  /** The window that was last read, which is the only one that input may go to. */
  #seen?: { app: App; window: Element; focus?: Element };

  constructor(stopFile: string) {
    this.#stopFile = stopFile;
  }

  stop(): void {
    this.#isStopped = true;
  }

  beginRun(): void {
    this.#size = undefined;
    this.#launcher.beginRun();
  }

  async size(): Promise<Screen["size"]> {
    this.#size ??= sizeOf(await this.#capture());
    return this.#size;
  }

  async screenshot(): Promise<Uint8Array> {
    const shot = await this.#capture();
    const { width, height } = sizeOf(shot);
    return (width === shot.width ? shot : shot.resize(width, height)).toPng();
  }

  async front(): Promise<Front | undefined> {
    const { library } = await this.#connect();
    this.#checkStop((message) => new PreactError("aborted", message));
    this.#seen = undefined;
    return this.#read(library).catch(unlessGone);
  }

  async send(inputs: Input[], signal?: AbortSignal): Promise<void> {
    const { sim } = await this.#connect();
    const bursts = inputs.flatMap(inBursts);
    for (const [index, input] of bursts.entries()) {
      signal?.throwIfAborted();
      // Only before the first is it true that nothing was sent.
      await this.#checkWindow((why) => (index === 0 ? new Missed(why) : new PreactError("aborted", why)));
      const isUntypable = input.type === "text" && process.platform === "linux" && OFF_THE_KEYBOARD.test(input.text);
      await (isUntypable ? this.#insert(sim, input.text) : perform(sim, input));
    }
  }

  async open(command: Command, signal?: AbortSignal): Promise<string> {
    const { library } = await this.#connect();
    this.#checkStop((message) => new PreactError("aborted", message));
    return (await this.#launcher.open(library, command, signal)).name;
  }

  close(): Promise<void> {
    return this.#launcher.close();
  }

  async #connect(): Promise<{ library: Library; sim: InputSim }> {
    if (this.#connection) return this.#connection;
    const library = await loadLibrary();
    try {
      await library.App.list();
      this.#connection = { library, sim: library.inputSim() };
      return this.#connection;
    } catch (error) {
      throw unreachable(explain(error));
    }
  }

  async #capture(): Promise<Screenshot> {
    const { library } = await this.#connect();
    return library.screenshot().catch((error: unknown) => {
      throw unreachable(explain(error, "Screen Recording"));
    });
  }

  async #read({ App, ShellSurface }: Library): Promise<Front | undefined> {
    const app = await App.foreground({ timeout: 0 });
    const windows = await windowsOf(app);
    if (!windows) return undefined;
    const menuBars = process.platform === "darwin" ? [(await ShellSurface.byKind("menu_bar")).asElement()] : [];
    let focus: Element | undefined;
    const adopt = (widget: Widget, element: Element): void => {
      if (!element.editable) return;
      if (element.focused) focus = element;
      widget.setText = (text) => this.#setText(element, text);
    };
    const roots = [windows.active, ...menuBars, ...windows.popups];
    const [window, ...popups] = await Promise.all(roots.map((root) => readTree(root, adopt)));
    if (!window) return undefined;
    this.#seen = { app, window: windows.active, focus };
    return { app: app.name, window, popups: popups.filter((popup) => popup !== undefined) };
  }

  async #setText(field: Element, text: string): Promise<boolean> {
    await this.#checkWindow((why) => new Missed(why));
    try {
      await field.focus();
      await field.setValue(text);
      return true;
    } catch (error) {
      if (error instanceof Error && error.name === "ActionNotSupportedError") return false;
      throw explain(error);
    }
  }

  /**
   * X11 can press only what the keyboard has, so other text is put in at the caret. That would leave a selection
   * standing, which typing replaces: a space typed and deleted first removes it.
   */
  async #insert(sim: InputSim, text: string): Promise<void> {
    const changed = async (from: string | null | undefined): Promise<Element | undefined> => {
      await this.front();
      return this.#seen?.focus?.value === from ? undefined : this.#seen?.focus;
    };
    await this.front();
    let field = this.#seen?.focus;
    if (!field) throw new Unsupported("Text beyond ASCII can be typed only into a text field. Click one first.");
    for (const key of ["Space", "Backspace"]) {
      const before: string | null = field.value;
      await sim.press(key);
      field = (await poll(ECHO_MS, () => changed(before))) ?? field;
    }
    await field.typeText(text);
  }

  #checkStop(error: (why: string) => PreactError): void {
    if (this.#isStopped) throw error("The emergency stop was pulled. Make a new executor to go on.");
    if (existsSync(this.#stopFile)) throw error(`The emergency stop is on. Remove ${this.#stopFile} to go on.`);
  }

  /** Input goes to whatever is in front, so that has to be the window that was aimed at, where it was. */
  async #checkWindow(error: (why: string) => PreactError): Promise<void> {
    this.#checkStop(error);
    const seen = this.#seen;
    const now = seen && (await windowsOf(seen.app).catch(unlessGone))?.active;
    const placeOf = ({ stableId, bounds }: Element): string => JSON.stringify([stableId, bounds]);
    if (!seen || !now || placeOf(now) !== placeOf(seen.window))
      throw error("The window has moved or is no longer in front, so no input was sent to it. Observe again.");
  }
}

function inBursts(input: Input): Input[] {
  if (input.type !== "text" || OFF_THE_KEYBOARD.test(input.text)) return [input];
  return (input.text.match(BURST) ?? []).map((text) => ({ type: "text", text }));
}

/** Boxes and input are in points, and a Retina display has two pixels to each. */
function sizeOf(shot: Screenshot): Screen["size"] {
  const across = (x: number): number => shot.desktopToImage(x, 0)[0] as number;
  const scale = shot.mappingAvailable ? (across(100) - across(0)) / 100 : shot.scale;
  return { width: Math.round(shot.width / scale), height: Math.round(shot.height / scale) };
}
