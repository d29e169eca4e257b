// Native roles, in ARIA's words.
import type { Widget } from "./driver.js";

/** What a platform says of a node. */
export interface Facts {
  /** AT-SPI's name for the role, else the native driver's own. Its words may be joined by spaces, `-` or `_`. */
  role: string;
  name: string;
  description: string;
  text: string | undefined;
  isOn: boolean;
  isEnabled: boolean;
  isFocused: boolean;
  isSelected: boolean;
  isEditable: boolean;
  isMultiline: boolean;
}

const NATIVE_ROLES: Record<string, string> = {
  application: "frame, window",
  dialog: "dialog, file chooser, color chooser, font chooser",
  alertdialog: "alert",
  alert: "notification, info bar",
  button: "push button, button, toggle button, push button menu",
  checkbox: "check box",
  radio: "radio button",
  switch: "switch",
  textbox: "text, entry, password text, text field, text area, terminal",
  spinbutton: "spin button",
  combobox: "combo box",
  slider: "slider",
  link: "link",
  menubar: "menu bar",
  menu: "menu, popup menu",
  menuitem: "menu item",
  menuitemcheckbox: "check menu item",
  menuitemradio: "radio menu item",
  tablist: "page tab list, tab group",
  tab: "page tab, tab",
  toolbar: "tool bar, toolbar",
  table: "table, tree table",
  row: "table row",
  cell: "table cell",
  columnheader: "table column header, column header",
  rowheader: "table row header, row header",
  list: "list, list box",
  listitem: "list item",
  tree: "tree",
  treeitem: "tree item",
  heading: "heading",
  text: "label, static, static text, caption, paragraph",
  img: "icon, image",
  progressbar: "progress bar",
  form: "form",
  none: "scroll bar, scroll thumb, separator, tool tip, tooltip",
};

const ARIA_ROLES: ReadonlyMap<string, string> = new Map(
  Object.entries(NATIVE_ROLES).flatMap(([aria, natives]) => natives.split(", ").map((native) => [native, aria])),
);
const WITH_VALUE: ReadonlySet<string> = new Set(["textbox", "spinbutton", "combobox", "slider"]);
const WITH_TICK: ReadonlySet<string> = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const WITH_CHOICE: ReadonlySet<string> = new Set(["tab", "row", "cell", "listitem", "treeitem"]);

/** Nothing for what is only decoration, such as a separator. */
export function widgetOf(facts: Facts): Omit<Widget, "children"> | undefined {
  const native = facts.role.replace(/[-_]/g, " ");
  // In a word processor, a paragraph is what one types into.
  const isProse = native === "paragraph" && facts.isEditable;
  const role = isProse ? "textbox" : (ARIA_ROLES.get(native) ?? "generic");
  if (role === "none") return undefined;

  const widget: Omit<Widget, "children"> = { role, name: facts.name.trim(), focused: facts.isFocused };
  if (!facts.isEnabled) widget.disabled = true;
  if (native === "scroll pane") widget.scrolls = true;
  if (WITH_TICK.has(role)) widget.checked = facts.isOn;
  if (WITH_CHOICE.has(role)) widget.selected = facts.isSelected;
  // Many toggle buttons, such as a calculator's keys, spring back. So they are buttons, as in ARIA, and not switches.
  if (native === "toggle button") widget.selected = facts.isOn;
  if (role === "button") widget.name ||= facts.description.trim();
  if (role === "text" || role === "cell") widget.name = facts.text?.trim() || widget.name;
  if (!WITH_VALUE.has(role)) return widget;

  // GTK names a drop-down after its choice.
  if (role === "combobox" && facts.text === undefined) return { ...widget, name: "", value: widget.name };
  const text = facts.text ?? "";
  if (native === "password text") return { ...widget, isPassword: true, value: "•".repeat(text.length) };
  return { ...widget, value: text, isMultiline: facts.isMultiline || isProse || native === "terminal" };
}
