// One of the browser's own boxes as part of a screen, so that it is learned and replayed like any other dialog.
import type { Screen, ScreenElement } from "../../core/screen.js";
import { squash } from "../../core/template.js";
import type { NativeBox } from "./protocol.js";

export const BOX_REFS = {
  dialog: "box",
  message: "box-message",
  field: "box-field",
  ok: "box-ok",
  cancel: "box-cancel",
};
const LINE = { x: 200, width: 400, height: 40 };

export function withBox(screen: Screen, { type, message, text }: NativeBox): Screen {
  const name = squash(message);
  const parts: Omit<ScreenElement, "box">[] = [
    { ref: BOX_REFS.message, role: "text", name },
    ...(type === "prompt"
      ? [{ ref: BOX_REFS.field, role: "textbox", name: "Answer", value: text, focused: true }]
      : []),
    { ref: BOX_REFS.ok, role: "button", name: "OK" },
    ...(type === "alert" ? [] : [{ ref: BOX_REFS.cancel, role: "button", name: "Cancel" }]),
  ];
  const box = { ...LINE, y: 0, height: LINE.height * parts.length };
  const elements = [
    ...screen.elements.map(({ focused, ...element }) => element),
    { ref: BOX_REFS.dialog, role: "alertdialog", name, modal: true, box },
    ...parts.map((part, line) => ({ ...part, parent: BOX_REFS.dialog, box: { ...LINE, y: LINE.height * line } })),
  ];
  return { ...screen, elements };
}
