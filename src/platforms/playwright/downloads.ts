import { mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Download } from "playwright-core";

/** Gives the path. The page chooses the name, so each file gets a new folder and can replace nothing. */
export async function saveDownload(download: Download, folder: string = tmpdir()): Promise<string> {
  await mkdir(folder, { recursive: true });
  const path = join(await mkdtemp(resolve(folder, "download-")), basename(download.suggestedFilename()));
  await download.saveAs(path);
  return path;
}
