/**
 * The web, through Playwright.
 * @module preact-sdk/playwright
 */
import type { Page } from "playwright-core";
import * as z from "zod";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import { PlaywrightExecutor } from "./executor.js";
import { optionsSchema, type PlaywrightOptions } from "./options.js";

export interface WebExecutor extends Required<Executor> {
  /** The page that it drives. */
  page(): Promise<Page>;
}

/** An executor for the host's page or, given none, for a browser of its own. */
export function playwright(options: PlaywrightOptions = {}): WebExecutor {
  if (typeof Object(options).mainFrame === "function")
    check(z.never("write playwright({ page })"), options, "options for playwright");
  check(optionsSchema, options, "options for playwright");
  return new PlaywrightExecutor(options);
}

export { launchBrowser } from "./browser.js";
export { type BrowserPool, browserPool, type PoolOptions } from "./pool.js";
export { type DemonstrationOptions, type Driver, demonstration, recording } from "./recording.js";
export type { IsWrite, PageRequest } from "./traffic.js";
export type { PlaywrightOptions };
