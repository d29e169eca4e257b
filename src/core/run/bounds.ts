// Where an action would take a run.
import type { Action } from "../action.js";
import { appOf, isUrl, resolve } from "../apps.js";
import { destinationOf } from "../locate/locate.js";
import type { ScreenElement } from "../screen.js";
import type { Surface } from "./surface.js";

const LEAVING: ReadonlySet<string | undefined> = new Set(["open", "back", "switch"]);

/** What an `open` means by its target: an allowed app by its name, or else an address as seen from here. */
export function addressOf(target: string, { location }: Surface, allowed: ReadonlySet<string>): string {
  return allowed.has(target) ? target : resolve(target, location);
}

/** The apps that an action would be taken in, or lead to. With no action, the one in front. */
export function appsVisited(
  surface: Surface,
  allowed: ReadonlySet<string>,
  action?: Action,
  element?: ScreenElement,
): string[] {
  const link = action?.type === "click" ? destinationOf(element) : undefined;
  return [
    LEAVING.has(action?.type) ? undefined : surface.app,
    action?.type === "open" ? appOf(addressOf(action.target, surface, allowed)) : undefined,
    link && isUrl(link) ? appOf(link) : undefined,
  ].filter((app) => app !== undefined);
}
