import * as z from "zod";
import { check } from "../../core/options.js";
import { HEADER, ScreenTextWriter, type TextFrame } from "../../core/screen-text.js";

const [id, span, offset] = [z.int().min(1).max(1e14), z.int().min(0).max(1e14), z.int().min(-1e14).max(1e14)];
const [length, place] = [z.number().min(0).max(1e14), z.number().min(-1e14).max(1e14)];

const frameSchema = z.object({
  ms: length,
  size: z.object({ width: length, height: length }),
  items: z
    .array(z.object({ id, x: place, y: place, text: z.string() }))
    .refine((items) => new Set(items.map((item) => item.id)).size === items.length, "two items have one ID"),
  slide: z
    .object({ ms: span, box: z.object({ x: offset, y: offset, width: span, height: span }), dx: offset, dy: offset })
    .refine(({ dx, dy }) => dx !== 0 || dy !== 0, "a slide must move")
    .optional(),
  activity: z.array(z.object({ ms: span, ids: z.array(id).min(1) })).optional(),
});

const framesSchema = z
  .array(frameSchema)
  .refine((frames) => frames.every(({ ms }, at) => ms >= (frames[at - 1]?.ms ?? 0)), "time goes backwards");

/** The first frame whole, and then only what changed. Nothing is lost but fractions, and frames that change nothing. */
export function renderScreenText(frames: readonly TextFrame[]): string {
  const writer = new ScreenTextWriter({ minMove: 1 });
  const parts = check(framesSchema, frames, "frames").map((frame) => writer.write(frame));
  return parts.join("") || `${HEADER}\n`;
}
