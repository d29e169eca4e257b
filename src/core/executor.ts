import type { Action } from "./action.js";
import type { Probe, Sighting } from "./locate/watch.js";
import type { Values } from "./params.js";
import type { Point, Screen } from "./screen.js";
import type { Step } from "./skill.js";

/** A platform. Only `platform`, `observe` and `act` are required; the rest make runs faster or better informed. */
export interface Executor {
  readonly platform: string;
  observe(focus?: Focus): Promise<Screen>;
  /** Throws `Unsupported`, before acting, for what it lacks. Any other throw leaves the action's fate unknown. */
  act(action: Action, signal?: AbortSignal): Promise<unknown>;
  /** A PNG of the screen. */
  screenshot?(): Promise<Uint8Array>;
  /** The ref, in the latest screen, of what a click at the point would hit. Without it, boxes decide. */
  elementAt?(point: Point): Promise<string | undefined>;
  /** Waits on the platform's own events. Without it, the core polls `observe`. */
  watch?(probe: Probe, signal?: AbortSignal): Promise<Sighting>;
  /** Performs `fill` and `select` steps in one go, each aimed as by `watch`. False if it stopped short. */
  setFields?(steps: Step[], values: Values, signal?: AbortSignal): Promise<boolean>;
  /** The writes that the app has sent since the last action began. */
  writes?(): readonly Write[];
  /** The local path of the file that the last action downloaded, once all of it is there. */
  downloaded?(): Promise<string | undefined>;
  /** Called as a run begins, with the apps that it may visit. The run calls the returned function as it ends. */
  enter?(apps: ReadonlySet<string>): Promise<() => void>;
  /** Closes what the executor itself opened. */
  close?(): Promise<void>;
}

/** What a look is for. Only an executor that finds places by their pixels, as `vision` does, has a use for it. */
export interface Focus {
  /** A doer is about to click here. If nothing is there, a patch of the surroundings may be listed. */
  point?: Point;
  /** The `patch` attribute of an element that was listed so. Wherever it shows now is listed again. */
  patch?: string;
}

/** A request that changes something on a server. */
export interface Write {
  method: string;
  url: string;
  body?: string;
  /** Absent until the server answers; "lost" if it never will; "resent" if it answered only a second try. */
  status?: number | "lost" | "resent";
  /** Sent by the app's own clock, not because of an action. */
  background?: boolean;
}
