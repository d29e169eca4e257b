// Reading screen text back into frames.
import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { ACTIVITY_MS, HEADER, type TextFrame, type TextItem } from "../../core/screen-text.js";

/** The most IDs in one list, and the most items in all frames together. A short text could name billions of either. */
const LIMITS = { ids: 100_000, items: 20_000_000 };

const NUMBER = String.raw`\d{1,15}`;
const SIGNED = `-?${NUMBER}`;
const IDS = `${NUMBER}(?:[,-]${NUMBER})*`;
const pattern = (source: string): RegExp => new RegExp(`^${source}$`, "s");
const LINES = {
  time: pattern(`@(${NUMBER})(?: (!.*))?`),
  size: pattern(`([SR])(${NUMBER}),(${NUMBER})`),
  removal: pattern(`-(${IDS})`),
  activity: pattern(`!(?:(${NUMBER})/)?(${IDS})`),
  slide: pattern(`\\^(${NUMBER}) (${SIGNED}) (${SIGNED}) (${NUMBER}) (${NUMBER}) (${SIGNED}) (${SIGNED})`),
  placed: pattern(`(?:([=+~>])?(${NUMBER}) )?(${SIGNED}),(${SIGNED})(?: (.+))?`),
  retexted: pattern(`(?:(~)?(${NUMBER}))?:(.+)`),
};

/** The screen as it stands at each time of the text. Throws `bad_screen_text`, naming the line at fault. */
export function parseScreenText(text: string): TextFrame[] {
  return new Parser().parse(check(z.string(), text, "screen text"));
}

class Parser {
  readonly #frames: TextFrame[] = [];
  readonly #items = new Map<number, TextItem>();
  #lineNumber = 1;
  #total = 0;
  #size?: TextFrame["size"];
  #now?: Omit<TextFrame, "size" | "items">;
  /** What a bare row carries on. */
  #run?: { operation: string; id: number };

  parse(text: string): TextFrame[] {
    const [header, ...lines] = text.split("\n");
    if (header !== HEADER) this.#fail(`the text must begin with the line "${HEADER}"`);
    const tail = lines.pop();
    for (const line of lines) {
      this.#lineNumber++;
      this.#read(line);
    }
    if (tail !== "") this.#fail("the text is cut short after it, since every line ends in a newline");
    this.#closeFrame();
    return this.#frames;
  }

  #read(line: string): void {
    const [, ms, rest] = LINES.time.exec(line) ?? [];
    const run = this.#run;
    this.#run = undefined;
    if (ms !== undefined) {
      if (Number(ms) < (this.#now?.ms ?? 0)) this.#fail("time goes backwards");
      this.#closeFrame();
      this.#now = { ms: Number(ms) };
      if (rest) this.#read(rest);
      return;
    }
    const now = this.#now ?? this.#fail("a time, such as @0, must come first");
    const [, reset, width, height] = LINES.size.exec(line) ?? [];
    if (reset === "S") this.#items.clear();
    else if (!this.#size) this.#fail("a screen, such as S800,600, must come first");
    if (reset) this.#size = { width: Number(width), height: Number(height) };
    else if (!this.#readEvent(line, now)) this.#readRow(line, run);
  }

  #readEvent(line: string, now: Pick<TextFrame, "slide" | "activity">): boolean {
    const [removal, activity, slide] = [LINES.removal.exec(line), LINES.activity.exec(line), LINES.slide.exec(line)];
    for (const id of removal ? this.#ids(removal[1]) : [])
      if (!this.#items.delete(id)) this.#fail(`${id} is not on the screen`);
    if (activity) {
      now.activity ??= [];
      now.activity.push({ ms: Number(activity[1] ?? ACTIVITY_MS), ids: this.#ids(activity[2]) });
    }
    if (slide) {
      const [ms = 0, x = 0, y = 0, width = 0, height = 0, dx = 0, dy = 0] = slide.slice(1).map(Number);
      if (now.slide || (dx === 0 && dy === 0)) this.#fail("a time has at most one slide, and it must move");
      now.slide = { ms, box: { x, y, width, height }, dx, dy };
    }
    return Boolean(removal ?? activity ?? slide);
  }

  #readRow(line: string, run: { operation: string; id: number } | undefined): void {
    const placed = LINES.placed.exec(line);
    const [, sign, number, ...fields] = placed ?? LINES.retexted.exec(line) ?? this.#fail("it is no known line");
    const operation = sign ?? run?.operation ?? this.#fail("a bare row needs a row of =, +, ~ or > above it");
    const id = number === undefined ? (run?.id ?? 0) + 1 : Number(number);
    const place = placed && { x: Number(fields[0]), y: Number(fields[1]) };
    const escaped = fields.at(-1);
    const text = escaped === undefined ? undefined : this.#unescaped(escaped);
    const old = this.#items.get(id);
    const isNew = operation === "=" || operation === "+";
    if (id < 1) this.#fail("IDs start at 1");
    if (isNew && old) this.#fail(`${id} is on the screen already`);
    if ((operation !== "~" && !place) || (operation !== ">" && text === undefined)) this.#fail("the row is incomplete");
    if (!old && (!place || text === undefined)) this.#fail(`${id} is not on the screen`);
    this.#items.set(id, { id, ...old, ...place, ...(text !== undefined && { text }) } as TextItem);
    this.#run = { operation, id };
  }

  #ids(list = ""): number[] {
    let count = 0;
    return list.split(",").flatMap((part) => {
      const [from = 0, to = from, extra] = part.split("-").map(Number);
      if (from < 1 || to < from || extra !== undefined) this.#fail(`${part} is no range of IDs`);
      count += to - from + 1;
      this.#spend(to - from + 1);
      if (count > LIMITS.ids) this.#fail(`it names over ${LIMITS.ids} IDs`);
      return Array.from({ length: to - from + 1 }, (_, index) => from + index);
    });
  }

  #unescaped(text: string): string {
    try {
      return text === "\\e" ? "" : JSON.parse(`"${text}"`);
    } catch {
      return this.#fail("its text is not escaped as in a JSON string");
    }
  }

  #closeFrame(): void {
    if (!this.#now) return;
    const size = this.#size ?? this.#fail("a screen, such as S800,600, must follow the first time");
    this.#spend(this.#items.size);
    this.#frames.push({ ...this.#now, size, items: [...this.#items.values()] });
  }

  #spend(count: number): void {
    this.#total += count;
    if (this.#total > LIMITS.items) this.#fail(`the frames hold over ${LIMITS.items} items, so split the text`);
  }

  #fail(problem: string): never {
    throw new PreactError("bad_screen_text", `Line ${this.#lineNumber} of the screen text is not valid: ${problem}.`);
  }
}
