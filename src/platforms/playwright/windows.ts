// The host's page and the windows that a run opens from it. The newest that is still open is the one in front.
import { setTimeout as sleep } from "node:timers/promises";
import type { Download, Frame, Page } from "playwright-core";
import { appOf, outOfBounds } from "../../core/apps.js";
import { until } from "../../core/time.js";
import { DocumentGone, ignoreClosed } from "./channel.js";
import { chromiumChannel } from "./chromium.js";
import { chromiumFence } from "./chromium-fence.js";
import { readNotes } from "./inbox.js";
import { portableChannel } from "./portable.js";
import { portableFence } from "./portable-fence.js";
import type { Note } from "./protocol.js";
import { Tab } from "./tab.js";
import type { Traffic } from "./traffic.js";

/** How long a window that the page has asked for may take to appear. */
const OPENING_MS = 10_000;
const MAX_REDIRECTS = 20;
const RETRY_MS = 2;
const TURNED = new Error("Something else has come to the front.");

export class Windows {
  readonly home: Page;
  /** The latest, until it is taken. */
  download?: Download;
  readonly #traffic: Traffic;
  readonly #isPortable: boolean;
  readonly #tabs = new Map<Page, Promise<Tab>>();
  readonly #cleanups: (() => unknown)[] = [];
  /** Fires when a window or a box comes or goes. */
  #turn = new AbortController();
  #apps?: ReadonlySet<string>;
  #answersBoxes = false;
  #openingUntil = 0;
  /** The window that last asked for a new one. */
  #opener?: Page;
  /** Where a window was last stopped from going. */
  #blocked?: string;

  constructor(home: Page, traffic: Traffic, isPortable: boolean) {
    this.home = home;
    this.#traffic = traffic;
    this.#isPortable = isPortable || !isChromium(home);
  }

