// Reading a screenshot whose every phrase is new, beside Tesseract on the whole picture.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { launchBrowser } from "preact-sdk/playwright";
import { readFrames } from "preact-sdk/vision";
import { createWorker, OEM } from "tesseract.js";
import { compare, scratchFolder, timed, type Way } from "./compare.js";
import { partsOf } from "./skills.js";

const CELL = { width: 230, height: 34 };

export async function ocr(count: number): Promise<void> {
  using folder = scratchFolder();
  await using stack = new AsyncDisposableStack();
  const columns = Math.ceil(Math.sqrt(count / 4));
  const viewport = { width: columns * CELL.width + 20, height: Math.ceil(count / columns) * CELL.height + 20 };
  const page = await stack.use(await launchBrowser()).newPage({ viewport });
  const { langPath } = createRequire(import.meta.url)("@tesseract.js-data/eng");
  const options = { langPath: `${langPath}_best_int`, cacheMethod: "none" };
  const tesseract = stack.adopt(await createWorker("eng", OEM.LSTM_ONLY, options), (each) => void each.terminate());
  const file = join(folder.path, "screen.png");
  let [serial, phrases] = [0, [] as string[]];

  async function draw(): Promise<void> {
    phrases = Array.from({ length: count }, () => `${partsOf(++serial).thing} ${serial}`);
    const cell = `display:inline-block;width:${CELL.width}px;height:${CELL.height}px;font:15px sans-serif`;
    await page.setContent(phrases.map((phrase) => `<div style="${cell}">${phrase}</div>`).join(""));
    writeFileSync(file, await page.screenshot());
  }

  const rights = new Map<string, number>();
  const reading = (name: string, isNew: boolean, read: () => Promise<string>): Record<string, Way> => ({
    async [name]() {
      if (isNew) await draw();
      else await read();
      const text = read();
      const ms = await timed(() => text);
      const words = ` ${(await text).replace(/\s+/g, " ")} `;
      rights.set(name, phrases.filter((phrase) => words.includes(` ${phrase} `)).length);
      return ms;
    },
  });
  const ours = async (): Promise<string> =>
    (await readFrames(folder.path)).flatMap(({ items }) => items.map(({ text }) => text)).join(" ");
  await compare(`A picture of ${viewport.width} by ${viewport.height} pixels`, 3, {
    ...reading("readFrames", true, ours),
    ...reading("readFrames, seen before", false, ours),
    ...reading("Tesseract", true, async () => (await tesseract.recognize(file)).data.text),
  });
  console.log(`Read exactly, in the last picture: ${[...rights].map((each) => each.join(" ")).join("; ")}`);
}
