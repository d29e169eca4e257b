// Putting something in front of an app.
import type { Executor } from "../../core/executor.js";
import type { Turn } from "./disturb.js";

export interface Card {
  /** "home" is a home screen: the app is not running. */
  shape: "dialog" | "sheet" | "full" | "banner" | "spinner" | "skeleton" | "home";
  /** Whether it takes all input, or only what lands on it. */
  blocks: boolean;
  title: string;
  text?: string;
  buttons?: string[];
  /** Nothing but its looks says that it is a dialog. */
  isUnmarked?: boolean;
  /** The app does not redraw behind it. */
  freezes?: boolean;
}

export interface Curtain {
  readonly card: Card | undefined;
  /** The members of the executor that it changes. */
  readonly members: Partial<Executor>;
  /** Call before the action that a card which freezes the app will follow. */
  prepare(): Promise<void>;
  /** In place of the card that is up, once the app has taken in the last action. */
  show(card: Card): Promise<void>;
  hide(): Promise<void>;
  /** Lets an action land wherever a person's would. Gives the card's button, if that is where. */
  deliver(turn: Turn): Promise<string | undefined>;
}

export function isBusy({ shape }: Card): boolean {
  return shape === "spinner" || shape === "skeleton";
}
