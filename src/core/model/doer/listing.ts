// The screen as a numbered list of elements, for a model that is shown no pictures.
import { nameOf } from "../../locate/labels.js";
import { modalOver } from "../../locate/locate.js";
import { CONTROLS, RECORDS } from "../../locate/roles.js";
import type { Tree } from "../../locate/tree.js";
import type { ScreenElement } from "../../screen.js";
import { ScreenTextWriter } from "../../screen-text.js";

const MAX_ELEMENTS = 400;
const MAX_TEXT_LENGTH = 300;
const MAX_OPTIONS = 30;
const UNSAID_ROLES: ReadonlySet<string> = new Set(["text", "cell", "gridcell", "generic"]);
const STATES = ["checked", "selected", "disabled", "invalid", "focused"] as const;

export class Listing {
  readonly #writer = new ScreenTextWriter({ everyId: true });
  /** An ID is never given to another thing, so one that the model remembers cannot mean a different row. */
  readonly #ids = new Map<string, number>();
  #listed = new Map<string, ScreenElement>();
  #frames = 0;

  /** The element of the last screen shown that goes by this ID. */
  get(id: string): ScreenElement | undefined {
    return this.#listed.get(id);
  }

  show(tree: Tree): string {
    const { size, elements } = tree.screen;
    const dialog = modalOver(tree);
    const front = dialog?.modal ? tree.subtree(dialog) : elements;
    const telling = front.filter(({ role, name }) => name !== "" || CONTROLS.has(role));
    const distance = ({ box }: ScreenElement): number => Math.abs(box.y - size.height / 2);
    const nearest = new Set(telling.toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_ELEMENTS));

    const counts = new Map<string, number>();
    this.#listed = new Map();
    const items = telling.flatMap((element) => {
      const identity = identityOf(tree, element);
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      if (!nearest.has(element)) return [];
      const key = `${counts.get(identity)} ${identity}`;
      const id = this.#ids.get(key) ?? this.#ids.size + 1;
      this.#ids.set(key, id);
      this.#listed.set(String(id), element);
      return { id, x: element.box.x, y: element.box.y, text: describe(tree, element) };
    });
    // Frames are counted and not timed, so that the same screens make the same request.
    const text = this.#writer.write({ ms: this.#frames++, size, items });
    const left = telling.length - items.length;
    return left > 0 ? `${text}(${left} elements farther off are left out. Scroll to reach them.)` : text;
  }
}

function identityOf(tree: Tree, element: ScreenElement): string {
  const record = tree.closest(element, RECORDS);
  const around = record ? tree.subtree(record).map(({ name }) => name) : [];
  return JSON.stringify([element.role, element.name, around]);
}

function describe(tree: Tree, element: ScreenElement): string {
  const { role, value, options } = element;
  const states = STATES.filter((state) => element[state]);
  const parts = [
    !UNSAID_ROLES.has(role) && `[${[role, ...states].join(" ")}]`,
    cut(nameOf(tree, element)),
    value && `= ${cut(value)}`,
    options && `(${listOptions(options)})`,
  ];
  return parts.filter(Boolean).join(" ");
}

export function listOptions(options: string[]): string {
  const more = options.length > MAX_OPTIONS ? [`and ${options.length - MAX_OPTIONS} more`] : [];
  return [...options.slice(0, MAX_OPTIONS).map(cut), ...more].join(" | ");
}

function cut(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}
