import { readFile, stat } from "node:fs/promises";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { encodingOf } from "../../core/text-file.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { fillSlots, pathPart, unfit } from "./slots.js";
import { type TextExpectation, textExpectation, textJudge } from "./text.js";

export interface FileProbeOptions extends TextExpectation {
  /** The file that must exist. A `{name}` slot fills part or all of one name in the path. */
  path: string;
}

const optionsSchema: z.ZodType<FileProbeOptions> = z.strictObject({ path: z.string().min(1), ...textExpectation });

/** On Windows, a colon names a drive or a stream. */
const SEPARATOR = process.platform === "win32" ? /[/\\\0:]/ : /[/\\\0]/;

/** Passes if a file exists and holds what it should. It is read as UTF-8, or as UTF-16 if it begins with that mark. */
export function fileProbe(options: FileProbeOptions): Verifier {
  return probeFile("fileProbe", options);
}

/** `decode` gives the text of a file in some format, or nothing if the file is not in that format. */
export function probeFile(
  verifier: string,
  options: FileProbeOptions,
  decode?: (bytes: Buffer) => Promise<string | undefined>,
): Verifier {
  const { path, ...expected } = check(optionsSchema, options, `options for ${verifier}()`);
  const unlessAbsent = (error: NodeJS.ErrnoException): undefined => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return;
    const message = `${verifier} could not read its file: ${messageOf(error)}. Check the path and its permissions.`;
    throw new PreactError("verifier_error", message, { cause: error });
  };
  return {
    async verify(run, { signal }): Promise<Verdict> {
      const file = fillSlots(path, run, fileName);
      const judge = textJudge(expected, run);
      const missing = { passed: false, reason: `there is no file ${file}` };
      if (!(await stat(file).catch(unlessAbsent))?.isFile()) return missing;
      if ((decode ?? expected.contains ?? expected.equals) === undefined) return true;

      const bytes = await readFile(file, { signal }).catch(unlessAbsent);
      if (bytes === undefined) return missing;
      const text = decode ? await decode(bytes) : new TextDecoder(encodingOf(bytes)).decode(bytes);
      return text === undefined ? { passed: false, reason: `${file} is not a whole document` } : judge(text, file);
    },
  };
}

function fileName(value: string, name: string): string {
  if (SEPARATOR.test(value)) throw unfit(name, "has a path separator, so it could leave its folder");
  return pathPart(value, name);
}
