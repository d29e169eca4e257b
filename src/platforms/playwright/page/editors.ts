// Code editors that draw their own text, and take input through a field that is kept out of sight. Each is one textbox.

interface Model {
  getValue(): string;
}

interface Monaco {
  editor: { getEditors?(): (Model & { getDomNode(): Node | null })[] };
}

const EDITOR = ".CodeMirror, .ace_editor, .monaco-editor[role=code]";
const KEY_CODES = { a: 65, End: 35, ArrowDown: 40, Backspace: 8 };
const IS_MAC = /Mac/.test(navigator.platform);

export function isEditor(element: Element): boolean {
  return element.hasAttribute("class") && element.matches(EDITOR);
}

export function editorAround(node: Node | undefined): HTMLElement | undefined {
  return (node as Element | undefined)?.closest?.<HTMLElement>(EDITOR) ?? undefined;
}

/** What takes an element's keys: an editor's hidden field, else the element itself. */
export function inputOf(element: HTMLElement): HTMLElement {
  const find = (selector: string): HTMLElement | null => element.querySelector(selector);
  return (isEditor(element) && (find(".native-edit-context") ?? find("textarea, [contenteditable=true]"))) || element;
}

/** An editor draws only the lines in view, so it is asked itself. A bundled Monaco cannot be, and its lines serve. */
export function codeIn(editor: HTMLElement): string {
  const monaco: Monaco | undefined = Reflect.get(editor.ownerDocument.defaultView ?? {}, "monaco");
  const model: Model | undefined =
    Reflect.get(editor, "CodeMirror") ??
    Reflect.get(editor, "env")?.editor ??
    monaco?.editor.getEditors?.().find((each) => each.getDomNode() === editor);
  const lines = (): string[] =>
    [...editor.querySelectorAll<HTMLElement>(".view-line")]
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map(({ textContent }) => textContent.replaceAll("\u00a0", " "));
  return model?.getValue() ?? lines().join("\n");
}

/** Pastes, since typed text would be indented and have its brackets closed. An editor that is read-only ignores it. */
export function replaceCode(editor: HTMLElement, text: string): void {
  press(editor, "a");
  if (text === "") return void press(editor, "Backspace", false);
  const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData: new DataTransfer() });
  event.clipboardData?.setData("text/plain", text);
  inputOf(editor).dispatchEvent(event);
}

export function goToEnd(editor: HTMLElement): void {
  press(editor, IS_MAC ? "ArrowDown" : "End");
}

function press(editor: HTMLElement, key: keyof typeof KEY_CODES, isCommand = true): void {
  const init = { key, keyCode: KEY_CODES[key], [IS_MAC ? "metaKey" : "ctrlKey"]: isCommand };
  for (const type of ["keydown", "keyup"])
    inputOf(editor).dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true }));
}
