// What the doer loop and a provider say to each other. The transcript is the provider's, and stays as it was sent.
import type { Action, Where } from "../action.js";
import type { Screen } from "../screen.js";
import type { Tokens } from "./usage.js";

export type Size = Screen["size"];

export interface Brief {
  instructions: string;
  /** To be offered beside the vendor's own computer tool, or alone. */
  tools: ToolSpec[];
  platform: string;
  /** The screen's size, if the model is to be shown pictures of it and given its computer tool. */
  display?: Size;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface Conversation {
  /** What the model's coordinates span: the picture as it is sent, or a grid. Default: the screen's own units. */
  readonly frame?: Size;
  send(prompt: Prompt, signal: AbortSignal): Promise<Reply>;
}

export interface Prompt {
  /** One for each call of the last reply, in order. */
  outcomes: Outcome[];
  /** May be empty. */
  text: string;
  location: string;
  /** A PNG of the whole screen at any scale, with secrets covered. It is there whenever the brief had a display. */
  picture?: Uint8Array;
}

export interface Outcome {
  /** "skipped": an earlier call of the same reply failed. */
  status: "done" | "failed" | "skipped";
  text: string;
}

export interface Reply {
  /** Words with no call mean that the model has finished. */
  text: string;
  calls: Call[];
  /** A reply with a flaw is left out of the transcript, and none of its calls is made or answered. */
  flaw?: "refused" | "cut";
  tokens?: Tokens;
  /** The transcript has grown as long as it should, so the next turn begins a new conversation. */
  isFull?: boolean;
}

export interface Call {
  gestures: Gesture[];
  /** Why the vendor wants a person's consent first. */
  caution?: string;
}

/** What a model asks for. Its points are in the conversation's frame, and its scrolls in screen units. */
export type Gesture =
  | Action
  /** One of the brief's tools, with its arguments unchecked. */
  | { type: "function"; name: string; args: unknown }
  | { type: "mouse"; down: boolean; at: Where }
  | { type: "hold"; down: boolean; key: string }
  | { type: "cursor" }
  /** `ifAsked`: it may be only a remark, and counts only if the task asks something. `derived`: it was worked out. */
  | { type: "answer"; text: string; ifAsked?: boolean; derived?: boolean }
  | { type: "finish" }
  | { type: "impossible"; reason: string }
  | { type: "malformed"; problem: string };

/** Where the pointer was last sent. */
export const CURSOR: Where = { ref: "cursor" };
