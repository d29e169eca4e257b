import { PreactError } from "./errors.js";
import type { Screen } from "./screen.js";

/** The origin of a URL. Anything else, such as a package name, stands for itself. */
export function appOf(address: string): string {
  if (!isUrl(address)) return address;
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

/** The app that a screen shows, where that can be told. */
export function appOnScreen({ app, location }: Pick<Screen, "app" | "location">): string | undefined {
  // Blank and error pages, and files that a page has made itself, belong to no other app.
  return app ?? (isUrl(location) && !/^(about|chrome-error|blob):/.test(location) ? appOf(location) : undefined);
}

export function isUrl(address: string): boolean {
  return URL.canParse(address);
}

/** An address as seen from a base, where that is a URL. */
export function resolve(address: string, base: string | undefined): string {
  return base !== undefined && URL.canParse(address, base) ? new URL(address, base).href : address;
}

export function outOfBounds(app: string): PreactError {
  const advice = `If it is part of the task, as single sign-on is, pass allow: ["${app}"].`;
  return new PreactError("origin_blocked", `The run may not visit ${app}. ${advice}`);
}
