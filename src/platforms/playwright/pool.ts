// Executors for `agent.runMany`, each in a browser context of its own.
import type { BrowserContextOptions } from "playwright-core";
import * as z from "zod";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import { launchBrowser } from "./browser.js";
import { PlaywrightExecutor } from "./executor.js";
import { optionsSchema, type PlaywrightOptions } from "./options.js";

export interface PoolOptions extends Omit<PlaywrightOptions, "page"> {
  /** How many rows run at once, up to 64. */
  size: number;
  /** For every context, such as the `storageState` of a signed-in user. */
  context?: BrowserContextOptions;
}

export interface BrowserPool extends ReadonlyArray<Executor>, AsyncDisposable {
  /** Closes the browser. */
  close(): Promise<void>;
}

const poolOptions = optionsSchema
  .omit({ page: true })
  .extend({ size: z.int().min(1).max(64), context: z.looseObject({}).optional() });

/** Launches one browser with `size` contexts. */
export async function browserPool(options: PoolOptions): Promise<BrowserPool> {
  check(poolOptions, options, "options for browserPool");
  const { size, context, ...rest } = options;
  const browser = await launchBrowser(rest);
  const close = (): Promise<void> => browser.close();
  try {
    const pages = await Promise.all(Array.from({ length: size }, () => browser.newPage(context)));
    const executors = pages.map((page) => new PlaywrightExecutor({ ...rest, page }));
    return Object.assign(executors, { close, [Symbol.asyncDispose]: close });
  } catch (error) {
    await close();
    throw error;
  }
}
