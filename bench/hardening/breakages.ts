// The ways in which a run is broken: its executor, browser, network or process is taken away.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { fileStore, memoryStore } from "preact-sdk";
import type { playwright } from "preact-sdk/playwright";
import { App } from "./app.js";
import { fakeStage } from "./drift.js";
import { type Breakage, KEY, killWorld, runPhase, type Setting, ticking, truthOf } from "./kills.js";
import type { Site } from "./site.js";
import type { World } from "./world.js";

/** From its moment on, the fake executor throws on every call. */
export function executorDies(sends: World["sends"]): Breakage {
  const [stage, app] = [fakeStage(), new App(killWorld(sends))];
  stage.app = app;
  return {
    app,
    setting: async () => ({ executor: stage.executor, store: memoryStore(), start: stage.url, truth: truthOf(app) }),
    async runBroken(phase, setting, moment) {
      let ticks = 0;
      const { executor } = ticking(setting, () => {
        if (++ticks >= moment) throw new Error("It has died.");
      });
      return { result: await runPhase(phase, { ...setting, executor }, KEY), isOver: ticks < moment };
    },
  };
}

/** The executor's own Chromium gets SIGKILL. The next run has the same executor. */
export function browserDies(site: Site, executor: ReturnType<typeof playwright>): Breakage {
  const app = new App(killWorld());
  site.app = app;
  return {
    app,
    setting: async () => ({ executor, store: memoryStore(), start: site.url, truth: truthOf(app) }),
    async runBroken(phase, setting, moment) {
      // A second run that only asked its key has left the dead browser in place.
      await executor.page().catch(() => executor.close());
      const browser = (await executor.page()).context().browser() as Browser;
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      let ticks = 0;
      const tick = async (): Promise<false> => {
        if (++ticks !== moment) return false;
        const gone = new Promise((resolve) => browser.once("disconnected", resolve));
        for (const { id, type } of processInfo) if (type === "browser") process.kill(id, "SIGKILL");
        await gone;
        return false;
      };
      site.cuts = tick;
      const result = await runPhase(phase, { ...setting, executor: ticking(setting, tick).executor }, KEY);
      site.cuts = () => false;
      return { result, isOver: ticks < moment };
    },
  };
}

/** From its moment to the run's end, the server drops every request: before it takes effect, or before it is answered. */
export function networkDies(site: Site, executor: ReturnType<typeof playwright>): Breakage {
  return {
    ...browserDies(site, executor),
    async runBroken(phase, setting, moment) {
      let ticks = 0;
      site.cuts = () => ++ticks >= moment;
      const result = await runPhase(phase, setting, KEY);
      site.cuts = () => false;
      return { result, isOver: ticks < moment };
    },
  };
}

/** A process of its own gets SIGKILL. The app stays here, and the store is in `folder`. */
export function processDies(folder: string): Breakage {
  const { app, setting } = executorDies("name");
  let directory = "";
  return {
    app,
    async setting(): Promise<Setting> {
      directory = await mkdtemp(join(folder, "store-"));
      return { ...(await setting()), store: fileStore(directory) };
    },
    async runBroken(phase, { executor, truth, start }, moment) {
      const child = fork(new URL("victim.ts", import.meta.url), [phase, directory, start, `${moment}`]);
      child.on("message", async ([name, argument]: [string, never]) => {
        const owner: object = name in truth ? truth : executor;
        const value = await Reflect.get(owner, name)(argument);
        child.send([value, executor.writes?.()], () => {});
      });
      const [code, signal] = await once(child, "exit");
      if (code) throw new Error("The process failed by itself.");
      return { isOver: signal !== "SIGKILL" };
    },
  };
}
