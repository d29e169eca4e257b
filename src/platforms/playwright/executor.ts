import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import type { Action } from "../../core/action.js";
import { Missed, PreactError } from "../../core/errors.js";
import type { Executor, Write } from "../../core/executor.js";
import type { Probe, Sighting } from "../../core/locate/watch.js";
import type { Values } from "../../core/params.js";
import type { Point, Screen } from "../../core/screen.js";
import type { Step } from "../../core/skill.js";
import { launchBrowser } from "./browser.js";
import { ignoreGone } from "./channel.js";
import { saveDownload } from "./downloads.js";
import { Interrupted } from "./input.js";
import type { PlaywrightOptions } from "./options.js";
import { claimLoads } from "./page-loads.js";
import type { Ready } from "./protocol.js";
import type { Tab } from "./tab.js";
import type { Cut } from "./tape.js";
import { Traffic } from "./traffic.js";
import { Windows } from "./windows.js";

const NAVIGATION_POLL_MS = 2;

export class PlaywrightExecutor implements Executor {
  readonly platform = "web";
  readonly #options: PlaywrightOptions;
  readonly #traffic: Traffic;
  #browser?: Browser;
  #connection?: Promise<Windows>;
  #windows?: Windows;
  #ready?: Ready;
  /** The window that was last looked at, and whether a box was in front of it. */
  #seen?: { tab: Tab; hadBox: boolean };

  constructor(options: PlaywrightOptions) {
    this.#options = options;
    this.#traffic = new Traffic(options.isWrite);
  }

  /** The page that it drives. */
  async page(): Promise<Page> {
    return (await this.windows()).home;
  }

  observe(): Promise<Screen> {
    return this.#look((tab) => tab.observe());
  }

  elementAt(point: Point): Promise<string | undefined> {
    return this.#look((tab) => tab.elementAt(point));
  }

  screenshot(): Promise<Uint8Array> {
    return this.#look((tab) => tab.screenshot());
  }

  async watch(probe: Probe, signal?: AbortSignal): Promise<Sighting> {
    const windows = await this.windows();
    const deadline = performance.now() + probe.timeoutMs;
    const isLeaving = (): boolean => (this.#traffic.isNavigating || windows.isOpening) && performance.now() < deadline;
    for (;;) {
      const reply = await this.#look((tab, turn) => {
        signal?.throwIfAborted();
        return tab.watch({ ...probe, timeoutMs: Math.max(0, deadline - performance.now()) }, turn);
      });
      this.#traffic.markBackground(reply?.background ?? []);
      windows.checkBounds();
      if (reply && !isLeaving()) {
        this.#ready = reply.ready;
        return reply.sighting;
      }
      // What the old document shows no longer counts.
      while (isLeaving()) await sleep(NAVIGATION_POLL_MS, undefined, { signal });
    }
  }

  async act(action: Action, signal?: AbortSignal): Promise<void> {
    const windows = await this.windows();
    const [ready, seen] = [this.#ready, this.#seen];
    this.#ready = this.#seen = undefined;
    windows.clear();
    signal?.throwIfAborted();
    if (action.type === "open") await windows.closeOthers();
    const tab = await windows.front();
    if (action.type !== "open" && seen && (seen.tab !== tab || seen.hadBox !== tab.boxes.isOpen))
      throw new Missed("Another window or box has come to the front.");
    if (action.type === "back" && tab.page !== windows.home && (await tab.isAtFirstPage())) return tab.page.close();
    try {
      await windows.send(tab, tab.act(action, ready, signal));
    } catch (error) {
      windows.checkBounds();
      // A press that was cancelled half-way may have acted already, and must then not be sent again.
      if (error instanceof Interrupted && this.#traffic.writes.length > 0) return;
      throw error;
    }
  }

  async setFields(steps: Step[], values: Values): Promise<boolean> {
    const windows = await this.windows();
    this.#ready = this.#seen = undefined;
    windows.clear();
    const tab = await windows.front();
    let isSet = false;
    const set = async (): Promise<void> => {
      isSet = !tab.boxes.isOpen && (await tab.channel.call("setFields", { steps, values }));
    };
    await windows.send(tab, set()).catch(ignoreGone);
    return isSet;
  }

  async downloaded(): Promise<string | undefined> {
    const download = this.#windows?.download;
    return download && saveDownload(download, this.#options.downloads);
  }

  writes(): readonly Write[] {
    return this.#traffic.writes;
  }

  /** For a recording: what the page has sent and fetched since the last cut. */
  cut(background: string[]): Cut {
    this.#traffic.markBackground(background);
    const cut = { writes: this.#traffic.writes, download: this.downloaded() };
    // It is awaited only at the end of the recording.
    cut.download.catch(() => {});
    this.#traffic.clear();
    if (this.#windows) this.#windows.download = undefined;
    return cut;
  }

  async enter(apps: ReadonlySet<string>): Promise<() => void> {
    // A browser of its own that has died is replaced, so that it costs only the run that it died in.
    if (this.#browser && this.#windows?.home.isClosed()) await this.close();
    const windows = await this.windows();
    const release = await windows.confine(apps);
    const releaseLoads = claimLoads(windows.home);
    return () => {
      this.#ready = this.#seen = undefined;
      release();
      releaseLoads();
    };
  }

  async close(): Promise<void> {
    const windows = await this.#connection?.catch(() => undefined);
    const browser = this.#browser;
    this.#connection = this.#windows = this.#browser = this.#seen = undefined;
    await windows?.close();
    await browser?.close();
  }

  async windows(): Promise<Windows> {
    const closed = (): PreactError =>
      new PreactError("executor_failed", "The page has been closed. Give playwright() a page that is open.");
    if (this.#options.page?.isClosed()) throw closed();
    this.#connection ??= this.#open().catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    this.#windows = await this.#connection;
    if (this.#windows.home.isClosed()) throw closed();
    return this.#windows;
  }

  async #look<T>(question: (tab: Tab, signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#ready = undefined;
    return (await this.windows()).ask((tab, signal) => {
      this.#seen = { tab, hadBox: tab.boxes.isOpen };
      return question(tab, signal);
    });
  }

  async #open(): Promise<Windows> {
    let { page } = this.#options;
    if (!page) {
      this.#browser ??= await launchBrowser(this.#options);
      page = await this.#browser.newPage();
    }
    return new Windows(page, this.#traffic, this.#options.portable === true).connect();
  }
}
