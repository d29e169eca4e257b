// On the web a card is drawn in the page, and the browser keeps input from what it covers.
import type { JSHandle } from "playwright-core";
import { type Card, type Curtain, isBusy } from "./curtain.js";
import type { Turn } from "./disturb.js";
import { settle, type Web } from "./platforms.js";

type Host = HTMLElement & { pressed?: string };

const STYLE = `
  dialog { position: fixed; box-sizing: border-box; padding: 20px 24px; border: 0; outline: 0; font: 16px system-ui, sans-serif;
    color: #202124; background: #fff; box-shadow: 0 2px 16px #0006 }
  dialog:modal::backdrop { background: #0008 }
  h2 { margin: 0 0 8px; font-size: 20px } p { margin: 0 0 16px } button { margin: 0 6px; padding: 8px 16px; font: inherit }
  .dialog, .spinner { width: min(420px, 90vw); border-radius: 12px; text-align: center }
  .sheet { inset: auto 0 0; width: 100vw; max-width: none; height: 30vh; margin: 0; border-radius: 16px 16px 0 0 }
  .banner { inset: 0 0 auto; width: 100vw; max-width: none; margin: 0; padding: 8px 24px }
  .banner p { margin-bottom: 4px } .banner h2 { margin: 0 }
  .full, .skeleton { width: 100vw; max-width: none; height: 100vh; max-height: none; margin: 0; align-content: center; text-align: center }
  .skeleton { background: repeating-linear-gradient(#fff 0 24px, #e3e5e8 24px 72px) }`;

export class PageCurtain implements Curtain {
  card: Card | undefined;
  readonly members = {};
  readonly #executor: Web;
  #host?: Promise<JSHandle<Host>>;

  constructor(executor: Web) {
    this.#executor = executor;
  }

  async prepare(): Promise<void> {}

  async show(card: Card): Promise<void> {
    await this.hide();
    await settle(this.#executor);
    const page = await this.#executor.page();
    this.card = card;
    this.#host = page.evaluateHandle(draw, { ...card, isBusy: isBusy(card), style: STYLE });
    await this.#host;
  }

  async hide(): Promise<void> {
    const host = this.#host;
    this.card = this.#host = undefined;
    await host?.then((handle) => handle.evaluate((element) => element.remove())).catch(goneWithItsDocument);
  }

  /** A card outlasts its document, as one that a site puts on every page does. */
  async deliver({ send, signal }: Turn): Promise<string | undefined> {
    await send();
    if (!this.card) return undefined;
    await settle(this.#executor, signal);
    const state = await this.#host
      ?.then((handle) => handle.evaluate(({ isConnected, pressed }) => ({ isConnected, pressed })))
      .catch(goneWithItsDocument);
    if (this.card && (!state?.isConnected || state.pressed)) await this.show(this.card);
    return state?.pressed;
  }
}

function goneWithItsDocument(): undefined {}

/** Runs in the page, from its own source text, so it may use nothing outside itself and name no inner function. */
function draw(card: Card & { isBusy: boolean; style: string }): Host {
  const host: Host = document.body.appendChild(document.createElement("div"));
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(card.style);
  root.adoptedStyleSheets = [sheet];
  host.style.display = "contents";

  const panel = root.appendChild(Object.assign(document.createElement("dialog"), { className: card.shape }));
  panel.append(Object.assign(document.createElement("h2"), { textContent: card.title }));
  if (card.text) panel.append(Object.assign(document.createElement("p"), { textContent: card.text }));
  if (card.isBusy) panel.append(document.createElement("progress"));
  for (const label of card.buttons ?? []) {
    const button = panel.appendChild(Object.assign(document.createElement("button"), { textContent: label }));
    button.addEventListener("click", () => Object.assign(host, { pressed: label }));
  }
  if (card.isUnmarked) panel.role = "generic";
  if (card.blocks) {
    panel.setAttribute("closedby", "none");
    panel.showModal();
    // Otherwise a key that is meant for the app would press the first button.
    panel.tabIndex = -1;
    panel.focus();
  } else {
    const { activeElement } = document;
    panel.popover = "manual";
    panel.showPopover();
    (root.activeElement as HTMLElement | null)?.blur();
    (activeElement as HTMLElement | null)?.focus({ preventScroll: true });
  }
  return host;
}
