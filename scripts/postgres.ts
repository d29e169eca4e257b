// A throwaway Postgres with pgvector, on this machine alone. `npm run postgres` starts one and prints its URL.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export interface Postgres extends AsyncDisposable {
  connectionString: string;
  /** Ends it with no checkpoint, as a crash would. */
  crash(): Promise<void>;
  start(): Promise<void>;
}

const run = promisify(execFile);
const NOBODY = 65534;

export async function startPostgres(): Promise<Postgres> {
  const programs = process.env.POSTGRES_BIN ?? (await install());
  const folder = await mkdtemp(join(tmpdir(), "preact-sdk-postgres-"));
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) await chown(folder, user.uid, user.gid);
  const call = async (program: string, ...args: string[]): Promise<void> => {
    await run(join(programs, program), ["-D", "data", ...args], { cwd: folder, ...user });
  };
  const [port, password] = [await freePort(), randomBytes(12).toString("hex")];
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
  const start = (): Promise<void> => call("pg_ctl", "start", "--wait", "--log=log", "-o", settings);
  const crash = (): Promise<void> => call("pg_ctl", "stop", "--mode=immediate");

  await writeFile(join(folder, "password"), password);
  await call(
    "initdb",
    "-U",
    "postgres",
    "--pwfile=password",
    "--auth=scram-sha-256",
    "--no-sync",
    "--no-locale",
    "-EUTF8",
  );
  await start();
  return {
    connectionString: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async [Symbol.asyncDispose](): Promise<void> {
      if (existsSync(join(folder, "data", "postmaster.pid"))) await crash();
      await rm(folder, { recursive: true });
    },
  };
}

/** Not inside the project, which the server's user may have no right to read. */
async function install(): Promise<string> {
  const prefix = join(tmpdir(), `preact-sdk-pgvector-${process.getuid?.()}`);
  if (!existsSync(join(prefix, "share/extension/vector.control"))) {
    const args = ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "postgresql", "pgvector"];
    await run("micromamba", args).catch((cause) => {
      const advice = "Install micromamba, or set POSTGRES_BIN to the folder of a pg_ctl that has pgvector.";
      throw new Error(`Postgres could not be installed. ${advice}`, { cause });
    });
  }
  if (statSync(prefix).uid !== process.getuid?.()) throw new Error(`${prefix} is another user's. Set POSTGRES_BIN.`);
  return join(prefix, "bin");
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await using postgres = await startPostgres();
  console.log(`${postgres.connectionString}\nCtrl+C stops it, and deletes its data.`);
  const alive = setInterval(() => {}, 60_000);
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  clearInterval(alive);
}
