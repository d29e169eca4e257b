// Tells Node what a person or a script does to the page, with the screen as it was just before.
import type { Action } from "../../../core/action.js";
import { TEXT_FIELDS } from "../../../core/locate/roles.js";
import type { Point } from "../../../core/screen.js";
import { squash } from "../../../core/template.js";
import { type Deed, READ_EVENT } from "../protocol.js";
import { isBar, showBar } from "./bar.js";
import { boxOf, focusedElement } from "./dom.js";
import { editorAround, isEditor } from "./editors.js";
import { Trail } from "./hovers.js";
import type { Item } from "./item.js";
import { intercept, nativeSetTimeout } from "./natives.js";
import { isAssigned } from "./reach.js";
import { Snapshot } from "./snapshot.js";
import { tell } from "./tell.js";
import { Typing } from "./typing.js";

const DRAG_PX = 8;
const BUTTONS = [undefined, "middle", "right"] as const;
const MODIFIERS = ["Control", "Alt", "Meta", "Shift"] as const;
const SILENT_KEY = /^(Control|Alt|AltGraph|Meta|Shift|CapsLock|Dead|Process|Unidentified)$/;
/** What these do to a field shows in its text. */
const EDITING_KEY =
  /^((Shift|Alt)\+)*.$|(^|\+)(Backspace|Delete|ArrowLeft|ArrowRight|Home|End)$|^(Control|Meta)\+[avxyz]$/u;
const CODE_KEY = /^(Enter|(Shift\+)?Tab|(Shift\+)?.|(\w+\+)?(Backspace|Delete)|(Control|Meta)\+[vxyz])$/u;

export class Recorder {
  #isOn = false;
  readonly #views = new WeakSet<Window>();
  readonly #appEvents = new WeakSet<Event>();
  readonly #takeBackground: () => string[];
  readonly #trail = new Trail();
  readonly #observer = new MutationObserver(() => this.#lookSoon());
  #latest?: Snapshot;
  #isLookDue = false;
  #typing?: Typing;
  /** The last two deeds that were told. */
  #told: Deed[] = [];
  #press?: { point: Point; item?: Item; screen: Snapshot };
  #fileField?: EventTarget;

  constructor(takeBackground: () => string[]) {
    this.#takeBackground = takeBackground;
  }

  /** It records until Node, which cannot answer at once, says that nobody is listening. */
  start(view: Window & typeof globalThis): void {
    this.#isOn = true;
    this.#listen(view);
    if (view !== window) return;
    this.#lookSoon();
    const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    void tell({ is: "arrival", isBack: load?.type === "back_forward", isLinked: document.referrer !== "" }).then(
      (wish) => {
        if (!wish) this.stop();
        else if (wish.banner !== undefined && window === top) showBar(wish.banner, () => void tell({ is: "done" }));
      },
    );
  }

  stop(): void {
    this.#isOn = false;
    this.#typing = this.#latest = undefined;
    this.#observer.disconnect();
    showBar(undefined);
  }

