import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Download, Frame, Page } from "playwright-core";
import type { Action } from "../../core/action.js";
import { appOf, outOfBounds } from "../../core/apps.js";
import { PreactError } from "../../core/errors.js";
import type { Executor, Write } from "../../core/executor.js";
import type { Probe, Sighting } from "../../core/locate/watch.js";
import type { Point, Screen } from "../../core/screen.js";
import { launchBrowser } from "./browser.js";
import { type Channel, DocumentGone } from "./channel.js";
import { chromiumChannel } from "./chromium.js";
import { saveDownload } from "./downloads.js";
import { Interrupted, sendInput } from "./input.js";
import { portableChannel } from "./portable.js";
import type { Ready } from "./protocol.js";
import type { Cut } from "./tape.js";
import { type IsWrite, Traffic } from "./traffic.js";

export interface PlaywrightOptions {
  /** The host's page, which is never closed. Omitted: a browser of the executor's own, started on first use. */
  page?: Page;
  /** For its own browser. Default: `true`. */
  headless?: boolean;
  /** For its own browser. Default: `CHROME_PATH`, else an installed Chrome or Chromium, else Playwright's. */
  executablePath?: string;
  /** The folder for downloads, each in a new folder of its own. Default: the system's temporary folder. */
  downloads?: string;
  /** Overrides which requests count as writes. */
  isWrite?: IsWrite;
  /** Use only Playwright's portable calls, as on Firefox and WebKit, even on Chromium. Slower. */
  portable?: boolean;
}

const MAX_REDIRECTS = 20;
const NAVIGATION_POLL_MS = 2;

export class PlaywrightExecutor implements Executor {
  readonly platform = "web";
  readonly #options: PlaywrightOptions;
  readonly #traffic: Traffic;
  #browser?: Browser;
  #connection?: Promise<{ page: Page; channel: Channel }>;
  #page?: Page;
  #ready?: Ready;
  #download?: Download;
  /** Where the page was last stopped from going. */
  #blocked?: string;

  constructor(options: PlaywrightOptions) {
    this.#options = options;
    this.#traffic = new Traffic(options.isWrite);
  }

  /** The page that it drives. */
  async page(): Promise<Page> {
    return (await this.#connect()).page;
  }

  observe(): Promise<Screen> {
    return this.#ask((channel) => channel.call("observe"));
  }

  elementAt(point: Point): Promise<string | undefined> {
    return this.#ask((channel) => channel.call("elementAt", point));
  }

  async screenshot(): Promise<Uint8Array> {
    return (await this.page()).screenshot({ scale: "css", caret: "initial" });
  }

  async watch(probe: Probe, signal?: AbortSignal): Promise<Sighting> {
    const deadline = performance.now() + probe.timeoutMs;
    const isLeaving = (): boolean => this.#traffic.isNavigating && performance.now() < deadline;
    for (;;) {
      const reply = await this.#ask((channel) => {
        signal?.throwIfAborted();
        return channel.call("watch", { ...probe, timeoutMs: Math.max(0, deadline - performance.now()) });
      });
      this.#traffic.markBackground(reply?.background ?? []);
      this.#throwIfBlocked();
      if (reply && !isLeaving()) {
        this.#ready = reply.ready;
        return reply.sighting;
      }
      // What the old document shows no longer counts.
      while (isLeaving()) await sleep(NAVIGATION_POLL_MS, undefined, { signal });
    }
  }

  async act(action: Action, signal?: AbortSignal): Promise<void> {
    const { page, channel } = await this.#connect();
    const ready = this.#ready;
    this.#ready = undefined;
    this.#blocked = undefined;
    this.#download = undefined;
    this.#traffic.clear();
    signal?.throwIfAborted();
    try {
      await sendInput(page, channel, action, ready, signal);
    } catch (error) {
      this.#throwIfBlocked();
      // A press that was cancelled half-way may have acted already, and must then not be sent again.
      if (error instanceof Interrupted && this.#traffic.writes.length > 0) return;
      throw error;
    }
  }

  async downloaded(): Promise<string | undefined> {
    return this.#download && saveDownload(this.#download, this.#options.downloads);
  }

  /** For a recording: what the page has sent and fetched since the last cut. */
  cut(background: string[]): Cut {
    this.#traffic.markBackground(background);
    const cut = {
      writes: this.#traffic.writes,
      download: this.#download && saveDownload(this.#download, this.#options.downloads),
    };
    cut.download?.catch(() => {});
    this.#traffic.clear();
    this.#download = undefined;
    return cut;
  }

  drives(page: Page): boolean {
    return page === this.#page;
  }

  async around(_frame: Frame, screen: Screen): Promise<Screen> {
    return screen;
  }

  leaveBoxes(): () => void {
    return () => {};
  }

  writes(): readonly Write[] {
    return this.#traffic.writes;
  }

  async enter(apps: ReadonlySet<string>): Promise<() => void> {
    const { channel } = await this.#connect();
    const release = await channel.confine((url) => {
      const app = appOf(url);
      if (!apps.has(app)) this.#blocked = app;
      return apps.has(app);
    });
    return () => {
      this.#ready = undefined;
      this.#blocked = undefined;
      release();
      // A page that has closed or moved on is at rest already.
      channel.call("rest").catch(() => {});
    };
  }

  async close(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    const browser = this.#browser;
    this.#connection = undefined;
    this.#browser = undefined;
    await connection?.channel.close();
    await browser?.close();
  }

  /** Asks the page something that changes nothing, and asks again if it has gone to another document meanwhile. */
  async #ask<T>(question: (channel: Channel) => Promise<T>): Promise<T> {
    this.#ready = undefined;
    for (let tries = 0; ; tries++) {
      const { channel } = await this.#connect();
      try {
        return await question(channel);
      } catch (error) {
        if (!(error instanceof DocumentGone) || tries >= MAX_REDIRECTS) throw error;
        if (tries > 0) await sleep(NAVIGATION_POLL_MS * tries);
      }
    }
  }

  async #connect(): Promise<{ page: Page; channel: Channel }> {
    const closed = (): PreactError =>
      new PreactError("executor_failed", "The page has been closed. Give playwright() a page that is open.");
    if (this.#options.page?.isClosed()) throw closed();
    this.#connection ??= this.#open().catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    const connection = await this.#connection;
    if (connection.page.isClosed()) throw closed();
    return connection;
  }

  async #open(): Promise<{ page: Page; channel: Channel }> {
    let { page } = this.#options;
    if (!page) {
      this.#browser ??= await launchBrowser(this.#options);
      page = await this.#browser.newPage();
    }
    this.#page = page;
    page.on("download", (download) => (this.#download = download));
    const browserName = page.context().browser()?.browserType().name() ?? "chromium";
    const open = browserName === "chromium" && !this.#options.portable ? chromiumChannel : portableChannel;
    return { page, channel: await open(page, this.#traffic) };
  }

  #throwIfBlocked(): void {
    const app = this.#blocked;
    this.#blocked = undefined;
    if (app) throw outOfBounds(app);
  }
}
