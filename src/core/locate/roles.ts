import type { ScreenElement } from "../screen.js";

const roles = (names: string): ReadonlySet<string> => new Set(names.split(" "));

export const TEXT_FIELDS = roles("textbox searchbox combobox spinbutton");
export const TOGGLES = roles("checkbox radio switch menuitemcheckbox menuitemradio");
export const FIELDS = new Set([...TEXT_FIELDS, ...TOGGLES, "slider", "listbox"]);
export const PRESSABLES = roles("button link menuitem tab option treeitem");
export const CONTROLS = new Set([...FIELDS, ...PRESSABLES]);
export const RECORDS = roles("row listitem article");
export const LISTS = roles("table grid treegrid list listbox feed tree");
export const CELLS = roles("cell gridcell rowheader columnheader");
export const DIALOGS = roles("dialog alertdialog");
export const MESSAGES = roles("status alert");
/** The app's own furniture, as opposed to the user's data. */
export const CHROME = roles("navigation menu menubar tablist toolbar banner contentinfo");

export function isPassword(element: ScreenElement): boolean {
  return element.attributes?.type === "password";
}

const WORKING = /^(loading|saving|sending|processing|searching|working|please wait)(\b.{0,20}(…|\.\.\.))?$/i;

/** A sign that the app is still at work. A bar with a value is a gauge, which may stay for good. */
export function isProgress({ role, name, value }: ScreenElement): boolean {
  return role === "progressbar" ? value === undefined : (role === "text" || role === "status") && WORKING.test(name);
}
