// Reading one phrase at a time with Tesseract. Pixels that have been read once, anywhere, are not read again.
import { hash } from "node:crypto";
import type { Worker as Thread } from "node:worker_threads";
import type { Worker } from "tesseract.js";
import { PreactError } from "../core/errors.js";
import { squash } from "../core/template.js";
import { load } from "../pictures/png.js";
import type { Ink } from "./pixels/ink.js";

/** The heights to enlarge a phrase to, in the order tried. */
const HEIGHTS = [30, 40, 23, 50];
/** A reading that Tesseract is less sure of counts only if another size gives the same, and is not a wild guess. */
const CONFIDENCE = { alone: 91, seconded: 45 };
const MARGIN = 12;
const MAX_REMEMBERED = 20_000;

const readers = new Map<string, Reader>();

/** One for each language, shared by the whole process. It keeps the process alive only while it reads. */
export class Reader {
  readonly #language: string;
  readonly #known = new Map<string, Promise<string | undefined>>();
  #worker?: Promise<Worker & { worker: Thread }>;
  #queue: Promise<unknown> = Promise.resolve();
  /** How many phrases have gone to Tesseract. */
  count = 0;

  static of(language: string): Reader {
    return readers.getOrInsertComputed(language, () => new Reader(language));
  }

  private constructor(language: string) {
    this.#language = language;
  }

  /** Gives nothing for what it cannot read with confidence. */
  read(ink: Ink): Promise<string | undefined> {
    const key = `${ink.width} ${hash("sha1", ink.data)}`;
    if (this.#known.size >= MAX_REMEMBERED) this.#known.clear();
    return this.#known.getOrInsertComputed(key, () => {
      const reading = this.#queue.then(() => this.#recognise(ink));
      this.#queue = reading.catch(() => this.#known.delete(key));
      return reading;
    });
  }

  async #recognise(ink: Ink): Promise<string | undefined> {
    this.#worker ??= start(this.#language);
    const worker = await this.#worker;
    const earlier = new Set<string>();
    this.count++;
    worker.worker.ref();
    try {
      for (const height of HEIGHTS) {
        const { data } = await worker.recognize(await enlarged(ink, height));
        const text = squash(data.text);
        if (text === "" || data.confidence < CONFIDENCE.seconded) continue;
        if (data.confidence >= CONFIDENCE.alone || earlier.has(text)) return text;
        earlier.add(text);
      }
      return undefined;
    } finally {
      worker.worker.unref();
    }
  }
}

async function start(language: string): Promise<Worker & { worker: Thread }> {
  const data = `@tesseract.js-data/${language}`;
  const [{ createWorker, OEM, PSM }, { langPath }] = await Promise.all([
    import("tesseract.js").then((module) => module.default),
    import(data).then((module): { langPath: string } => module.default),
  ]).catch((cause) => {
    const advice = `Run: npm install tesseract.js ${data}`;
    throw new PreactError("missing_dependency", `Reading text from pixels needs Tesseract. ${advice}`, { cause });
  });
  // A failed job rejects by itself. Without a handler, the worker would also throw it where nothing can catch it.
  const options = { langPath: `${langPath}_best_int`, cacheMethod: "none", errorHandler: (): void => {} };
  const worker = await createWorker(language, OEM.LSTM_ONLY, options);
  await worker.setParameters({
    tessedit_pageseg_mode: PSM.SINGLE_LINE,
    tessedit_do_invert: "0",
    user_defined_dpi: "300",
    debug_file: "/dev/null",
  });
  return worker as Worker & { worker: Thread };
}

/** Dark on white with a margin, as Tesseract likes it. */
async function enlarged({ data, width, height }: Ink, toHeight: number): Promise<Buffer> {
  const dark = data.map((level) => 255 - level);
  const image = await load(dark, { raw: { width, height, channels: 1 } });
  return image
    .resize(Math.ceil((width * toHeight) / height), toHeight, { fit: "fill", kernel: "cubic" })
    .extend({ top: MARGIN, bottom: MARGIN, left: MARGIN, right: MARGIN, background: "#fff" })
    .toColourspace("b-w")
    .png({ compressionLevel: 0 })
    .toBuffer();
}
