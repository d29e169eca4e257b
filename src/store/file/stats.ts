// A line for each replay: "<tag> <+ or -> <ms>". Appending needs no lock, and a tag survives a merge that renumbers.
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Tally } from "../../core/store.js";
import { counted } from "../tally.js";
import { unlessMissing } from "./disk.js";
import { listVersions } from "./versions.js";

export function countReplay(
  file: string,
  folder: string,
  version: number,
  replay: { succeeded: boolean; ms: number },
): void {
  const entry = listVersions(folder).versions.find((each) => each.version === version);
  if (!entry) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${entry.tag} ${replay.succeeded ? "+" : "-"} ${Math.round(replay.ms)}\n`);
}

export function readTallies(file: string, folder: string): Tally[] {
  const numbers = new Map(listVersions(folder).versions.map(({ tag, version }) => [tag, version]));
  const text = unlessMissing(() => readFileSync(file, "utf8")) ?? "";
  let tallies: Tally[] = [];
  for (const [, tag = "", sign, ms] of text.matchAll(/([0-9a-f]{8}) ([+-]) (\d+)\n/g)) {
    const version = numbers.get(tag);
    if (version) tallies = counted(tallies, version, { succeeded: sign === "+", ms: Number(ms) });
  }
  return tallies;
}
