import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { mkdir, open, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** File times move in ticks, so a file that changed this recently could change again and keep its time. */
const CLOCK_TICK_MS = 20;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** For `catch`: lets these system errors pass, and no others. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ignoring("ENOENT")(error);
  }
}

/** Sorted, and without the hidden files that editors and file managers leave. */
export function namesIn(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).filter((name) => !name.startsWith(".")).sort();
}

export function readJson(file: string): unknown {
  return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
}

/** A text that changes whenever the file or folder does. Nothing, while it is too fresh for that to be sure. */
export function stampOf(path: string, tickMs: number = CLOCK_TICK_MS): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "missing";
  return Math.abs(Date.now() - stats.ctimeMs) < tickMs ? undefined : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/** The file appears whole or not at all, and is on the disk when this resolves. */
export async function writeJson(root: string, file: string, data: unknown, scratch: string): Promise<void> {
  const handle = await open(scratch, "w");
  try {
    await writeFile(handle, `${JSON.stringify(data, null, 2)}\n`);
    await handle.sync();
  } finally {
    await handle.close();
  }
  await mkdir(dirname(file), { recursive: true });
  await rename(scratch, file);
  await syncFolders(root, dirname(file));
}

/** Flushes each folder from this one up to the store's parent, since any of them may be new. */
export async function syncFolders(root: string, folder: string): Promise<void> {
  // Windows and some network drives cannot flush a folder, and the store's parent need not be readable.
  await syncFolder(folder).catch(ignoring("EPERM", "EISDIR", "EINVAL", "ENOTSUP", "EACCES"));
  if (folder !== dirname(root)) await syncFolders(root, dirname(folder));
}

async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}

export function keepOutOfGit(folder: string): void {
  const file = join(folder, ".gitignore");
  // An empty file is what a crash in the middle of this leaves.
  if (unlessMissing(() => readFileSync(file, "utf8"))) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, "*\n");
}

export function checksumOf(bytes: string | Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
