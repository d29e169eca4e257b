// The user's own files, with errors that name them.
import { readFile, stat, writeFile } from "node:fs/promises";
import { messageOf, PreactError } from "../../core/errors.js";

const MAX_BYTES = 50_000_000;

export async function readBytes(path: string): Promise<Buffer> {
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

export async function writeText(path: string, text: string): Promise<void> {
  await writeFile(path, text).catch((error) => {
    const advice = "Check the path, and close the file in other programs.";
    throw new PreactError("invalid_option", `${path} cannot be written: ${messageOf(error)}. ${advice}`);
  });
}
