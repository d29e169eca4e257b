// What a fake app's screens are made of.
import type { Write } from "../core/executor.js";
import type { ScreenElement } from "../core/screen.js";

/** What the fields on the screen hold, by their labels. A handler may change it, as to empty a field. */
export type Form = Record<string, string>;

/** What a press does. `send` reports a request to a server, and its answer: by default, POST /api and 200. */
export type Handler = (form: Form, send: (write?: Partial<Write>) => void) => unknown;

/** An element and what it does. A string stands for plain text, and `false` or `undefined` for nothing. */
export interface Widget extends Partial<Omit<ScreenElement, "ref" | "box" | "parent">> {
  role: string;
  children?: Content[];
  /** For a click; in a field, for Enter. */
  onPress?: Handler;
  onCheck?: (checked: boolean) => unknown;
}

export type Content = Widget | string | false | undefined;

/** Makes the common widgets. Any other can be written as a plain object. */
export const widgets = {
  heading: (name: string): Widget => ({ role: "heading", name }),
  /** A message from the app, such as "Saved". */
  status: (name: string): Widget => ({ role: "status", name }),
  alert: (name: string): Widget => ({ role: "alert", name }),
  button: (name: string, onPress: Handler): Widget => ({ role: "button", name, onPress }),
  /** It keeps what is typed until it leaves the screen. `value` is what it holds at first. */
  field: (name: string, more: Partial<Widget> = {}): Widget => ({ role: "textbox", name, value: "", ...more }),
  password: (name: string): Widget => ({ role: "textbox", name, value: "", attributes: { type: "password" } }),
  select: (name: string, options: string[]): Widget => ({ role: "combobox", name, options, value: options[0] ?? "" }),
  checkbox: (name: string, checked: boolean, onCheck: (checked: boolean) => unknown): Widget => ({
    role: "checkbox",
    name,
    checked,
    onCheck,
  }),
  dialog: (name: string, children: Content[]): Widget => ({ role: "dialog", name, modal: true, children }),
  table: (columns: string[], rows: Content[][]): Widget => ({
    role: "table",
    children: [
      { role: "row", children: columns.map((name) => ({ role: "columnheader", name })) },
      ...rows.map((cells) => ({ role: "row", children: cells.map(cellOf) })),
    ],
  }),
};

function cellOf(content: Content): Widget {
  return typeof content === "string" ? { role: "cell", name: content } : { role: "cell", children: [content] };
}
