import { closeSync, openSync, readSync, statSync } from "node:fs";
import { isSkillId } from "../names.js";

/** This much of what was read before is read again, to see that it is still the same log. */
const OVERLAP = 1024;

/** Follows the file in which stores note each skill that they write to. */
export class ChangeLog {
  readonly #file: string;
  #offset = 0;
  #tail = "";
  #birth?: number;

  constructor(file: string) {
    this.#file = file;
  }

  /** The ids that were noted since the last call. Gives nothing if the log was deleted or cut: anything may have happened. */
  read(): string[] | undefined {
    const { size = 0, birthtimeMs } = statSync(this.#file, { throwIfNoEntry: false }) ?? {};
    const isSameFile = this.#offset === 0 || birthtimeMs === this.#birth;
    if (isSameFile && size === this.#offset) return [];
    const start = this.#offset - this.#tail.length;
    const text = size > start ? this.#readPart(start, size) : "";
    this.#birth = birthtimeMs;
    if (!isSameFile || !text.startsWith(this.#tail)) {
      this.#offset = 0;
      this.#tail = "";
      return undefined;
    }
    const whole = text.slice(0, text.lastIndexOf("\n") + 1);
    const ids = new Set(whole.slice(this.#tail.length).split("\n"));
    this.#offset = start + whole.length;
    this.#tail = whole.slice(-OVERLAP);
    return [...ids].filter(isSkillId);
  }

  #readPart(start: number, end: number): string {
    const bytes = Buffer.alloc(end - start);
    const descriptor = openSync(this.#file, "r");
    try {
      return bytes.toString("latin1", 0, readSync(descriptor, bytes, { position: start }));
    } finally {
      closeSync(descriptor);
    }
  }
}
