// From views to what a person sees: layouts fall away, and controls take the words that label them.
import { CONTROLS, TOGGLES } from "../../core/locate/roles.js";
import type { Box, ScreenElement } from "../../core/screen.js";
import { flatten, type View } from "./views.js";

export interface Part extends Omit<ScreenElement, "ref" | "parent"> {
  children: Part[];
  /** Where to touch it, if the middle of its box may belong to something else. */
  grip?: Box;
}

const ROLES: [kind: RegExp, role: string][] = [
  [/SearchAutoComplete/, "searchbox"],
  [/EditText|AutoCompleteTextView/, "textbox"],
  [/Spinner/, "combobox"],
  [/SeekBar|RatingBar|Slider/, "slider"],
  [/ProgressBar/, "progressbar"],
];
const LIST = /RecyclerView|ListView|GridView/;
/** These take the taps for their rows, which do not say that they are clickable. */
const ADAPTER = /ListView|GridView/;
const SIDEWAYS = /Pager|HorizontalScrollView/;
/** A list whose rows end above this share of its height has no more of them. */
const FULL = 0.75;

export function partsOfWindow(root: View): Part[] {
  const children = partsOf(root);
  const views = flatten(root);
  const isFloating = root.box.x > 0 && root.box.y > 0;
  if (!isFloating && !views.some(({ id }) => id === "parentPanel")) return children;
  const isPopUpList = children.length === 1 && children[0]?.role === "list";
  return [{ role: isPopUpList ? "listbox" : "dialog", name: "", box: root.box, children }];
}

function partsOf(view: View, parent?: View): Part[] {
  const { kind, flags, box } = view;
  const inner = view.children.filter((child) => !isRoleMarker(child, view));
  const children = labelToggles(inner.flatMap((child) => partsOf(child, view)));
  if (box.width <= 0 || box.height <= 0) return children;
  const part: Part = {
    role: "generic",
    name: view.text || view.description,
    box,
    children,
    attributes: view.id ? { id: view.id } : {},
    disabled: !flags.has("enabled"),
    focused: flags.has("focused"),
    ...(flags.has("selected") && { selected: true }),
  };
  const role = ROLES.find(([pattern]) => pattern.test(kind))?.[1];
  if (role) return [asField({ ...part, role }, view)];
  if (flags.has("checkable")) return [asToggle(part, view)];
  if (LIST.test(kind)) return [asScroller({ ...part, role: "list" }, view)];
  const isRow = LIST.test(parent?.kind ?? "") && !/Button/.test(kind);
  const takesTaps = flags.has("clickable") || flags.has("long-clickable") || /Button/.test(kind);
  if (takesTaps || ADAPTER.test(parent?.kind ?? "")) return [asPressable(part, view, isRow)];
  if (flags.has("scrollable")) return [asScroller(part, view)];
  if (part.name) return [{ ...part, role: roleOfText(view, parent) }];
  if (isRow && children.length > 0) return [{ ...part, role: "listitem" }];
  return children.length > 1 ? [part] : children;
}

/** Compose says that a clickable view is a button by giving it an empty child of that class. */
function isRoleMarker({ kind, text, description, flags, children }: View, parent: View): boolean {
  const isEmpty = !text && !description && children.length === 0;
  return /^(Image)?Button$/.test(kind) && isEmpty && !flags.has("clickable") && parent.flags.has("clickable");
}

function roleOfText({ id, kind, flags }: View, parent: View | undefined): string {
  if (id === "snackbar_text") return "status";
  const isTitle = /^(alertTitle|collapsing_toolbar)$/.test(id) || /^(toolbar|action_bar)$/.test(parent?.id ?? "");
  if (isTitle || flags.has("heading")) return "heading";
  return /Image/.test(kind) ? "img" : "text";
}

