// Where frames come from: a folder of screenshots, or an executor at work.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { check } from "../../core/options.js";
import type { Params } from "../../core/params.js";
import type { Screen } from "../../core/screen.js";
import type { TextFrame } from "../../core/screen-text.js";
import { Vault } from "../../core/vault.js";
import { Reader } from "../ocr.js";
import { blindSpotsOf, Sight } from "../sight.js";
import { languageSchema, polled } from "../vision.js";
import { Tracker } from "./tracker.js";

export interface ReadFramesOptions {
  /** The time from one screenshot to the next. Default: 1000. */
  intervalMs?: number;
  /** As for `vision`. */
  language?: string;
}

export interface FrameRecorder extends Executor {
  /** Each screen that differed from the one before. */
  frames(): TextFrame[];
}

const PICTURE = /\.(png|jpe?g|webp)$/i;
const optionsSchema = z.strictObject({ intervalMs: z.number().min(0), language: languageSchema }).partial();

/** The text of a folder's screenshots, in the order of their names: "9.png" comes before "10.png". */
export async function readFrames(folder: string, options: ReadFramesOptions = {}): Promise<TextFrame[]> {
  const { intervalMs = 1000, language = "eng" } = check(optionsSchema, options, "options for readFrames");
  const refuse = (problem: string): never => {
    throw new PreactError("invalid_option", `readFrames needs a folder of PNG, JPEG or WebP screenshots: ${problem}`);
  };
  const names = (await readdir(folder).catch((error) => refuse(messageOf(error)))).filter((name) => PICTURE.test(name));
  if (names.length === 0) refuse(`${folder} has none.`);
  const [sight, tracker] = [new Sight(Reader.of(language)), new Tracker()];
  const frames: TextFrame[] = [];
  for (const name of names.sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const picture = await readFile(join(folder, name));
    const { width, height } = await sight.decode(picture).catch((error) => {
      throw new PreactError("bad_picture", `${name}: ${messageOf(error)}`);
    });
    const bare = { location: folder, size: { width, height }, elements: [] };
    frames.push(tracker.frameOf(await sight.fillIn(bare, blindSpotsOf(bare), picture), frames.length * intervalMs));
  }
  return frames;
}

/**
 * The same executor, keeping the text of what it shows. It cannot tell which typed text is secret, so it hides all of
 * it, except the plain values among `params`. It hides their secrets wherever they show.
 */
export function recordFrames(executor: Executor, { params = {} }: { params?: Params } = {}): FrameRecorder {
  const vault = new Vault(params);
  const plain = new Set(Object.values(params).flatMap((value) => [value].flat().map(String)));
  const tracker = new Tracker();
  const frames: TextFrame[] = [];
  let startedAt: number | undefined;
  return {
    ...polled(executor),
    async observe(focus): Promise<Screen> {
      const screen = await executor.observe(focus);
      startedAt ??= performance.now();
      const frame = tracker.frameOf(vault.vet(screen), performance.now() - startedAt);
      if (JSON.stringify(frame.items) !== JSON.stringify(frames.at(-1)?.items)) frames.push(frame);
      return screen;
    },
    act(action, signal): Promise<unknown> {
      if ("text" in action && !plain.has(action.text)) vault.hide("typed", action.text);
      return executor.act(action, signal);
    },
    frames: () => vault.maskData(structuredClone(frames)),
  };
}
