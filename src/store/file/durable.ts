// Writes that outlast a crash. Only a flush waits for the disk, so only a flush leaves this thread.
import { closeSync, fsync, mkdirSync, openSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { hasCode } from "./disk.js";

/** Windows and some network drives cannot flush a folder, and the store's parent need not be readable. */
const CANNOT_FLUSH = ["EPERM", "EISDIR", "EINVAL", "ENOTSUP", "EACCES"];

const flushDescriptor = promisify(fsync);

/** The folders whose own names are known to be on the disk. One that is deleted and made again is another. */
const anchored = new Set<string>();

/** The file appears whole or not at all, and is on the disk when this resolves. */
export async function writeJson(root: string, file: string, data: unknown, scratch: string): Promise<void> {
  await flush(scratch, `${JSON.stringify(data, null, 2)}\n`);
  mkdirSync(dirname(file), { recursive: true });
  renameSync(scratch, file);
  await flushFolder(root, dirname(file));
}

/** Flushes the folder, and those above it that may be new, up to the store's parent. */
export async function flushFolder(root: string, folder: string): Promise<void> {
  await flush(folder).catch((error) => {
    if (!hasCode(error, ...CANNOT_FLUSH)) throw error;
  });
  if (folder === dirname(root) || folder === dirname(folder)) return;
  const { ino, birthtimeMs } = statSync(folder);
  const identity = `${ino} ${birthtimeMs} ${folder}`;
  if (anchored.has(identity)) return;
  await flushFolder(root, dirname(folder));
  anchored.add(identity);
}

async function flush(path: string, text?: string): Promise<void> {
  const descriptor = openSync(path, text === undefined ? "r" : "w");
  try {
    if (text !== undefined) writeFileSync(descriptor, text);
    await flushDescriptor(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
