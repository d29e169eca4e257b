// A lock's holder is named "<place>-<pid>-<birth>-<random>", which is enough to tell whether it still lives.
import { randomBytes } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { digest } from "../../core/digest.js";
import { hasCode, optionally } from "./disk.js";

let self: string | undefined;

export function newHolder(): string {
  self ??= [place(), process.pid, statusOf(process.pid)?.birth ?? ""].join("-");
  return `${self}-${randomBytes(6).toString("hex")}`;
}

export function livenessOf(holder: string): "alive" | "dead" | "unknown" {
  const [where, pid, birth] = holder.split("-");
  if (where !== place()) return "unknown";
  if (!exists(Number(pid))) return "dead";
  // The number is in use, but perhaps by a later process, or by a killed one that its parent has not yet collected.
  const status = statusOf(Number(pid));
  if (!status || !birth) return "unknown";
  return status.birth === birth && !status.isZombie ? "alive" : "dead";
}

/** Process numbers mean something only within one boot of one machine or container. */
function place(): string {
  const linux = optionally(() => readFileSync("/proc/sys/kernel/random/boot_id") + readlinkSync("/proc/self/ns/pid"));
  return digest(linux ?? hostname());
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}

/** Only Linux has /proc, and it may hide other users' processes. */
function statusOf(pid: number): { isZombie: boolean; birth?: string } | undefined {
  const line = optionally(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The state and the start time are fields 3 and 22. Field 2, the command in brackets, may hold spaces.
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ");
  return fields && { isZombie: fields[0] === "Z", birth: fields[19] };
}