function asField(part: Part, { id, text, hint, description, flags }: View): Part {
  const [label, children] = takeLabel(part.children);
  if (part.role === "combobox") return { ...part, name: description || hint, value: label?.name ?? text, children };
  if (part.role === "slider" || part.role === "progressbar")
    return { ...part, name: description, value: text.replace(/\.0$/, "") || undefined };
  const value = text === hint || flags.has("showing-hint") ? "" : text;
  const isPassword = flags.has("password");
  return {
    ...part,
    role: id === "search_src_text" ? "searchbox" : part.role,
    name: description || hint || label?.name || "",
    value: isPassword ? "•".repeat(value.length) : value,
    attributes: { ...part.attributes, ...(isPassword && { type: "password" }) },
    children,
  };
}

function asToggle(part: Part, { kind, text, description, flags }: View): Part {
  const role = /Radio/.test(kind) ? "radio" : /Check/.test(kind) ? "checkbox" : "switch";
  const own = (role === "switch" && /^(on|off)$/i.test(text) ? "" : text) || description;
  const [label, children] = own ? [undefined, part.children] : takeLabel(part.children);
  const attributes = { ...part.attributes, ...(!flags.has("clickable") && { passive: "true" }) };
  return { ...part, role, name: label?.name ?? own, checked: flags.has("checked"), attributes, children };
}

/** A button; or a row, whose first words are a link; or, if all that it does is flip a switch, that switch. */
function asPressable(part: Part, view: View, isRow: boolean): Part {
  const inside = part.children.flatMap(ungroup);
  const [label, rest] = part.name ? [undefined, inside] : takeLabel(inside);
  const name = label?.name ?? part.name;
  const [toggle, ...others] = rest.filter(({ role }) => CONTROLS.has(role));
  if (toggle?.attributes?.passive && others.length === 0) {
    const children = rest.filter((each) => each !== toggle);
    return { ...toggle, name: name || toggle.name, box: part.box, grip: toggle.box, children };
  }
  const isCard = toggle || (!/Button/.test(view.kind) && rest.some(({ role }) => role === "text"));
  if (!isRow && !isCard) return { ...part, role: "button", name, children: [] };
  // A layout that swallows taps may be a whole sheet or form. Its first words name nothing.
  if (!isRow && rest.some(({ role, value }) => value !== undefined || /^list/.test(role))) return part;
  const link = { ...part, role: "link", name, grip: label?.box, children: [] };
  return { role: "listitem", name: "", box: part.box, children: name ? [link, ...rest] : rest };
}

function asScroller(part: Part, { kind, flags, box }: View): Part {
  const boxes = part.children.map((child) => child.box);
  const isFull = boxes.some(({ y, height }) => y + height >= box.y + FULL * box.height);
  const isOneLine = boxes.length > 1 && boxes.every(({ y }) => y === boxes[0]?.y);
  const overflows = flags.has("scrollable") && isFull && !isOneLine && !SIDEWAYS.test(kind);
  return overflows ? { ...part, attributes: { ...part.attributes, scrollable: "true" } } : part;
}

/** A nameless switch goes by the first text that is level with it, and not by the one before or after it. */
function labelToggles(siblings: Part[]): Part[] {
  const texts = siblings.flatMap(ungroup).filter(({ role }) => role === "text");
  const labelled = siblings.map((part) => {
    if (part.name || !TOGGLES.has(part.role)) return part;
    const { y, height } = part.box;
    const label = texts.find(({ box }) => y <= box.y + box.height / 2 && box.y + box.height / 2 < y + height);
    return label ? { ...part, name: label.name } : part;
  });
  // Several switches on one line cannot share its words.
  const isShared = (part: Part): boolean =>
    labelled.some((other) => other !== part && other.role === part.role && other.name === part.name);
  return labelled.map((part, index) => (isShared(part) ? (siblings[index] as Part) : part));
}

/** The first words, or failing those the first picture's, and the other parts. */
function takeLabel(parts: Part[]): [Part | undefined, Part[]] {
  const leaves = parts.flatMap(ungroup).filter(({ children }) => children.length === 0);
  const label =
    leaves.find(({ role }) => role === "text" || role === "heading") ?? leaves.find(({ role }) => role === "img");
  return [label, parts.flatMap(ungroup).filter((part) => part !== label)];
}

function ungroup(part: Part): Part[] {
  return part.role === "generic" && !part.name && !part.attributes?.scrollable
    ? part.children.flatMap(ungroup)
    : [part];
}
