// Loading the native driver, and putting its failures in words that say what to change.
import type * as Xa11y from "@crowecawcaw/xa11y";
import { messageOf, missingPackages, PreactError } from "../../../core/errors.js";

export type Library = typeof Xa11y;

export async function loadLibrary(): Promise<Library> {
  if (process.platform === "linux" && !process.env.DISPLAY) {
    const advice = "Run it in an X11 session, or under xvfb-run with a window manager. Wayland is not supported.";
    throw new PreactError("no_desktop", `There is no display: DISPLAY is not set. ${advice}`);
  }
  return import("@crowecawcaw/xa11y").catch(missingPackages("The desktop executor", "@crowecawcaw/xa11y"));
}

/** `setting` is the macOS permission that the failed call needs. */
export function explain(error: unknown, setting: "Accessibility" | "Screen Recording" = "Accessibility"): unknown {
  if (!(error instanceof Error) || PreactError.is(error)) return error;
  const cause = { cause: error };
  if (error.name === "PermissionDeniedError") {
    const pane = /screen/i.test(error.message) ? "Screen Recording" : setting;
    const advice = `On macOS, open System Settings > Privacy & Security > ${pane}, turn on the terminal or app that runs Node, and restart it.`;
    return new PreactError("permission_denied", `The system denied access (${error.message}). ${advice}`, cause);
  }
  if (error.name === "AccessibilityNotEnabledError") {
    const advice = "Start a Chromium or Electron app with --force-renderer-accessibility.";
    return new PreactError("permission_denied", `The app hides its accessibility tree. ${advice}`, cause);
  }
  return error;
}

/** For a failure on first contact, when no app can be to blame. */
export function unreachable(error: unknown): PreactError {
  if (PreactError.is(error)) return error;
  const advice = "On Linux it needs an X11 display, a D-Bus session (dbus-run-session) and the package at-spi2-core.";
  return new PreactError("no_desktop", `The desktop is out of reach (${messageOf(error)}). ${advice}`, {
    cause: error,
  });
}

/** Gives nothing if the app or element went away as it was being read. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof Error && /^(SelectorNotMatched|Platform)Error$/.test(error.name)) return undefined;
  throw explain(error);
}
