import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { readVerdict, type Verifier } from "../../core/verifier.js";
import { checkOptions, functionSchema, type Predicate } from "./options.js";
import { fillSlots, notBlank, pathPart, unfit } from "./slots.js";

export interface FileProbeOptions {
  /** The file that must exist. A `{name}` slot fills part or all of one name in the path. */
  path: string;
  /** Text that it must hold, with `{name}` slots, or a test of its text. The file is read as UTF-8. */
  contains?: string | Predicate<string>;
}

const optionsSchema: z.ZodType<FileProbeOptions> = z.strictObject({
  path: z.string().min(1),
  contains: z.union([z.string().min(1), functionSchema<Predicate<string>>()]).optional(),
});

/** On Windows, a colon names a drive or a stream. */
const SEPARATOR = process.platform === "win32" ? /[/\\\0:]/ : /[/\\\0]/;

/** Passes if a file exists and holds what it should. */
export function fileProbe(options: FileProbeOptions): Verifier {
  const { path, contains } = checkOptions("fileProbe", optionsSchema, options);
  return {
    async verify(run, { signal }) {
      const file = fillSlots(path, run, fileName);
      const wanted = typeof contains === "string" ? fillSlots(contains, run, notBlank) : contains;
      const missing = { passed: false, reason: `there is no file ${file}` };
      if (!(await stat(file).catch(unlessAbsent))?.isFile()) return missing;
      if (wanted === undefined) return true;

      const text = await readFile(file, { encoding: "utf8", signal }).catch(unlessAbsent);
      if (text === undefined) return missing;
      if (typeof wanted === "string") {
        return text.includes(wanted) || { passed: false, reason: `${file} does not contain "${wanted}"` };
      }
      return readVerdict(await wanted(text, run)).passed || { passed: false, reason: `${file} failed its test` };
    },
  };
}

function fileName(value: string, name: string): string {
  if (SEPARATOR.test(value)) throw unfit(name, "has a path separator, so it could leave its folder");
  return pathPart(value, name);
}

function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return;
  const message = `fileProbe could not read its file: ${messageOf(error)}. Check the path and its permissions.`;
  throw new PreactError("verifier_error", message, { cause: error });
}
