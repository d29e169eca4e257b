// Reading one phrase at a time. Pixels that have been read once, anywhere, are not read again.
import { hash } from "node:crypto";
import { UNREADABLE } from "../core/locate/crops.js";
import { hidesTwin, readAccents, warmCheckers } from "./checkers.js";
import type { Ink } from "./pixels/ink.js";
import { type Reading, Tesseract } from "./tesseract.js";

/** The heights to enlarge a phrase to, in the order tried. */
const HEIGHTS = [30, 40, 23, 50];
/**
 * A reading below `alone` counts only if another size gives the same, and is not a wild guess. One below `sure` must
 * not be contradicted, at another size or by the checker.
 */
const CONFIDENCE = { sure: 94, alone: 91, seconded: 45 };
const MAX_REMEMBERED = 20_000;
const LATIN_WORDS = /^(?=.*\p{L}{3})[\p{sc=Latin}\P{L}]+$/u;
const PLAIN_WORDS = /^[a-z ]{4,}$/i;

const readers = new Map<string, Reader>();

/** One for each language, shared by the whole process. */
export class Reader {
  readonly #tesseract: Tesseract;
  readonly #known = new Map<string, Promise<string | undefined>>();
  /** How many phrases have gone to Tesseract. */
  count = 0;

  static of(language: string): Reader {
    return readers.getOrInsertComputed(language, () => new Reader(language));
  }

  private constructor(language: string) {
    this.#tesseract = new Tesseract(language);
  }

  /** Gives nothing for what it cannot read with confidence, and marks a reading that may be of another name. */
  read(ink: Ink): Promise<string | undefined> {
    const key = `${ink.width} ${hash("sha1", ink.data)}`;
    if (this.#known.size >= MAX_REMEMBERED) this.#known.clear();
    return this.#known.getOrInsertComputed(key, () => {
      const text = this.#checked(ink);
      text.catch(() => this.#known.delete(key));
      return text;
    });
  }

  async #checked(ink: Ink): Promise<string | undefined> {
    this.count++;
    warmCheckers();
    const [reading, ...others] = await this.#recognise(ink);
    if (!reading || !LATIN_WORDS.test(reading.text)) return reading?.text;
    const { text, confidence } = reading;
    const [accented, hasTwin] = await Promise.all([readAccents(ink), hidesTwin(ink, text)]);
    const rivals = [...others, accented];
    const isOpen = confidence < CONFIDENCE.sure && rivals.some((rival) => isOtherWord(rival, text));
    const isDoubtful =
      hasTwin ||
      rivals.some((rival) => accentsIn(rival.text) > accentsIn(text)) ||
      (isOpen && !(await this.#isSure(ink, text)));
    return isDoubtful ? text + UNREADABLE : text;
  }

  /** Whether some size leaves no doubt. None does for a letter that the data lacks, such as "ø". */
  async #isSure(ink: Ink, text: string): Promise<boolean> {
    for (const height of HEIGHTS.slice(1)) {
      const reading = await this.#tesseract.read(ink, height);
      if (reading.text === text && reading.confidence >= CONFIDENCE.sure) return true;
    }
    return false;
  }

  /** The reading that counts, and then those that came before it. Empty if none counts. */
  async #recognise(ink: Ink): Promise<Reading[]> {
    const earlier: Reading[] = [];
    for (const height of HEIGHTS) {
      const reading = await this.#tesseract.read(ink, height);
      const { text, confidence } = reading;
      if (text === "" || confidence < CONFIDENCE.seconded) continue;
      if (confidence >= CONFIDENCE.alone || earlier.some((each) => each.text === text)) return [reading, ...earlier];
      earlier.push(reading);
    }
    return [];
  }
}

function accentsIn(text: string): number {
  return text.normalize("NFD").match(/\p{M}/gu)?.length ?? 0;
}

function isOtherWord(rival: Reading, text: string): boolean {
  const shapes = (each: string): string =>
    each
      .toLowerCase()
      .replace(/[l1|]/g, "i")
      .replace(/[^\p{L}\p{N}]/gu, "");
  return rival.confidence >= CONFIDENCE.seconded && PLAIN_WORDS.test(text) && shapes(rival.text) !== shapes(text);
}