  #listen(view: Window & typeof globalThis): void {
    if (this.#views.has(view)) return;
    this.#views.add(view);
    const on = <Type extends keyof WindowEventMap>(type: Type, handle: (event: WindowEventMap[Type]) => void): void =>
      view.addEventListener(type, (event) => this.#isOn && event.isTrusted && !isBar(event) && handle(event), true);
    on("pointermove", (event) => this.#trail.enter(nodeOf(event), this.#latest) && this.#look());
    on("pointerdown", (event) => this.#onPress(event));
    on("pointerup", (event) => this.#onRelease(event));
    on("drop", (event) => this.#onRelease(event));
    on("dblclick", () => this.#onRepeatedClick(2));
    on("click", ({ detail }) => detail === 3 && this.#onRepeatedClick(3));
    on("keydown", (event) => this.#onKey(event));
    on("beforeinput", (event) => this.#onTyping(event));
    on("keyup", () => this.#tellTyping());
    for (const type of ["input", "change"]) view.addEventListener(type, this.#onValue, true);
    view.addEventListener(READ_EVENT, (event) => this.#isOn && this.#onRead(event as CustomEvent<string>), true);

    // A driver sets drop-downs from a world of its own, so an event that passes through here is the app's.
    intercept(view.EventTarget.prototype, "dispatchEvent", (call, [event]) => {
      if (event instanceof view.Event) this.#appEvents.add(event);
      return call(event);
    });
    // A file field that a button opens is often in no document.
    intercept(view.HTMLElement.prototype, "click", (call, _args, element) => {
      if ((element as HTMLInputElement).type === "file") this.#fileField = element as HTMLElement;
      this.#fileField?.addEventListener("change", this.#onValue, true);
      return call();
    });
    if (view !== window) return;
    on("beforeunload", () => void tell({ is: "leaving", screen: this.#look().data }));
    const navigation: EventTarget | undefined = Reflect.get(view, "navigation");
    navigation?.addEventListener("navigate", (event) => {
      if (this.#isOn && !Reflect.get(event, "destination").sameDocument) void tell({ is: "following" });
    });
  }

  #onPress(event: PointerEvent): void {
    const [screen, point] = [this.#look(), pointOf(event)];
    const item = screen.controlAt(nodeOf(event), point);
    this.#press = { point, item, screen };
    // Their pickers are the browser's own, and what is picked arrives as a value.
    if (item && isAssigned(item)) return;
    for (const hover of this.#trail.leadingTo(item))
      this.#tell({ type: "hover", at: hover.item }, hover.item, hover.screen);
    const modifiers = MODIFIERS.filter((name) => event.getModifierState(name));
    const options = { button: BUTTONS[event.button], ...(modifiers.length > 0 && { modifiers }) };
    this.#tell({ type: "click", at: point, ...options }, item, screen);
  }

  #onRelease(event: MouseEvent): void {
    const [press, to] = [this.#press, pointOf(event)];
    this.#press = undefined;
    if (!press?.item || this.#told.at(-1)?.action.type !== "click") return;
    const { point, item, screen } = press;
    const { x, y, width, height } = screen.boxOf(item);
    const hasLeft = to.x < x || to.x > x + width || to.y < y || to.y > y + height;
    const isSelecting =
      TEXT_FIELDS.has(item.role) || (event.type !== "drop" && getSelection()?.type === "Range" && !hasLeft);
    if (isSelecting || Math.hypot(to.x - point.x, to.y - point.y) < DRAG_PX) return;
    if (hasLeft || item.role === "slider" || item.element.localName === "canvas")
      this.#amend({ type: "drag", at: point, to });
  }

  #onRepeatedClick(count: number): void {
    const [first, second] = this.#told;
    if (first?.action.type === "click" && second?.action.type === "click" && first.ref === second.ref)
      this.#amend({ ...first.action, count }, 2);
  }

  #onKey(event: KeyboardEvent): void {
    if (SILENT_KEY.test(event.key) || event.getModifierState("AltGraph")) return;
    const keys = [...MODIFIERS.filter((name) => event.getModifierState(name)), event.key].join("+");
    const element = nodeOf(event) as HTMLElement;
    const editor = editorAround(element);
    if (editor && CODE_KEY.test(keys)) return void this.#onCode(editor);
    if (editor && /Arrow|Home|End|Page|\+[ac]$/.test(keys)) return;
    const isTyped = element.isContentEditable || element.matches(":read-write");
    if (isTyped && EDITING_KEY.test(keys)) {
      // An editor may delete by script, with no input event.
      if (/Backspace|Delete|Arrow|Home|End|\+[axyz]$/.test(keys)) this.#typing?.edit();
      return;
    }
    const screen = this.#look();
    const item = screen.controlAt(focusedElement());
    if (item && !editor && isAssigned(item) && (element.localName === "select" || keys !== "Enter")) return;
    const typing = this.#typing;
    this.#tell({ type: "key", keys: keys.replace(/ $/, "Space") }, item, screen);
    // It may turn out to be a line break in the text.
    if (/Enter$/.test(keys) && typing?.element === element) this.#typing = typing;
  }

  #onTyping(event: InputEvent): void {
    const element = nodeOf(event) as HTMLElement;
    const editor = editorAround(element);
    if (editor) return void this.#onCode(editor);
    const isAfterKey = this.#told.at(-1)?.action.type === "key";
    const isBreak = /^insert(LineBreak|Paragraph)$/.test(event.inputType);
    if (isBreak && element.localName === "input") return;
    if (this.#typing?.element === element && (isBreak || !isAfterKey)) {
      this.#typing.add(event);
      this.#amend(this.#typing.action(), isAfterKey ? 2 : 1);
    } else if (!isBreak || !isAfterKey) {
      const screen = this.#look();
      const item = screen.controlAt(focusedElement());
      const typing = new Typing(element, { ref: item?.ref ?? "" });
      typing.add(event);
      this.#tell(typing.action(), item, screen);
      this.#typing = typing;
    }
  }

  /** An editor is about to change its text. */
  #onCode(editor: HTMLElement): void {
    nativeSetTimeout(() => this.#tellTyping());
    if (this.#typing?.element === editor) return;
    const screen = this.#look();
    const item = screen.controlAt(editor);
    const typing = new Typing(editor, { ref: item?.ref ?? "" });
    this.#tell(typing.action(), item, screen);
    this.#typing = typing;
  }

  #tellTyping(): void {
    if (this.#typing && this.#told.at(-1)?.action.type !== "key") this.#amend(this.#typing.action());
  }

  readonly #onValue = (event: Event): void => {
    if (!this.#isOn || this.#appEvents.has(event) || editorAround(nodeOf(event))) return;
    this.#appEvents.add(event);
    const field = nodeOf(event) as HTMLInputElement;
    if (field === this.#typing?.element) return void (event.type === "input" && this.#tellTyping());
    // The value is in place already, so the screen before it is the last one seen.
    const screen = this.#latest?.controlAt(field) ? this.#latest : this.#look();
    const item = screen.controlAt(field);
    const at = { ref: item?.ref ?? "" };
    const last = this.#told.at(-1);
    let action: Action;
    if (field.type === "file" && event.type === "change") {
      action = { type: "upload", at, files: [...(field.files ?? [])].map(({ name }) => name) };
      if (action.files.length === 0) return;
      if (field === this.#fileField && last?.action.type === "click") return void this.#amend(action);
    } else if (item && isAssigned(item) && event.type === "input") {
      const option = (field as unknown as HTMLSelectElement).selectedOptions?.[0];
      action = option ? { type: "select", at, option: squash(option.label) } : { type: "fill", at, text: field.value };
    } else return;
    if (last?.ref === item?.ref && (last?.action.type === action.type || action.type === "upload")) this.#amend(action);
    else this.#tell(action, item, screen);
    this.#lookSoon();
  };

  #onRead(event: CustomEvent<string>): void {
    const screen = this.#look();
    const item = screen.itemAt(nodeOf(event));
    this.#tell({ type: "read", at: { ref: item?.ref ?? "" }, as: event.detail }, item, screen);
  }

  #tell(action: Action, item: Item | undefined, screen: Snapshot): void {
    const deed = {
      action: action.type === "hover" ? { ...action, at: { ref: item?.ref ?? "" } } : action,
      ref: item?.ref,
    };
    if (this.#typing && isEditor(this.#typing.element)) this.#tellTyping();
    this.#typing = undefined;
    this.#trail.clear();
    this.#told = [...this.#told.slice(-1), deed];
    void tell({ is: "deed", ...deed, before: screen.data, background: this.#takeBackground() });
  }

  /** The last `count` deeds turn out to be this one. */
  #amend(action: Action, count = 1): void {
    this.#told = [{ action, ref: this.#told.at(-count)?.ref }];
    void tell({ is: "amendment", action, count });
  }

  #look(): Snapshot {
    this.#latest = new Snapshot((root) =>
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true }),
    );
    return this.#latest;
  }

  #lookSoon(): void {
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    requestAnimationFrame(() => {
      this.#isLookDue = false;
      if (this.#isOn) this.#look();
    });
  }
}

function nodeOf(event: Event): Node {
  return event.composedPath()[0] as Node;
}

function pointOf(event: MouseEvent): Point {
  const { x, y } = boxOf(new DOMRect(event.clientX, event.clientY), event.view?.document ?? document);
  return { x, y };
}
