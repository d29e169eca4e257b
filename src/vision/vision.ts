import * as z from "zod";
import type { Executor } from "../core/executor.js";
import { check } from "../core/options.js";
import { type Camera, VisionExecutor, type VisionOptions } from "./executor.js";

export const languageSchema = z.string().regex(/^[a-z_]{3,20}$/, 'expected a code of Tesseract\'s, such as "eng"');

const optionsSchema = z.strictObject({ tree: z.boolean(), language: languageSchema }).partial();
const cameraSchema = z.custom<Camera>(
  (executor) => ["observe", "act", "screenshot"].every((name) => typeof Object(executor)[name] === "function"),
  "expected an executor with observe, act and screenshot",
);

/** The same executor, with what it shows only as pixels among its elements. */
export function vision(executor: Executor, options: VisionOptions = {}): Executor {
  const inner = check(cameraSchema, executor, "executor for vision");
  const seeing = new VisionExecutor(inner, check(optionsSchema, options, "options for vision"));
  return {
    ...polled(inner),
    observe: (focus) => seeing.observe(focus),
    act: (action, signal) => seeing.act(action, signal),
    elementAt: (point) => seeing.elementAt(point),
  };
}

/** The executor without `watch`, which sees only its own tree. The core then looks through `observe`. */
export function polled(executor: Executor): Executor {
  return {
    platform: executor.platform,
    observe: executor.observe.bind(executor),
    act: executor.act.bind(executor),
    screenshot: executor.screenshot?.bind(executor),
    elementAt: executor.elementAt?.bind(executor),
    writes: executor.writes?.bind(executor),
    downloaded: executor.downloaded?.bind(executor),
    enter: executor.enter?.bind(executor),
    close: executor.close?.bind(executor),
  };
}
