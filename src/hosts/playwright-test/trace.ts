// Takes secrets out of a trace that Playwright has written.
import { readFile, writeFile } from "node:fs/promises";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { Vault } from "../../core/vault.js";

/** One JSON event on each line. */
const EVENTS = /\.(trace|network)$/;
const PICTURES: ReadonlySet<string> = new Set(["screencast-frame", "screenshot", "video"]);

interface TraceEvent {
  type: string;
  file?: string;
  /** What earlier versions of Playwright have for `file`. */
  sha1?: string;
}

/** Texts are masked. Pictures cannot be, so they are left out. */
export async function maskTrace(path: string, vault: Vault): Promise<void> {
  const files = unzipSync(await readFile(path));
  const pictures = new Set<string>();
  const maskEvent = (line: string): string[] => {
    const event: TraceEvent = JSON.parse(line);
    if (!PICTURES.has(event.type)) return [`${JSON.stringify(vault.maskData(event))}\n`];
    pictures.add(event.file ?? `resources/${event.sha1}`);
    return [];
  };
  for (const [name, bytes] of Object.entries(files)) {
    const text = strFromU8(bytes);
    const masked = EVENTS.test(name) ? text.split("\n").filter(Boolean).flatMap(maskEvent).join("") : vault.mask(text);
    if (masked !== text) files[name] = strToU8(masked);
  }
  for (const name of pictures) delete files[name];
  await writeFile(path, zipSync(files));
}
