// A browser of the executor's own.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { messageOf, missingPackages, PreactError } from "../../core/errors.js";

const PROGRAM_NAMES = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];

/** Launches the browser at `CHROME_PATH`, else an installed Chrome or Chromium, else Playwright's own. */
export async function launchBrowser({
  headless = true,
  executablePath = findChromium(),
}: {
  headless?: boolean;
  executablePath?: string;
} = {}): Promise<Browser> {
  const { chromium } = await import("playwright-core").catch(missingPackages("playwright()", "playwright-core"));
  const choices = executablePath ? [{ executablePath }] : [{ channel: "chrome" }, {}];
  // Playwright would close the browser under a host that listens for these so as to stop in its own time.
  const handleSIGINT = process.listenerCount("SIGINT") === 0;
  const handleSIGTERM = process.listenerCount("SIGTERM") === 0;
  let cause: unknown;
  for (const choice of choices) {
    try {
      return await chromium.launch({ headless, handleSIGINT, handleSIGTERM, ...choice });
    } catch (error) {
      cause = error;
    }
  }
  const advice = "Install Chrome or Chromium, set CHROME_PATH, or run: npx playwright-core install chromium";
  throw new PreactError("no_browser", `No browser could be started (${messageOf(cause).split("\n")[0]}). ${advice}`, {
    cause,
  });
}

export function findChromium(): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const candidates = PROGRAM_NAMES.flatMap((name) => directories.map((directory) => join(directory, name)));
  return process.env.CHROME_PATH || candidates.find((path) => existsSync(path));
}
