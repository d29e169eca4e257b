// The stand-in phone's screen: views laid out in lines, with a caret, a keyboard that covers them and a list that scrolls.
export interface Widget {
  class: string;
  /** Attributes of its node. */
  has?: Record<string, string | boolean>;
  /** Side by side, or one under the other in a RecyclerView. */
  children?: Widget[];
  /** A text field, by its key in `fields`. */
  field?: string;
  /** With how far along the widget it was touched, from 0 to 1. */
  onTap?(share: number): unknown;
  onHold?(): unknown;
  onEnter?(): unknown;
}

export interface App {
  launch(glass: Glass): void;
  draw(glass: Glass): Widget[];
}

type Placed = { widget: Widget; left: number; top: number; right: number; bottom: number; children: Placed[] };

const [WIDTH, HEIGHT, LINE, LIST, KEYBOARD_TOP] = [1080, 2400, 200, 1200, 1400];

export class Glass {
  fields: Record<string, string> = {};
  focus?: string;
  clipboard = "";
  /** What `settings put`, `wm` and `cmd uimode` have set, such as "system font_scale", "wm density" and "uimode night". */
  readonly settings = new Map<string, string>();
  isKeyboardUp = false;
  isAllSelected = false;
  scrolled = 0;
  #caret = 0;
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
    this.launch();
  }

  launch(): void {
    Object.assign(this, { fields: {}, focus: undefined, isKeyboardUp: false, scrolled: 0 });
    this.#app.launch(this);
  }

  xml(): string {
    const node = ({ widget, left, top, right, bottom, children }: Placed): string => {
      const text = this.fields[widget.field ?? ""] ?? "";
      const attributes = Object.entries({
        class: `android.widget.${widget.class}`,
        package: "com.example",
        enabled: true,
        clickable: Boolean(widget.onTap || widget.field),
        ...(widget.field && { hint: widget.field, focused: this.focus === widget.field }),
        ...(widget.field && { text: (widget.has?.password ? "•".repeat(text.length) : text) || widget.field }),
        ...widget.has,
        bounds: `[${left},${top}][${right},${bottom}]`,
      }).map(
        ([name, value]) => `${name}="${String(value).replace(/[^\w ]/gu, (sign) => `&#${sign.codePointAt(0)};`)}"`,
      );
      return `<node ${attributes.join(" ")}>${children.map(node).join("")}</node>`;
    };
    return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${node(this.#layOut())}</hierarchy>`;
  }

  stroke(x: number, y: number, toY: number, ms: number): unknown {
    if (this.isKeyboardUp && y >= KEYBOARD_TOP) return this.write("q");
    const under = this.#all().filter((at) => at.left <= x && x < at.right && at.top <= y && y < at.bottom);
    const rows = under.find(({ widget }) => widget.class === "RecyclerView")?.widget.children?.length ?? 0;
    if (rows) this.scrolled = Math.max(0, Math.min(this.scrolled + y - toY, rows * LINE - LIST));
    const hit = under.findLast(({ widget }) => widget.onTap || widget.field);
    if (!hit || toY !== y) return undefined;
    const { field, onTap, onHold } = hit.widget;
    if (!field) return ms >= 500 ? onHold?.() : onTap?.((x - hit.left) / (hit.right - hit.left));
    this.#caret = Math.floor([...(this.fields[field] ?? "")].length / 2);
    return Object.assign(this, { focus: field, isKeyboardUp: true });
  }

  key(code: number): void {
    if (code === 4 && !this.isKeyboardUp) this.launch();
    if (code === 4) this.isKeyboardUp = false;
    if (code === 66)
      this.#all()
        .find(({ widget }) => widget.field && widget.field === this.focus)
        ?.widget.onEnter?.();
    if (code === 67) this.write("", Math.min(1, this.#caret));
    if (code === 112) this.write("", 0, 1);
    if (code === 279) this.write(this.clipboard);
    // The end of a line of twenty characters.
    if (code === 123) this.#caret = Math.min(this.#caret + 20, [...(this.fields[this.focus ?? ""] ?? "")].length);
  }

  write(text: string, behind = 0, ahead = 0): void {
    if (!this.focus) return;
    const letters = this.isAllSelected ? [] : [...(this.fields[this.focus] ?? "")];
    const from = this.isAllSelected ? 0 : this.#caret - behind;
    this.fields[this.focus] = letters.toSpliced(from, behind + ahead, text).join("");
    this.#caret = from + [...text].length;
    this.isAllSelected = false;
  }

  #all(at = this.#layOut()): Placed[] {
    return [at, ...at.children.flatMap((child) => this.#all(child))];
  }

  #layOut(): Placed {
    const place = (widget: Widget, left: number, top: number, right: number, bottom: number): Placed => {
      const children = (widget.children ?? []).map((child, index, { length }) => {
        const [width, y] = [(right - left) / length, top + index * LINE - this.scrolled];
        return widget.class === "RecyclerView"
          ? place(child, left, Math.max(top, y), right, Math.min(bottom, y + LINE))
          : place(child, left + index * width, top, left + (index + 1) * width, bottom);
      });
      return { widget, left, top, right, bottom, children: children.filter((child) => child.top < child.bottom) };
    };
    let y = 0;
    const children = this.#app.draw(this).map((widget) => {
      const top = y;
      y += widget.class === "RecyclerView" ? LIST : LINE;
      return place(widget, 0, top, WIDTH, y);
    });
    return { widget: { class: "FrameLayout" }, left: 0, top: 0, right: WIDTH, bottom: HEIGHT, children };
  }
}

export function text(words: string, id = ""): Widget {
  return { class: "TextView", has: { text: words, "resource-id": id && `com.example:id/${id}` } };
}

export function button(words: string, onTap: () => unknown): Widget {
  return { class: "Button", has: { text: words }, onTap };
}

export function list(rows: Widget[]): Widget {
  return { class: "RecyclerView", has: { scrollable: rows.length * LINE > LIST }, children: rows };
}
