// Reading an app's accessibility tree.
import type { App, Element } from "@crowecawcaw/xa11y";
import type { Widget } from "../driver.js";
import { isParked } from "../layout.js";
import { widgetOf } from "../roles.js";

/** Some toolkits list a node among its own descendants. */
const MAX_DEPTH = 60;

export interface Windows {
  active: Element;
  popups: Element[];
}

/** The window of an app that takes input, and what the app has open over it. */
export async function windowsOf(app: App): Promise<Windows | undefined> {
  const children = (await app.children()).filter(({ visible }) => visible);
  const active = children.findLast((each) => each.active);
  const isPopup = (each: Element): boolean => each.raw.atspi_role === "window" || each.role === "menu";
  return active && { active, popups: children.filter((each) => each !== active && isPopup(each)) };
}

/** `adopt` sees each widget with the element that it was made from. */
export async function readTree(
  element: Element,
  adopt: (widget: Widget, element: Element) => void,
  depth = 0,
): Promise<Widget | undefined> {
  const { bounds, raw } = element;
  if (!isShowing(element) || depth > MAX_DEPTH) return undefined;
  const own = widgetOf({
    role: roleOf(element),
    name: element.name ?? "",
    description: element.description ?? "",
    // The driver's own `value` has lost its direction marks, which are part of the text.
    text: typeof raw.atspi_value === "string" ? raw.atspi_value : (element.value ?? undefined),
    isOn: element.checked === "on",
    isEnabled: element.enabled,
    isFocused: element.focused,
    isSelected: element.selected,
    isEditable: element.editable,
    isMultiline: element.role === "text_area",
  });
  if (!own) return undefined;
  // Closed menus are most of a small app's tree.
  const isClosedMenu = raw.atspi_role === "menu" && own.name !== "" && !element.selected;
  const children = isClosedMenu ? [] : await element.children();
  const read = await Promise.all(children.map((child) => readTree(child, adopt, depth + 1)));
  const shown = read.filter((child) => child !== undefined);
  const widget = { ...own, box: bounds ?? undefined, children: shown, hasHidden: !children.every(isShowing) };
  adopt(widget, element);
  return widget;
}

function isShowing({ visible, bounds }: Element): boolean {
  return visible && !(bounds && isParked(bounds));
}

/** AT-SPI's own role says more than the driver's, which is the same on every system. */
function roleOf({ role, raw }: Element): string {
  if (typeof raw.atspi_role === "string") return raw.atspi_role;
  if (raw.ax_subrole === "AXSecureTextField" || raw.ax_role === "AXSecureTextField") return "password text";
  return raw.ax_role === "AXScrollArea" ? "scroll pane" : role;
}
