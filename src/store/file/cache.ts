// Files that only save time. One that is missing, damaged or cannot be written is done without.
import { hash, randomUUID } from "node:crypto";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { FORMAT } from "../../core/skill.js";
import { optionally } from "./disk.js";

/** Raise this when what is cached changes its shape, so that a release never reads another's. */
const SHAPE = 1;

/** The checksum shows that these are the very bytes that `writeCache` wrote, so they need no second validation. */
export function readCache<T>(file: string): T | undefined {
  return optionally(() => {
    const bytes = readFileSync(file);
    const body = bytes.subarray(bytes.indexOf("\n") + 1);
    return bytes.toString("utf8", 0, bytes.indexOf("\n")) === headerOf(body) ? JSON.parse(body.toString()) : undefined;
  });
}

export function writeCache(file: string, data: unknown): void {
  const scratch = `${file}.${randomUUID()}`;
  const body = JSON.stringify(data);
  try {
    writeFileSync(scratch, `${headerOf(body)}\n${body}`);
    renameSync(scratch, file);
  } finally {
    rmSync(scratch, { force: true });
  }
}

export function checksumOf(bytes: string | Uint8Array): string {
  return hash("sha256", bytes);
}

function headerOf(body: string | Uint8Array): string {
  return `${FORMAT}.${SHAPE} ${checksumOf(body)}`;
}
