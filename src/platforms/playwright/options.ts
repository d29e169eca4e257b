import type { Page } from "playwright-core";
import * as z from "zod";
import { functionSchema } from "../../core/options.js";
import type { IsWrite } from "./traffic.js";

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
  /** Look and act through Playwright's portable calls, as on Firefox and WebKit, even on Chromium. Slower. */
  portable?: boolean;
}

export const optionsSchema = z
  .strictObject({
    page: z.custom((page) => typeof Object(page).mainFrame === "function", "expected a Playwright page"),
    headless: z.boolean(),
    executablePath: z.string(),
    isWrite: functionSchema,
    downloads: z.string(),
    portable: z.boolean(),
  })
  .partial();
