// The screen as a numbered list of elements, for a model that is shown no pictures.
import { nameOf } from "../../locate/labels.js";
import { modalOver } from "../../locate/locate.js";
import { CONTROLS, FIELDS, RECORDS, TEXT_FIELDS } from "../../locate/roles.js";
import type { Tree } from "../../locate/tree.js";
import type { ScreenElement } from "../../screen.js";
import { ScreenTextWriter } from "../../screen-text.js";
import { essence } from "../../template.js";

const MAX_LINES = 400;
const MAX_PARTS = 20;
const MAX_TEXT_LENGTH = 300;
const MAX_OPTIONS = 30;
const UNSAID_ROLES: ReadonlySet<string> = new Set(["text", "cell", "gridcell", "columnheader", "generic"]);
const STATES = ["checked", "selected", "disabled", "invalid", "modal"] as const;

/** One element, or the elements of one row. */
type Line = [ScreenElement, ...ScreenElement[]];

export class Listing {
  readonly #writer = new ScreenTextWriter({ everyId: true });
  /** An ID is never given to another thing, so one that the model remembers cannot mean a different row. */
  readonly #ids = new Map<string, number>();
  #listed = new Map<string, ScreenElement | undefined>();
  #frames = 0;

  /** The element of the last screen shown that goes by an ID, or by a row's ID, a space and the text of its part. */
  get(ref: string): ScreenElement | undefined {
    return this.#listed.get(ref);
  }

  show(tree: Tree): string {
    const { size } = tree.screen;
    const lines = linesOf(tree);
    const distance = ([first]: Line): number =>
      modalOver(tree, first) ? Infinity : Math.abs(first.box.y - size.height / 2);
    const nearest = new Set(
      lines.length > MAX_LINES ? lines.toSorted((a, b) => distance(a) - distance(b) || 0).slice(0, MAX_LINES) : lines,
    );

    const counts = new Map<string, number>();
    this.#listed = new Map();
    const items = lines.flatMap((line) => {
      const [first] = line;
      const identity = identityOf(tree, first);
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      if (!nearest.has(line)) return [];
      const key = `${counts.get(identity)} ${identity}`;
      const id = this.#ids.get(key) ?? this.#ids.size + 1;
      this.#ids.set(key, id);
      // A row's ID alone never means one of its controls.
      this.#listed.set(String(id), line.length === 1 ? first : line.find(({ role }) => !CONTROLS.has(role)));
      for (const part of line) this.#listed.set(`${id} ${partName(tree, part)}`, part);
      return { id, x: first.box.x, y: first.box.y, text: line.map((part) => describe(tree, part)).join(" | ") };
    });
    // Frames are counted and not timed, so that the same screens make the same request.
    const text = this.#writer.write({ ms: this.#frames++, size, items });
    const left = lines.length - items.length;
    return left > 0 ? `${text}(${left} lines farther off are left out. Scroll to reach them.)` : text;
  }
}

/** A row takes one line if its parts can be told apart by their text. */
function linesOf(tree: Tree): Line[] {
  const lines: Line[] = [];
  const placed = new Set<ScreenElement>();
  for (const element of tree.screen.elements) {
    if (placed.has(element)) continue;
    const inside = RECORDS.has(element.role) ? tree.subtree(element) : [];
    const parts = partsOf(element, inside);
    const names = new Set(parts.map((part) => partName(tree, part)));
    const isPlain = inside.every((each) => each === element || !RECORDS.has(each.role));
    if (isPlain && parts.length > 1 && parts.length <= MAX_PARTS && names.size === parts.length && !names.has("")) {
      lines.push(parts as Line);
      for (const each of inside) placed.add(each);
    } else if (isTelling(element)) {
      lines.push([element]);
    }
  }
  return lines.filter((line, at) => !isCaption(tree, line, [lines[at - 1], lines[at + 1]]));
}

/** A row's own name is left out where it only repeats its parts. */
function partsOf(row: ScreenElement, inside: ScreenElement[]): ScreenElement[] {
  const parts = inside.filter((each) => each !== row && isTelling(each));
  const isRepeat = row.name === "" || essence(row.name) === essence(parts.map(({ name }) => name).join(""));
  return isRepeat || parts.length === 0 ? parts : [row, ...parts];
}

function isTelling({ role, name }: ScreenElement): boolean {
  return name !== "" || CONTROLS.has(role);
}

/** Text that only repeats the name of the field beside it. */
function isCaption(tree: Tree, [text, ...rest]: Line, neighbours: (Line | undefined)[]): boolean {
  if (text.role !== "text" || rest.length > 0) return false;
  return neighbours.some((line) => line && FIELDS.has(line[0].role) && nameOf(tree, line[0]) === text.name);
}

function identityOf(tree: Tree, element: ScreenElement): string {
  const record = RECORDS.has(element.role) ? element : tree.closest(element, RECORDS);
  const around = record ? tree.subtree(record).map(({ name }) => name) : [];
  return JSON.stringify([element.role, element.name, around]);
}

function partName(tree: Tree, element: ScreenElement): string {
  return cut(nameOf(tree, element));
}

function describe(tree: Tree, element: ScreenElement): string {
  const { role, value, options, focused } = element;
  const states = [
    ...STATES.filter((state) => element[state]),
    ...(focused && TEXT_FIELDS.has(role) ? ["focused"] : []),
  ];
  const parts = [
    !UNSAID_ROLES.has(role) && `[${[role, ...states].join(" ")}]`,
    partName(tree, element),
    value && `= ${cut(value)}`,
    options && `(${listOptions(options)})`,
  ];
  return parts.filter(Boolean).join(" ");
}

export function listOptions(options: string[]): string {
  const more = options.length > MAX_OPTIONS ? [`and ${options.length - MAX_OPTIONS} more`] : [];
  return [...options.slice(0, MAX_OPTIONS).map(cut), ...more].join("; ");
}

function cut(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}
