// A real TiddlyWiki in a temporary folder, and its own API as the ground truth.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PROGRAM = createRequire(import.meta.url).resolve("tiddlywiki/tiddlywiki.js");
const HEADERS = { "X-Requested-With": "TiddlyWiki", "content-type": "application/json" };

export class Wiki {
  readonly url: string;
  readonly #folder: string;
  readonly #server: ChildProcess;

  static async start(): Promise<Wiki> {
    const folder = mkdtempSync(join(tmpdir(), "preact-demo-"));
    execFileSync(process.execPath, [PROGRAM, folder, "--init", "server"]);
    const port = await freePort();
    const server = spawn(process.execPath, [PROGRAM, folder, "--listen", "host=127.0.0.1", `port=${port}`]);
    await new Promise((resolve, reject) => {
      server.stdout.on("data", (text) => String(text).includes("Serving on") && resolve(undefined));
      server.once("exit", (code) => reject(new Error(`TiddlyWiki exited with code ${code}.`)));
    });
    return new Wiki(`http://127.0.0.1:${port}/`, folder, server);
  }

  private constructor(url: string, folder: string, server: ChildProcess) {
    this.url = url;
    this.#folder = folder;
    this.#server = server;
  }

  async textOf(title: string): Promise<string | undefined> {
    const response = await fetch(this.#address("recipes", title));
    return response.ok ? ((await response.json()) as { text?: string }).text : undefined;
  }

  async put(title: string, text: string): Promise<void> {
    await fetch(this.#address("recipes", title), {
      method: "PUT",
      headers: HEADERS,
      body: JSON.stringify({ title, text }),
    });
  }

  /** Deletes a tiddler, with any draft and the list of open tiddlers. */
  async forget(title: string): Promise<void> {
    const all = (await (await fetch(`${this.url}recipes/default/tiddlers.json`)).json()) as { title: string }[];
    const drafts = all.map((tiddler) => tiddler.title).filter((each) => each.startsWith("Draft of "));
    for (const each of [title, ...drafts, "$:/StoryList"]) {
      await fetch(this.#address("bags", each), { method: "DELETE", headers: HEADERS });
    }
  }

  async stop(): Promise<void> {
    if (this.#server.kill()) await once(this.#server, "exit");
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #address(kind: "recipes" | "bags", title: string): string {
    return `${this.url}${kind}/default/tiddlers/${encodeURIComponent(title)}`;
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
