// Starting apps, and knowing which app is the one that was started.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parse } from "node:path";
import type { App } from "@crowecawcaw/xa11y";
import { messageOf, PreactError } from "../../../core/errors.js";
import type { Command } from "../driver.js";
import { poll } from "../wait.js";
import { type Library, unlessGone } from "./library.js";
import { windowsOf } from "./tree.js";

/** Less than a run allows one call by default, so that the error which explains comes first. */
const LAUNCH_MS = 15_000;

export class Launcher {
  /** The apps opened during this run, by command. Opening one again goes back to it. */
  readonly #ofRun = new Map<string, App>();
  /** The apps whose process was started here. */
  #started: App[] = [];

  beginRun(): void {
    this.#ofRun.clear();
  }

  async open(library: Library, command: Command, signal?: AbortSignal): Promise<App> {
    const key = JSON.stringify(command);
    const known = this.#ofRun.get(key);
    const isThere = known !== undefined && (await known.windows().catch(unlessGone))?.length;
    const find = isThere ? async (): Promise<App[]> => [known] : await this.#start(library, command);
    const inFront = async (): Promise<App | undefined> => {
      const apps = await find();
      for (const app of apps) if (await windowsOf(app)) return app;
      await (await apps[0]?.windows())?.findLast(({ visible }) => visible)?.activate();
      return undefined;
    };
    const app = await poll(LAUNCH_MS, () => inFront().catch(unlessGone), signal);
    if (!app) throw failure(command, "it showed no window. On Linux it needs a window manager, and an app with AT-SPI");
    this.#ofRun.set(key, app);
    return app;
  }

  /** Closes their windows as a person would, so that an app with unsaved work asks, and stays. */
  async close(): Promise<void> {
    for (const app of this.#started.splice(0)) {
      for (const window of (await app.windows().catch(unlessGone)) ?? []) await window.close().catch(() => {});
    }
  }

  /** Gives a way to list the apps that may be the one started. */
  async #start({ App }: Library, command: Command): Promise<() => Promise<App[]>> {
    const earlier = new Set((await App.list()).map(({ pid }) => pid));
    const [program, ...args] = process.platform === "darwin" ? throughOpen(command) : command;
    const child = spawn(program, args, { stdio: "ignore", detached: true });
    await once(child, "spawn").catch((error: unknown) => {
      throw failure(command, messageOf(error));
    });
    child.unref();
    const name = parse(command[0]).name.toLowerCase();
    return async () => {
      if (child.exitCode || child.signalCode)
        throw failure(command, `it ended with ${child.exitCode ?? child.signalCode}`);
      const all = await App.list();
      const own = all.filter(({ pid }) => pid === child.pid);
      const fresh = own.length > 0 ? own : all.filter(({ pid }) => !earlier.has(pid));
      this.#started = [...this.#started.filter(({ pid }) => pid !== child.pid), ...own];
      // A launcher that has ended well has handed over to a copy that was running already.
      const namesakes = child.exitCode === 0 ? all.filter((app) => app.name.toLowerCase() === name) : [];
      return own.length === 0 && namesakes.length > 0 ? namesakes : fresh;
    };
  }
}

function throughOpen([app, ...args]: Command): Command {
  return ["open", "-a", app, ...(args.length > 0 ? ["--args", ...args] : [])];
}

function failure([program]: Command, why: string): PreactError {
  const advice = "Name one program with no arguments, or give its command in the executor's apps option.";
  return new PreactError("launch_failed", `"${program}" could not be opened: ${why}. ${advice}`);
}
