// Where a running emulator says that its gRPC service is.
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

/** An emulator's gRPC service. */
export interface GrpcEndpoint {
  /** Such as `127.0.0.1:8554`. */
  address: string;
  /** For an emulator started with `-grpc-use-token`. */
  token?: string;
}

export async function discover(serial: string): Promise<GrpcEndpoint | undefined> {
  const { XDG_RUNTIME_DIR, LOCALAPPDATA } = process.env;
  const homes = [
    XDG_RUNTIME_DIR,
    join(homedir(), ".android"),
    join(homedir(), "Library/Caches/TemporaryItems"),
    LOCALAPPDATA && join(LOCALAPPDATA, "Temp"),
  ];
  for (const folder of homes.flatMap((home) => (home ? join(home, "avd/running") : []))) {
    for (const name of await readdir(folder).catch(() => [])) {
      const pid = /^pid_(\d+)\.ini$/.exec(name)?.[1];
      if (!pid || !isAlive(Number(pid))) continue;
      const text = await readFile(join(folder, name), "utf8").catch(() => "");
      const facts = Object.fromEntries([...text.matchAll(/^(.+?)=(.*)$/gm)].map((line) => line.slice(1)));
      if (serial === `emulator-${facts["port.serial"]}` && facts["grpc.port"])
        return { address: `127.0.0.1:${facts["grpc.port"]}`, token: facts["grpc.token"] };
    }
  }
  return undefined;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
