/**
 * The desktop that this process runs on: macOS, Linux (X11) or Windows.
 * @module preact-sdk/macos
 */
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import { type AppOptions, appsSchema, WindowExecutor } from "./executor.js";
import { NativeDriver } from "./native/driver.js";

export interface DesktopOptions extends AppOptions {
  /** While this file exists, no input is sent. Default: `.preact-stop` in the home folder. */
  stopFile?: string;
}

export interface DesktopExecutor extends Executor {
  screenshot(): Promise<Uint8Array>;
  /** Asks the apps that it started to close. One with unsaved work stays open. */
  close(): Promise<void>;
  /** The emergency stop: this executor sends no more input. */
  stop(): void;
}

const optionsSchema = z.strictObject({ apps: appsSchema, stopFile: z.string().min(1).optional() });

/** An executor for the apps of this computer, through their accessibility trees. */
export function desktop(options: DesktopOptions = {}): DesktopExecutor {
  const { apps, stopFile = join(homedir(), ".preact-stop") } = check(optionsSchema, options, "options for desktop");
  const driver = new NativeDriver(stopFile);
  const platform = process.platform === "darwin" ? "macos" : process.platform === "win32" ? "windows" : "linux";
  return Object.assign(new WindowExecutor(platform, driver, { apps }), {
    stop: (): void => driver.stop(),
    async enter(): Promise<() => void> {
      driver.beginRun();
      return (): void => {};
    },
  });
}

/** `desktop()`, for a program that is meant for a Mac. */
export function macos(options: DesktopOptions = {}): DesktopExecutor {
  if (process.platform === "darwin") return desktop(options);
  throw new PreactError("no_desktop", `macos() needs a Mac, and this is ${process.platform}. Use desktop() here.`);
}

export type { Command } from "./driver.js";
export type { AppOptions };
