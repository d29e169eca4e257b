// Reading the guest's accessibility tree, which comes as XML with every app in it.
import { DOMParser, type Element, onErrorStopParsing } from "@xmldom/xmldom";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Box } from "../../core/screen.js";
import type { Front, Widget } from "../desktop/driver.js";
import { isParked } from "../desktop/layout.js";
import { widgetOf } from "../desktop/roles.js";

const NAMESPACES = "https://accessibility.ubuntu.example.org/ns/";
/** Always there, and says that it is active, under whichever app really is. */
const SHELL = "gnome-shell";
/** The guest leaves out any more, and does not say so. */
const MAX_CHILDREN = 1024;

export interface Desktop {
  front?: Front;
  windowCount: number;
}

export function readDesktop(xml: string): Desktop {
  const windows = [...parse(xml).children].flatMap((app) =>
    [...app.children]
      .filter((node) => has(node, "showing"))
      .map((node) => ({ app, node, name: app.getAttribute("name") ?? "" })),
  );
  const actives = windows.filter(({ node }) => has(node, "active"));
  const active = actives.findLast(({ name }) => name !== SHELL) ?? actives[0];
  const window = active && readNode(active.node);
  if (!active || !window) return { windowCount: windows.length };
  const popups = windows
    .filter(({ app, node }) => app === active.app && node !== active.node && node.tagName === "window")
    .flatMap(({ node }) => readNode(node) ?? []);
  return { front: { app: active.name, window, popups }, windowCount: windows.length };
}

function parse(xml: string): Element {
  let root: Element | null;
  try {
    // The default would also turn Unicode's line separators in a document's text into line breaks.
    const parser = new DOMParser({ onError: onErrorStopParsing, normalizeLineEndings: (text) => text });
    root = parser.parseFromString(xml, "text/xml").documentElement;
  } catch (cause) {
    const message = `The guest's accessibility tree is not whole XML (${messageOf(cause).slice(0, 200)}). See its log.`;
    throw new PreactError("guest_failed", message, { cause });
  }
  if (root?.tagName === "desktop-frame") return root;
  throw new PreactError("guest_failed", "The guest's accessibility tree is not that of Linux. Use the Ubuntu image.");
}

function readNode(node: Element): Widget | undefined {
  if (!isShowing(node)) return undefined;
  const children = [...node.children];
  if (children.length === MAX_CHILDREN && (isShowing(children.at(-1) as Element) || !children.some(isShowing))) {
    const cause = `The guest lists only the first ${MAX_CHILDREN} parts of a ${node.tagName}, and the view has reached their end`;
    throw new PreactError("blocked", `${cause}. Have the task search or filter it first.`);
  }
  const text = node.firstChild?.nodeType === node.TEXT_NODE ? node.firstChild?.nodeValue : undefined;
  const own = widgetOf({
    role: node.tagName,
    name: node.getAttribute("name") ?? "",
    description: "",
    text: text ?? node.getAttributeNS(`${NAMESPACES}value`, "value") ?? undefined,
    isOn: has(node, "checked") || has(node, "pressed"),
    isEnabled: has(node, "enabled") || has(node, "sensitive"),
    isFocused: has(node, "focused"),
    isSelected: has(node, "selected"),
    isEditable: has(node, "editable"),
    isMultiline: has(node, "multi_line"),
  });
  const shown = children.flatMap((child) => readNode(child) ?? []);
  return own && { ...own, box: boxOf(node), children: shown, hasHidden: !children.every(isShowing) };
}

function isShowing(node: Element): boolean {
  const box = boxOf(node);
  return has(node, "showing") && !(box && isParked(box));
}

function has(node: Element, state: string): boolean {
  return node.getAttributeNS(`${NAMESPACES}state`, state) === "true";
}

function boxOf(node: Element): Box | undefined {
  const pair = (name: string): number[] =>
    node.getAttributeNS(`${NAMESPACES}component`, name)?.match(/-?\d+/g)?.map(Number) ?? [];
  const [[x, y = 0], [width = -1, height = 0]] = [pair("screencoord"), pair("size")];
  // A size of -1 means that the node has no place of its own.
  return x === undefined || width < 0 ? undefined : { x, y, width, height };
}
