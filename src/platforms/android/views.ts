// Android's view hierarchy, from the XML of `uiautomator dump` or of the tree server.
import { DOMParser, type Element, ParseError } from "@xmldom/xmldom";
import type { Box } from "../../core/screen.js";

export interface View {
  /** Its class, without the package. */
  kind: string;
  /** Its resource id, without the package. */
  id: string;
  app: string;
  text: string;
  description: string;
  hint: string;
  box: Box;
  /** The attributes that are "true", such as `clickable`. */
  flags: ReadonlySet<string>;
  children: View[];
}

export interface Hierarchy {
  /** The window that takes input. */
  root: View;
  /** In quarter turns. */
  rotation: number;
  /** Whether its source tells a field's hint from its text. */
  hasHints: boolean;
}

export const SYSTEM_UI = "com.android.systemui";

/** Finds the XML among whatever else was printed. Gives nothing if it is absent, broken or empty. */
export function parseHierarchy(output: string): Hierarchy | undefined {
  const xml = /<hierarchy[\s\S]*<\/hierarchy>/.exec(output)?.[0];
  const top = xml && documentOf(xml);
  if (!top) return undefined;
  const windows = viewsIn(top);
  const root = windows.find(({ app }) => app !== SYSTEM_UI) ?? windows[0];
  return (
    root && { root, rotation: Number(top.getAttribute("rotation")), hasHints: /\s(hint|displayed)="/.test(output) }
  );
}

/** The view and all within it. */
export function flatten(view: View): View[] {
  return [view, ...view.children.flatMap(flatten)];
}

function documentOf(xml: string): Element | null {
  try {
    // The default would also turn Unicode's line separators in a view's text into spaces.
    const parser = new DOMParser({ onError: () => {}, normalizeLineEndings: (text) => text.replace(/\r\n?/g, "\n") });
    return parser.parseFromString(xml, "text/xml").documentElement;
  } catch (error) {
    if (error instanceof ParseError) return null;
    throw error;
  }
}

function viewsIn(parent: Element): View[] {
  return [...parent.children].filter((node) => node.getAttribute("displayed") !== "false").map(viewOf);
}

function viewOf(node: Element): View {
  const get = (name: string): string => node.getAttribute(name) ?? "";
  const [x = 0, y = 0, right = 0, bottom = 0] = get("bounds").match(/-?\d+/g)?.map(Number) ?? [];
  return {
    kind: get("class").replace(/.*\./, ""),
    id: get("resource-id").replace(/.*:id\//, ""),
    app: get("package"),
    text: get("text"),
    description: get("content-desc"),
    hint: get("hint"),
    box: { x, y, width: right - x, height: bottom - y },
    flags: new Set([...node.attributes].filter(({ value }) => value === "true").map(({ name }) => name)),
    children: viewsIn(node),
  };
}
