// Off the web a card is drawn by the wrapper: into the screens and pictures that it passes on.
import type { Where } from "../../core/action.js";
import type { Executor, Focus } from "../../core/executor.js";
import { centreOf, contains } from "../../core/locate/ground.js";
import type { Screen, ScreenElement } from "../../core/screen.js";
import type { Card, Curtain } from "./curtain.js";
import type { Turn } from "./disturb.js";
import { layOut, paint } from "./layout.js";

export class DrawnCurtain implements Curtain {
  card: Card | undefined;
  readonly members: Partial<Executor>;
  readonly #executor: Executor;
  /** The app as it was last seen. */
  #screen?: Screen;
  #picture?: Uint8Array;
  /** The elements of the cards that the latest screen showed. */
  #drawn: ScreenElement[] = [];
  #looks = 0;

  constructor(executor: Executor) {
    this.#executor = executor;
    const screenshot = executor.screenshot?.bind(executor);
    this.members = {
      observe: (focus) => this.#observe(focus),
      screenshot: screenshot && (() => this.#photograph(screenshot)),
      // These would see past the card, so the core has to poll and go by boxes.
      watch: undefined,
      elementAt: undefined,
    };
  }

  async prepare(): Promise<void> {
    this.#screen ??= await this.#executor.observe();
    // An executor that takes no picture now gives its reason when it is asked for one.
    this.#picture = await this.#executor.screenshot?.().catch(() => undefined);
  }

  async show(card: Card): Promise<void> {
    this.card = card;
  }

  async hide(): Promise<void> {
    this.card = undefined;
  }

  async deliver({ action, send }: Turn): Promise<string | undefined> {
    const at = "at" in action ? action.at : undefined;
    const hit = at && this.#drawnAt(at);
    const isCovered = this.card ? hit || this.card.blocks : hit && at && "ref" in at && hit.ref === at.ref;
    if (action.type === "open" || !isCovered) await send();
    return this.card && action.type === "click" && hit?.role === "button" ? hit.name : undefined;
  }

  #drawnAt(at: Where): ScreenElement | undefined {
    const own = "ref" in at && this.#drawn.find(({ ref }) => ref === at.ref);
    if (own) return own;
    const box = "ref" in at ? this.#screen?.elements.find(({ ref }) => ref === at.ref)?.box : undefined;
    const point = "ref" in at ? box && centreOf(box) : at;
    const drawn = this.card && this.#screen ? layOut(this.card, this.#screen.size, "") : [];
    return point && drawn.findLast((each) => contains(each.box, point));
  }

  async #observe(focus?: Focus): Promise<Screen> {
    const screen = (this.card?.freezes && this.#screen) || (await this.#executor.observe(focus));
    const { card } = this;
    this.#screen = screen;
    this.#drawn = card ? layOut(card, screen.size, `w${++this.#looks}`) : [];
    if (!card) return screen;
    if (card.shape === "home") return { location: "home", app: "home", size: screen.size, elements: this.#drawn };
    // A phone lists only the window in front.
    const behind = card.blocks && !card.freezes ? [] : screen.elements;
    return { ...screen, elements: [...behind, ...this.#drawn] };
  }

  async #photograph(screenshot: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const { card } = this;
    const png = (card?.freezes && this.#picture) || (await screenshot());
    return card ? paint(png, card) : png;
  }
}
