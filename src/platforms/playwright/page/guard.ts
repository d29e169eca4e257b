// Checks, as input arrives, that it lands on the chosen element and that this is still the right one. Otherwise the
// input is cancelled before the app sees it. This takes the place of waiting for the page to stand still.
import type { Landing } from "../protocol.js";
import { windowsIn } from "./dom.js";
import type { Item } from "./item.js";
import { nativeSetTimeout } from "./natives.js";
import { belongsTo } from "./reach.js";

const EVENTS = {
  pointer: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  keyboard: ["keydown", "keypress", "beforeinput", "keyup"],
  none: [],
};

/** For looking again as the button comes up, since pressing it may have blurred a field and re-sorted a list. */
export interface Release {
  isInRecord(): boolean;
  /** No write will show whether the button acted as it went down. */
  isBlind: boolean;
}

export class Guard {
  readonly item: Item;
  readonly landed: Promise<Landing>;
  /** Whether the item still has the identity that it was chosen for. */
  readonly isStillIt: () => boolean;
  readonly #listening = new AbortController();
  readonly #release?: Release;
  /** Whether it was in its record when the press, having reached the app, took the focus from a field. */
  #wasThereAtBlur?: boolean;
  #settle: (landing: Landing) => void = () => {};
  #state: "waiting" | "pressed" | "cancelling" = "waiting";

  constructor(item: Item, input: keyof typeof EVENTS, isStillIt: () => boolean, release?: Release) {
    this.item = item;
    this.isStillIt = isStillIt;
    this.#release = input === "pointer" ? release : undefined;
    this.landed = new Promise((resolve) => {
      this.#settle = resolve;
    });
    // Input that lands in a frame is not seen from the page around it.
    for (const view of new Set([...windowsIn(window), item.element.ownerDocument.defaultView ?? window])) {
      for (const type of this.#release ? ["change", "blur"] : [])
        view.addEventListener(type, this.#onBlur, { capture: true, signal: this.#listening.signal });
      for (const type of EVENTS[input])
        view.addEventListener(type, this.#check, { capture: true, signal: this.#listening.signal });
    }
  }

  /** Input that the guard never saw may have reached the app, so it counts as landed. */
  stop(): void {
    // Without a reason, each abort would build an exception and its stack.
    this.#listening.abort(true);
    this.#settle("landed");
  }

  readonly #check = (event: Event): void => {
    if (!event.isTrusted) return;
    const node = event.composedPath()[0] as Node;
    if (this.#state === "waiting") {
      this.#state = belongsTo(this.item, node) && this.isStillIt() ? "pressed" : "cancelling";
      if (this.#state === "pressed" && !this.#release) this.stop();
    } else if (this.#state === "pressed" && event.type === "pointerup") {
      nativeSetTimeout(() => this.#state === "pressed" && this.stop());
    } else if (this.#state === "pressed" && event.type === "click") {
      if (belongsTo(this.item, node) && this.item.element.isConnected && !this.#release?.isInRecord())
        this.#state = "cancelling";
      else this.stop();
    }
    if (this.#state !== "cancelling") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const mayHaveActed = this.#release?.isBlind && !this.#wasThereAtBlur;
    this.#settle(event.type !== "click" ? "missed" : mayHaveActed ? "landed" : "interrupted");
  };

  readonly #onBlur = (): void => {
    if (this.#state === "pressed") this.#wasThereAtBlur ??= this.isStillIt();
  };
}
