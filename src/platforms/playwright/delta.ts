// A screen as what has changed since the one before. Sending an element costs twice as much as reading it, and a doer's
// every action takes three looks. The page still reads all of itself each time.
import type { Screen, ScreenElement } from "../../core/screen.js";

/** Names the screen that is asked for, and the one that the reader has. Node makes the names: a page may seed its own. */
export interface DeltaRequest {
  id: string;
  since?: string;
}

export interface Delta extends Omit<Screen, "elements"> {
  /** A pair stands for that slice of the earlier screen's elements. */
  parts: (ScreenElement | [start: number, end: number])[];
}

interface Sent {
  id?: string;
  elements: ScreenElement[];
}

/** The page's end. */
export class DeltaWriter {
  #sent: Sent = { elements: [] };

  write({ elements, ...screen }: Screen, { id, since }: DeltaRequest): Delta {
    const earlier = this.#sent.id === since ? this.#sent.elements : [];
    const places = new Map(earlier.map(({ ref }, place) => [ref, place]));
    const parts: Delta["parts"] = [];
    for (const element of elements) {
      const [place, last] = [places.get(element.ref), parts.at(-1)];
      if (place === undefined || !isSame(earlier[place], element)) parts.push(element);
      else if (Array.isArray(last) && last[1] === place) last[1]++;
      else parts.push([place, place + 1]);
    }
    this.#sent = { id, elements };
    return { ...screen, parts };
  }
}

/** Node's end. */
export class DeltaReader {
  #known: Sent = { elements: [] };

  async read(ask: (request: DeltaRequest) => Promise<Delta>): Promise<Screen> {
    const [id, earlier] = [crypto.randomUUID(), this.#known];
    const { parts, ...screen } = await ask({ id, since: earlier.id });
    const elements = parts.flatMap((part) => (Array.isArray(part) ? earlier.elements.slice(...part) : part));
    this.#known = { id, elements };
    // Copies, so that nothing that is done to one screen shows in the next.
    return { ...screen, elements: elements.map((element) => ({ ...element, box: { ...element.box } })) };
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => key in b && isSame(Reflect.get(a, key), Reflect.get(b, key)))
  );
}
