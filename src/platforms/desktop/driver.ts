// What a desktop has to supply. The native driver and OSWorld's guest both sit behind this.
import type { ClickOptions } from "../../core/action.js";
import type { Box, Point, Screen, ScreenElement } from "../../core/screen.js";

/** A node of an accessibility tree that is showing, with its role in ARIA's words. */
export interface Widget
  extends Pick<ScreenElement, "role" | "name" | "value" | "checked" | "disabled" | "focused" | "selected"> {
  /** Absent for one that only holds others, as a tab does its page. */
  box?: Box;
  isPassword?: boolean;
  isMultiline?: boolean;
  /** Hides whatever of its content lies outside it. */
  scrolls?: boolean;
  children: Widget[];
  /** It has further children, which are not showing. */
  hasHidden?: boolean;
  /** Replaces its text with no keys pressed. False, with nothing changed, if it cannot. */
  setText?(text: string): Promise<boolean>;
}

/** The window that takes input. */
export interface Front {
  app: string;
  window: Widget;
  /** Its app's open menus and the like, which lie over it. */
  popups: Widget[];
}

export type Modifier = NonNullable<ClickOptions["modifiers"]>[number];

export type Input =
  | ({ type: "click" } & Point & ClickOptions)
  | ({ type: "move" } & Point)
  | ({ type: "drag"; to: Point } & Point)
  /** In notches of the wheel, positive to the right and down. */
  | ({ type: "wheel"; dx: number; dy: number } & Point)
  /** `key` is one character, not a capital, or one of `NAMED_KEYS`. */
  | { type: "key"; key: string; modifiers: Modifier[] }
  | { type: "text"; text: string };

export interface Driver {
  /** The key that shortcuts are made with. */
  readonly commandKey: Modifier;
  size(): Promise<Screen["size"]>;
  /** Nothing while no window takes input. */
  front(): Promise<Front | undefined>;
  /** Sends the inputs in order, each at most once. They are meant for the window that `front` last gave. */
  send(inputs: Input[], signal?: AbortSignal): Promise<void>;
  /** Resolves, with the name that the app goes by, once it is in front. */
  open(command: Command, signal?: AbortSignal): Promise<string>;
  /** A PNG, in the units of the boxes. */
  screenshot(): Promise<Uint8Array>;
  close?(): Promise<void>;
}

/** A program and its arguments. No shell reads them. */
export type Command = [program: string, ...args: string[]];
