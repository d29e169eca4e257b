// The browser's own boxes as part of a screen, so that they are learned and replayed like any other dialog.
import { setTimeout as sleep } from "node:timers/promises";
import type { Dialog, Page } from "playwright-core";
import type { Action } from "../../core/action.js";
import { Missed, Unsupported } from "../../core/errors.js";
import type { Point, Screen, ScreenElement } from "../../core/screen.js";
import { squash } from "../../core/template.js";
import { ignoreClosed } from "./channel.js";
import type { NativeBox, Note } from "./protocol.js";

export const BOX_REFS = {
  dialog: "box",
  message: "box-message",
  field: "box-field",
  ok: "box-ok",
  cancel: "box-cancel",
};
const LINE = { x: 200, width: 400, height: 40 };

export function withBox(screen: Screen, { type, message, text }: NativeBox): Screen {
  const name = squash(message);
  const parts: Omit<ScreenElement, "box">[] = [
    { ref: BOX_REFS.message, role: "text", name },
    ...(type === "prompt"
      ? [{ ref: BOX_REFS.field, role: "textbox", name: "Answer", value: text, focused: true }]
      : []),
    { ref: BOX_REFS.ok, role: "button", name: "OK" },
    { ref: BOX_REFS.cancel, role: "button", name: "Cancel" },
  ];
  const box = { ...LINE, y: 0, height: LINE.height * parts.length };
  const elements = [
    ...screen.elements.map(({ focused, ...element }) => element),
    { ref: BOX_REFS.dialog, role: "alertdialog", name, modal: true, box },
    ...parts.map((part, line) => ({ ...part, parent: BOX_REFS.dialog, box: { ...LINE, y: LINE.height * line } })),
  ];
  return { ...screen, elements };
}

/** How long after a box the page's note of what lies behind it may come. */
const NOTE_MS = { poll: 10, longest: 1000 };

/** The boxes of one page. */
export class Boxes {
  /** An alert asks nothing, so it is closed at once. Its text shows as a message until the next action. */
  alert?: string;
  readonly #page: Page;
  readonly #onOpen: () => void;
  #open?: NativeBox & { dialog: Dialog };
  #behind?: Screen;

  constructor(page: Page, onOpen: () => void) {
    this.#page = page;
    this.#onOpen = onOpen;
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** Whether the host answers this page's boxes itself. */
  get areTheHosts(): boolean {
    const listeners = [this.#page, this.#page.context()].flatMap((each) => dialogListeners(each));
    return listeners.some((listener) => listener !== this.#onDialog);
  }

  /** While it is not listening, Playwright dismisses them. A box that is still open when it stops is dismissed too. */
  listen(isOn: boolean): void {
    this.#page.off("dialog", this.#onDialog);
    if (isOn) this.#page.on("dialog", this.#onDialog);
    else void this.dismiss();
  }

  note(note: Note): void {
    if (note.is === "box" && note.box.type === "alert") {
      this.alert = squash(note.box.message);
      this.#onOpen();
    } else if (note.is === "box") this.#behind = note.screen;
    else if (note.is === "answer") this.#behind = undefined;
  }

  withAlert(screen: Screen, name = this.alert): Screen {
    const alert = name && { ref: BOX_REFS.message, role: "alert", name, box: { x: 0, y: 0, width: 0, height: 0 } };
    return alert ? { ...screen, elements: [...screen.elements, alert] } : screen;
  }

  /** The screen with the open box on it, if there is one. */
  async screen(): Promise<Screen | undefined> {
    for (let ms = 0; this.#open && !this.#behind && ms < NOTE_MS.longest; ms += NOTE_MS.poll) await sleep(NOTE_MS.poll);
    const size = this.#page.viewportSize() ?? { width: LINE.x * 2 + LINE.width, height: LINE.width };
    return this.#open && withBox(this.#behind ?? { location: this.#page.url(), size, elements: [] }, this.#open);
  }

  async elementAt({ x, y }: Point): Promise<string | undefined> {
    const parts = (await this.screen())?.elements.filter(({ parent }) => parent === BOX_REFS.dialog);
    return x >= LINE.x && x < LINE.x + LINE.width ? parts?.[Math.floor(y / LINE.height)]?.ref : undefined;
  }

  async act(action: Action): Promise<void> {
    const box = this.#open;
    if (!box) throw new Missed("The browser's box has closed.");
    const ref = "at" in action && action.at && "ref" in action.at ? action.at.ref : undefined;
    const pressed = action.type === "click" ? ref : action.type === "key" ? action.keys : undefined;
    if (action.type === "fill" && ref === BOX_REFS.field) box.text = action.text;
    else if (action.type === "type" && box.type === "prompt") box.text += action.text;
    else if (pressed === BOX_REFS.cancel || pressed === "Escape") await this.dismiss();
    else if (pressed === BOX_REFS.ok || pressed === "Enter") {
      this.#open = undefined;
      await box.dialog.accept(box.type === "prompt" ? box.text : undefined);
    } else if (pressed !== BOX_REFS.field)
      throw new Unsupported(`The browser is asking "${box.message}". Press its OK or Cancel first.`);
  }

  async dismiss(): Promise<void> {
    const box = this.#open;
    this.#open = undefined;
    await box?.dialog.dismiss().catch(ignoreClosed);
  }

  readonly #onDialog = (dialog: Dialog): void => {
    const type = dialog.type();
    if (this.areTheHosts) return;
    if (type === "alert") dialog.dismiss().catch(ignoreClosed);
    else if (type === "beforeunload") dialog.accept().catch(ignoreClosed);
    else {
      this.#open = { dialog, type, message: dialog.message(), text: dialog.defaultValue() };
      this.#onOpen();
    }
  };
}

/** Playwright's objects are event emitters, though their types do not say so. */
export function dialogListeners(emitter: object): ((dialog: Dialog) => void)[] {
  return (emitter as { listeners(event: string): ((dialog: Dialog) => void)[] }).listeners("dialog");
}
