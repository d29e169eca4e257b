// One Tesseract worker, for one line of text at a time.
import type { Worker as Thread } from "node:worker_threads";
import type { Worker } from "tesseract.js";
import { missingPackages } from "../core/errors.js";
import { squash } from "../core/template.js";
import { load } from "../pictures/png.js";
import type { Ink } from "./pixels/ink.js";

const MARGIN = 12;
/** By what they see. Their data is needed beside that of any other language. */
export const CHECKING_LANGUAGES = { accents: "spa", ø: "dan", ł: "pol", đ: "hrv", ı: "tur" };

export interface Reading {
  text: string;
  /** From 0 to 100. */
  confidence: number;
}

/** It starts on first use, and keeps the process alive only while it reads. */
export class Tesseract {
  readonly #language: string;
  readonly #config: object;
  #worker?: Promise<Worker & { worker: Thread }>;
  #pending = 0;

  constructor(language: string, config: object = {}) {
    this.#language = language;
    this.#config = config;
  }

  /** Starts it ahead of need. A failure to start is reported by the first read. */
  warm(): void {
    this.#started().catch(() => {});
  }

  /** Reads the ink, enlarged to the height. The worker queues what it is sent, so it never waits for the next picture. */
  async read(ink: Ink, height: number): Promise<Reading> {
    const [worker, picture] = await Promise.all([this.#started(), enlarged(ink, height)]);
    if (this.#pending++ === 0) worker.worker.ref();
    try {
      const { data } = await worker.recognize(picture);
      return { text: squash(data.text), confidence: data.confidence };
    } finally {
      if (--this.#pending === 0) worker.worker.unref();
    }
  }

  #started(): Promise<Worker & { worker: Thread }> {
    this.#worker ??= start(this.#language, this.#config);
    return this.#worker;
  }
}

async function start(language: string, config: object): Promise<Worker & { worker: Thread }> {
  const dataOf = (each: string): string => `@tesseract.js-data/${each}`;
  const needed = new Set([language, ...Object.values(CHECKING_LANGUAGES)].map(dataOf));
  const [{ createWorker, OEM, PSM }, { langPath }] = await Promise.all([
    import("tesseract.js").then((module) => module.default),
    import(dataOf(language)).then((module): { langPath: string } => module.default),
  ]).catch(missingPackages("Reading text from pixels", "tesseract.js", ...needed));
  // A failed job rejects by itself. Without a handler, the worker would also throw it where nothing can catch it.
  const options = { langPath: `${langPath}_best_int`, cacheMethod: "none", errorHandler: (): void => {} };
  const worker = await createWorker(language, OEM.LSTM_ONLY, options, config);
  await worker.setParameters({
    tessedit_pageseg_mode: PSM.SINGLE_LINE,
    tessedit_do_invert: "0",
    user_defined_dpi: "300",
    debug_file: "/dev/null",
  });
  const started = worker as Worker & { worker: Thread };
  started.worker.unref();
  return started;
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
