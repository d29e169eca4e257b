// Reads the Similo pairs as screens. The data has tags and no roles, so each tag stands for its usual role.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Tree } from "../../src/core/locate/tree.js";
import type { ScreenElement } from "../../src/core/screen.js";

export interface Pair {
  site: string;
  /** The data has only the element itself of the old page, so this holds it and its ancestors. */
  then: Tree;
  old: ScreenElement;
  now: Tree;
  truth: ScreenElement;
}

const ROLES: Record<string, string> = {
  a: "link",
  button: "button",
  input: "textbox",
  textarea: "textbox",
  select: "combobox",
  li: "listitem",
  ul: "list",
  ol: "list",
  nav: "navigation",
  header: "banner",
  footer: "contentinfo",
  main: "main",
  form: "form",
  table: "table",
  tr: "row",
  td: "cell",
  img: "img",
  svg: "img",
  span: "text",
  p: "text",
  label: "text",
};

const sitesSchema = z.array(
  z.object({ name: z.string(), xpath: z.array(z.object({ old: z.string(), new: z.string() })).default([]) }),
);
const widgetSchema = z.object({
  xpath: z.string(),
  id: z.string().nullish(),
  name: z.string().nullish(),
  href: z.string().nullish().catch(null),
  alt: z.string().nullish(),
  classList: z.array(z.string()),
  isButton: z.boolean(),
  location: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  visibleText: z.array(z.string()),
});
/** An element that was not found when the data was gathered is an empty entry. */
const widgetsSchema = z
  .array(widgetSchema.nullable().catch(null))
  .transform((all) => all.filter((each) => each !== null));
type Widget = z.infer<typeof widgetSchema>;

export function pairsIn(folder: string): Pair[] {
  const read = (path: string): unknown => JSON.parse(readFileSync(join(folder, "test_data", path), "utf8"));
  return sitesSchema.parse(read("website.json")).flatMap(({ name: site, xpath }) => {
    const home = `our_data/apps/${site}/properties`;
    if (xpath.length === 0 || !existsSync(join(folder, "test_data", home))) return [];
    const targets = widgetsSchema.parse(read(`${home}/target.json`));
    const candidates = widgetsSchema.parse(read(`${home}/candidate.json`));
    const now = treeOf(candidates);
    return xpath.flatMap((paths) => {
      const then = treeOf(targets.filter((each) => each.xpath === paths.old));
      const [old, truth] = [then.get(paths.old), now.get(paths.new)];
      return old && truth && candidates.some((each) => each.xpath === paths.new) ? { site, then, old, now, truth } : [];
    });
  });
}

function treeOf(widgets: Widget[]): Tree {
  const elements = new Map<string, ScreenElement>();
  const add = (ref: string): ScreenElement => {
    const parent = ref.slice(0, ref.lastIndexOf("/")) || undefined;
    if (parent && !elements.has(parent)) add(parent);
    const tag = /(\w+)[^/]*$/.exec(ref)?.[1] ?? "";
    const role = /^h\d$/.test(tag) ? "heading" : (ROLES[tag] ?? "generic");
    const element = { ref, parent, role, name: "", box: { x: 0, y: 0, width: 0, height: 0 } };
    elements.set(ref, element);
    return element;
  };
  for (const { xpath, id, name, href, alt, classList, isButton, location, visibleText } of widgets) {
    const element = add(xpath);
    const attributes = Object.entries({ id, name, href, class: classList.join(" ") }).filter(([, value]) => value);
    element.name = visibleText.join(" ").trim() || (alt ?? "");
    element.box = location;
    element.attributes = Object.fromEntries(attributes) as Record<string, string>;
    if (isButton && element.role === "textbox") element.role = "button";
  }
  return Tree.of({ location: "", size: { width: 0, height: 0 }, elements: [...elements.values()] });
}