  async connect(): Promise<this> {
    this.#cleanups.push(await readNotes(this.home.context(), (note, frame) => this.#note(note, frame)));
    await this.#add(this.home);
    // Between runs, a host that moves its page on has turned back to it.
    const onNavigated = (frame: Frame): void => void (this.#apps || frame.parentFrame() || this.#forgetOthers());
    this.home.on("framenavigated", onNavigated);
    // A window whose opener has closed is nobody's pop-up.
    const onPage = (page: Page): void => void (this.isOpening && this.#opener?.isClosed() && this.#onPopup(page));
    this.home.context().on("page", onPage);
    this.#cleanups.push(() => this.home.off("framenavigated", onNavigated).context().off("page", onPage));
    return this;
  }

  get isOpening(): boolean {
    return performance.now() < this.#openingUntil && !this.#blocked;
  }

  get pages(): Page[] {
    return [...this.#tabs.keys()];
  }

  tabOf(page: Page): Promise<Tab> | undefined {
    return this.#tabs.get(page);
  }

  /** Asks the front window something that changes nothing, and asks again if that is not the same by then. */
  async ask<T>(question: (tab: Tab, signal: AbortSignal) => Promise<T>): Promise<T> {
    for (let tries = 0; ;) {
      const { signal } = this.#turn;
      const page = this.pages.at(-1) ?? this.home;
      try {
        return await until(
          signal,
          this.front().then((tab) => question(tab, signal)),
        );
      } catch (error) {
        if (signal.aborted) continue;
        const isGone = error instanceof DocumentGone || (page !== this.home && isClosing(error));
        if (!isGone || ++tries > MAX_REDIRECTS) throw error;
        if (tries > 1) await sleep(RETRY_MS * tries);
      }
    }
  }

  front(): Promise<Tab> {
    return this.#tabs.get(this.pages.at(-1) ?? this.home) as Promise<Tab>;
  }

  /** Resolves as the input does, or once it has brought up a box or closed its window, which then never answers. */
  async send(tab: Tab, input: Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await until(this.#turn.signal, input);
      } catch (error) {
        if (tab.boxes.isOpen || (tab.page !== this.home && (tab.page.isClosed() || isClosing(error)))) return;
        if (error !== TURNED) throw error;
      }
    }
  }

  async closeOthers(): Promise<void> {
    await Promise.all(this.#forgetOthers().map((page) => page.close()));
  }

  /** Keeps every window to these origins, and follows new ones, until the returned function is called. */
  async confine(apps: ReadonlySet<string>): Promise<() => void> {
    const allows = (url: string): boolean => {
      if (!apps.has(appOf(url))) this.#blocked = appOf(url);
      return apps.has(appOf(url));
    };
    const release = await (isChromium(this.home)
      ? chromiumFence(this.home, allows)
      : portableFence(this.home, (page) => this.#tabs.has(page), allows, this.#traffic));
    this.#apps = apps;
    this.answerBoxes(true);
    return () => {
      this.#apps = this.#blocked = undefined;
      this.#openingUntil = 0;
      release();
      this.answerBoxes(false);
      this.#each((tab) => tab.channel.call("rest"));
    };
  }

  answerBoxes(isOn: boolean): void {
    this.#answersBoxes = isOn && this.#apps !== undefined;
    this.#each((tab) => this.#brief(tab));
  }

  /** Throws if a window has been stopped since this was last asked. */
  checkBounds(): void {
    const app = this.#blocked;
    if (!app) return;
    this.#blocked = undefined;
    this.#openingUntil = 0;
    throw outOfBounds(app);
  }

  /** An action begins. */
  clear(): void {
    this.#blocked = this.download = undefined;
    this.#traffic.clear();
  }

  async close(): Promise<void> {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    for (const page of this.pages) this.#unhook(page);
    await Promise.allSettled([...this.#tabs.values()].map(async (tab) => (await tab).channel.close()));
  }

  #add(page: Page): Promise<Tab> {
    const open = this.#isPortable ? portableChannel : chromiumChannel;
    const tab = open(page, this.#traffic).then((channel) =>
      this.#brief(new Tab(page, channel, () => this.#turnOver())),
    );
    // It may close before anyone asks for it.
    tab.catch(ignoreClosed);
    this.#tabs.set(page, tab);
    page.on("download", this.#onDownload).on("popup", this.#onPopup).on("close", this.#onClose);
    this.#turnOver();
    return tab;
  }

  #unhook(page: Page): void {
    page.off("download", this.#onDownload).off("popup", this.#onPopup).off("close", this.#onClose);
  }

  readonly #onDownload = (download: Download): void => {
    this.download = download;
    this.#openingUntil = 0;
  };

  readonly #onPopup = (page: Page): void => {
    this.#openingUntil = 0;
    if (this.#apps && !page.isClosed()) void this.#add(page);
  };

  readonly #onClose = (page: Page): void => {
    this.#traffic.abandon(page);
    if (page !== this.home) this.#tabs.delete(page);
    this.#turnOver();
  };

  #forgetOthers(): Page[] {
    const others = this.pages.filter((page) => page !== this.home);
    for (const page of others) {
      this.#tabs.get(page)?.then(({ channel }) => channel.close(), ignoreClosed);
      this.#unhook(page);
      this.#onClose(page);
    }
    return others;
  }

  #brief(tab: Tab): Tab {
    tab.apps = this.#apps;
    tab.boxes.listen(this.#answersBoxes);
    return tab;
  }

  #note(note: Note, frame: Frame): undefined {
    const tab = this.#tabs.get(frame.page());
    if (tab && this.#apps && note.is === "opening") {
      this.#openingUntil = performance.now() + OPENING_MS;
      this.#opener = frame.page();
    }
    tab?.then(({ boxes }) => boxes.note(note), ignoreClosed);
  }

  #turnOver(): void {
    this.#turn.abort(TURNED);
    this.#turn = new AbortController();
  }

  #each(work: (tab: Tab) => unknown): void {
    for (const tab of this.#tabs.values()) tab.then(work).catch(ignoreClosed);
  }
}

export function isChromium(page: Page): boolean {
  return (page.context().browser()?.browserType().name() ?? "chromium") === "chromium";
}

/** The error may come before the window's own word that it has closed. */
function isClosing(error: unknown): boolean {
  return error instanceof Error && /has been closed|Target closed|no such frame/i.test(error.message);
}
