// What Node and the page say to each other. Arguments and results are plain data.
import type { Action } from "../../core/action.js";
import type { Probe, Sighting } from "../../core/locate/watch.js";
import type { Values } from "../../core/params.js";
import type { Point, Screen } from "../../core/screen.js";
import type { Step } from "../../core/skill.js";
import type { Delta, DeltaRequest } from "./delta.js";

/** Where the page's script keeps its API on the global object. */
export const API_KEY = "preact-sdk.page";
export const FIND_API = `globalThis[Symbol.for("${API_KEY}")]`;
/** Where each document keeps its `CopyForm`. */
export const COPY_FORM = "preact-sdk.form";
/** The global function through which a page sends notes. */
export const INBOX = "__preactSdkInbox";
/** Sent to an element that recorded code reads. */
export const READ_EVENT = "preact-sdk.read";

export interface Deed {
  action: Action;
  ref?: string;
}

/** One of the browser's own alert, confirm and prompt boxes. `text` is in a prompt's field. */
export interface NativeBox {
  type: string;
  message: string;
  text: string;
}

/** What a page says unasked. Only "box", "answer" and "opening" come when it is not being recorded. */
export type Note =
  | ({ is: "deed"; before: Screen; background: string[] } & Deed)
  | { is: "amendment"; action: Action; count: number }
  | { is: "arrival"; isBack: boolean; isLinked: boolean }
  | { is: "leaving"; screen: Screen }
  | { is: "following" | "done" | "opening" }
  | { is: "box"; box: NativeBox; screen: Screen }
  | { is: "answer"; accepts: boolean; text?: string };

/** The reply to a page that is being recorded. With `banner`, a person is at it. */
export interface Wish {
  banner?: string;
}

/** An element that is in view, uncovered, and guarded against input that would miss it. */
export interface Ready {
  ref: string;
  /** The kind of action that it was readied for. */
  type: string;
  point: Point;
  /** Its value is assigned, as a date field's is, and not typed. */
  isAssigned: boolean;
  checked?: boolean;
}

/** What became of an input. "missed": all of it was cancelled. "interrupted": only the click that ends a press was. */
export type Landing = "landed" | "missed" | "interrupted";

export interface Watched {
  sighting: Sighting;
  ready?: Ready;
  /** The requests that the app's own clock has sent since the last call, as "METHOD url". */
  background: string[];
}

/** One look, for a wait that runs outside the page. */
export interface Glance extends Pick<Watched, "background"> {
  screen: Screen;
  /** The kinds of calm that it has not reached. */
  pending: Probe["calm"][];
  isBusy: boolean;
}

export interface PageApi {
  observe(): Screen;
  /** The same, for a caller that keeps the last one. */
  observeDelta(request: DeltaRequest): Delta;
  elementAt(point: Point): string | undefined;
  glance(): Glance;
  /** Gives nothing if the wait was called off. */
  watch(probe: Probe): Promise<Watched | undefined>;
  /** Gives a reason if the element cannot be reached. With `isRecord`, its row must be as it was last seen. */
  ready(request: { ref: string; type: string; isRecord?: boolean }): Ready | string;
  /** Resolves as the input arrives. */
  landed(): Promise<Landing>;
  /** Sets the readied element's value or option. Gives what went wrong, if anything. */
  assign(value: string): "missed" | "unfit" | undefined;
  /** Sets the steps' fields, one straight after another. False if it stopped short. */
  setFields(request: { steps: Step[]; values: Values }): Promise<boolean>;
  /** Resolves once scrolling has come to a stop. */
  scrolled(): Promise<void>;
  /** Resolves once the element has stopped moving. */
  still(ref: string): Promise<void>;
  /** Ends any wait, and stops guarding. */
  rest(): void;
}

/** Gives the body of a document's last form, if that went to `url`, as the content type has it. */
export type CopyForm = (request: {
  url: string;
  type: string;
}) => Promise<{ sentAt: number; base64: string } | undefined>;
