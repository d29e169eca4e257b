// The server in OSWorld's virtual machine. No input is sent twice: one whose answer was lost may have arrived.
/// <reference path="../python/source.d.ts" />
import { basename } from "node:path/posix";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Screen } from "../../core/screen.js";
import type { Command, Driver, Front, Input, Modifier } from "../desktop/driver.js";
import { poll } from "../desktop/wait.js";
import inputProgram from "./input.py";
import { type Desktop, readDesktop } from "./tree.js";

/** The guest gives up on a command after two minutes. */
const REQUEST_MS = 130_000;
const LAUNCH_MS = 15_000;
/** How long an app that is in front already has to show a new window, before its old one is taken as its answer. */
const NEW_WINDOW_MS = 5000;
const CLEAN_UP_MS = 2000;
const MAX_QUOTE_LENGTH = 400;
const FOLDER_TEMPLATE = "/dev/shm/preact.XXXXXXXXXX";
const FOLDER = /^\/dev\/shm\/preact\.\w+$/;

const sizeSchema = z.object({ width: z.int().positive(), height: z.int().positive() });
const treeSchema = z.object({ AT: z.string() });
const commandSchema = z.object({ returncode: z.int(), error: z.string(), output: z.string() });

export class Guest implements Driver {
  readonly commandKey: Modifier = "Control";
  readonly #url: () => string;
  readonly #python: string;
  #size?: Screen["size"];
  #lastShot: Promise<unknown> = Promise.resolve();

  /** A reset may move the guest, so its address is asked for each time. */
  constructor(url: () => string, python = "python") {
    this.#url = url;
    this.#python = python;
  }

  async size(): Promise<Screen["size"]> {
    this.#size ??= await this.#json(sizeSchema, "/screen_size", {});
    return this.#size;
  }

  async front(): Promise<Front | undefined> {
    return (await this.#desktop()).front;
  }

  /** Any process of the guest can list a command's arguments, so the inputs go in a private file, which is in memory. */
  async send(inputs: Input[], signal?: AbortSignal): Promise<void> {
    const folder = (await this.#execute(["mktemp", "-d", FOLDER_TEMPLATE], signal)).trim();
    if (!FOLDER.test(folder)) throw failed("/execute", "something that is not a new folder", folder);
    const form = new FormData();
    form.set("file_path", `${folder}/inputs.json`);
    form.set("file_data", new Blob([JSON.stringify(inputs)]), "inputs.json");
    try {
      await this.#request("/setup/upload", form, signal);
      await this.#execute([this.#python, "-c", inputProgram, folder], signal);
    } catch (error) {
      // The program removes it, but may never have started.
      await this.#execute(["rm", "-rf", folder], AbortSignal.timeout(CLEAN_UP_MS)).catch(() => {});
      throw error;
    }
  }

  async open(command: Command, signal?: AbortSignal): Promise<string> {
    const before = await this.#desktop(signal);
    await this.#request("/setup/launch", { command, shell: false }, signal);
    const startedAt = performance.now();
    const arrived = async (): Promise<string | undefined> => {
      const { front, windowCount } = await this.#desktop(signal);
      const isNamesake = front?.app.toLowerCase() === basename(command[0]).toLowerCase();
      const hasMoreWindows = windowCount > before.windowCount;
      const isThere =
        front?.app === before.front?.app
          ? isNamesake && (hasMoreWindows || performance.now() - startedAt > NEW_WINDOW_MS)
          : isNamesake || hasMoreWindows;
      return isThere ? front?.app : undefined;
    };
    const app = await poll(LAUNCH_MS, arrived, signal);
    if (app !== undefined) return app;
    const advice = "Check that it starts in the guest, and that it has an accessibility tree.";
    throw new PreactError("launch_failed", `"${command[0]}" brought no window to the front. ${advice}`);
  }

  /** The guest writes every picture to one file, so they are taken in turn. */
  screenshot(): Promise<Uint8Array> {
    const shot = this.#lastShot.then(() => this.#request("/screenshot"));
    this.#lastShot = shot.catch(() => {});
    return shot;
  }

  async #desktop(signal?: AbortSignal): Promise<Desktop> {
    const read = (): Promise<z.infer<typeof treeSchema>> => this.#json(treeSchema, "/accessibility", undefined, signal);
    // The guest fails if any app quits while it is being read, so one failure gets a second look.
    const { AT } = await read().catch((error: unknown) => {
      if (!PreactError.is(error, "guest_failed")) throw error;
      return read();
    });
    return readDesktop(AT);
  }

  async #execute(command: Command, signal?: AbortSignal): Promise<string> {
    const { returncode, error, output } = await this.#json(
      commandSchema,
      "/execute",
      { command, shell: false },
      signal,
    );
    if (returncode !== 0) throw failed("/execute", `exit status ${returncode}`, error || output);
    return output;
  }

  async #json<T>(schema: z.ZodType<T>, path: string, body?: object, signal?: AbortSignal): Promise<T> {
    const text = (await this.#request(path, body, signal)).toString();
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw failed(path, "something that is not OSWorld's", text);
    }
  }

  async #request(path: string, body?: object, signal = AbortSignal.timeout(REQUEST_MS)): Promise<Buffer> {
    const url = this.#url().replace(/\/$/, "");
    const json = (): Blob => new Blob([JSON.stringify(body)], { type: "application/json" });
    const post = body && { method: "POST", body: body instanceof FormData ? body : json() };
    const lost = (cause: Error): never => {
      const why = messageOf(cause.cause ?? cause);
      const advice = "Check that the virtual machine is running, and its address and port.";
      throw new PreactError("guest_unreachable", `The guest at ${url} did not answer ${path} (${why}). ${advice}`, {
        cause,
      });
    };
    const response = await fetch(url + path, { ...post, signal, redirect: "manual" }).catch(lost);
    const bytes = Buffer.from(await response.arrayBuffer().catch(lost));
    if (!response.ok) throw failed(path, `status ${response.status}`, bytes.toString());
    return bytes;
  }
}

function failed(path: string, what: string, answer: string): PreactError {
  const quote = answer.trim().slice(-MAX_QUOTE_LENGTH);
  return new PreactError(
    "guest_failed",
    `The guest answered ${path} with ${what}: ${quote}\nCorrect that in the guest.`,
  );
}
