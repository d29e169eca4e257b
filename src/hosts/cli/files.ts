// The user's own files, with errors that name them.
import { writeFileSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, PreactError } from "../../core/errors.js";
import { encodingOf } from "../../core/text-file.js";

const MAX_BYTES = 50_000_000;

/** Bytes that do not fit the encoding are refused, since a guess would be typed into the app. */
export async function readText(path: string, encoding?: string, advice = "Save it as UTF-8."): Promise<string> {
  const bytes = await readBytes(path);
  try {
    return new TextDecoder(encoding ?? encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (error) {
    throw new PreactError("invalid_option", `${path} cannot be read as text: ${messageOf(error)}. ${advice}`);
  }
}

/** The parser's own message is left out, since it quotes the text, which may hold a session's cookie. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const where = / at position \d+.*/.exec(messageOf(error))?.[0] ?? "";
    throw new PreactError("invalid_option", `${source} is not JSON${where}. Correct it.`);
  }
}

export function writeText(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    const advice = "Check the path, and close the file in other programs.";
    throw new PreactError("invalid_option", `${path} cannot be written: ${messageOf(error)}. ${advice}`);
  }
}

/** The default export of a module. Node strips its types. */
export async function importDefault(path: string): Promise<unknown> {
  try {
    return (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    const advice = "Check the path and the file. In a CommonJS project, its name must end in .mts or .mjs.";
    throw new PreactError("invalid_option", `${path} cannot be loaded: ${messageOf(error)}\n${advice}`);
  }
}

async function readBytes(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
    return await readFile(path);
  } catch (error) {
    throw new PreactError(
      "invalid_option",
      `${path} cannot be read: ${messageOf(error)}. Check the path and the file.`,
    );
  }
}
