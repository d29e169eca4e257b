// Screen text against screenshots, on sessions recorded on real apps. Recordings are kept in .cache/frames.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { launchBrowser } from "preact-sdk/playwright";
import { readFrames, renderScreenText } from "preact-sdk/vision";
import { django } from "./apps/django.js";
import { nodeRed } from "./apps/node-red.js";
import { swaggerUi } from "./apps/swagger-ui.js";
import { tiddlywiki } from "./apps/tiddlywiki.js";
import { todomvc } from "./apps/todomvc.js";
import { record } from "./vision/record.js";

const TARGET = 1 / 3;
const LONG_SIDE = 768;
/** By Anthropic's formula, a picture costs a token for each square of this side. */
const PATCH = 28;

const names = process.argv.slice(2);
const total = { frames: 0, text: 0, pictures: 0, words: 0, kept: 0 };
const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function report(name: string, { frames, text, pictures, words, kept }: typeof total): void {
  const tokens = `${text} tokens against ${pictures} (${percent(text / pictures)})`;
  console.log(`${name}: ${frames} frames, ${tokens}, ${percent(kept / words)} of ${words} words kept`);
}

for (const app of [tiddlywiki, nodeRed, django, todomvc, swaggerUi]) {
  if (names.length > 0 && !names.includes(app.name)) continue;
  const folder = fileURLToPath(new URL(`../.cache/frames/${app.name}`, import.meta.url));
  if (!existsSync(join(folder, "shown.json"))) {
    await using browser = await launchBrowser();
    await record(browser, app, folder);
  }
  const shown: string[] = JSON.parse(await readFile(join(folder, "shown.json"), "utf8"));
  const frames = await readFrames(folder);
  const own = { frames: frames.length, text: countTokens(renderScreenText(frames)), pictures: 0, words: 0, kept: 0 };
  frames.forEach(({ size: { width, height }, items }, index) => {
    const scale = LONG_SIDE / Math.max(width, height) / PATCH;
    own.pictures += Math.ceil(width * scale) * Math.ceil(height * scale);
    const read = Map.groupBy(wordsIn(items.map(({ text }) => text).join(" ")), String);
    const words = wordsIn(shown[index] ?? "");
    own.words += words.length;
    own.kept += words.filter((word) => read.get(word)?.pop()).length;
  });
  report(app.name, own);
  for (const key of Object.keys(total) as (keyof typeof total)[]) total[key] += own[key];
}
report("All", total);
if (total.text / total.pictures > TARGET) process.exitCode = 1;
