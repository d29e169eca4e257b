// The display that run.sh made, with nothing on it but what the tests open.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { App } from "@crowecawcaw/xa11y";
import { desktop } from "preact-sdk/macos";
import { osworld } from "preact-sdk/osworld";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

export const { GUEST_PYTHON: python } = process.env;
if (!python) throw new Error("These tests take over the display. Run them with: npm run test:desktop");

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

export const apps = { editor: ["mousepad", "--disable-server"], conformance: [beside("conformance_app.py")] };

export const newFolder = () => mkdtempSync(join(homedir(), "files-"));

export async function quitApps() {
  const running = async () =>
    (await App.list()).filter(({ name }) => /mousepad|galculator|conformance|ledger/.test(name));
  for (const { pid } of await running()) {
    try {
      process.kill(pid);
    } catch {}
  }
  await expect.poll(running, { timeout: 20_000 }).toEqual([]);
}

/** Gives a way to ask for the URL of a guest server. `GUEST_SERVER` names another: a program that prints its URL. */
export function useGuest() {
  let guest;
  let url;
  beforeAll(async () => {
    guest = spawn(process.env.GUEST_SERVER ?? beside("guest.py"), {
      cwd: homedir(),
      env: { ...process.env, PATH: `${dirname(python)}:${process.env.PATH}` },
      stdio: ["ignore", "pipe", "ignore"],
    });
    url = String(await once(guest.stdout, "data")).trim();
  });
  afterEach(quitApps);
  afterAll(() => guest.kill());
  return () => url;
}

/** Both executors, on this display. */
export function useExecutors() {
  const url = useGuest();
  return { desktop: () => desktop({ apps }), osworld: () => osworld({ url: url(), python, apps }) };
}

/** Moves and resizes each app's window as soon as it has been opened. */
export function displaced(executor, box = { x: 40, y: 60, width: 520, height: 400 }) {
  const act = executor.act.bind(executor);
  executor.act = async (action, signal) => {
    await act(action, signal);
    if (action.type !== "open") return;
    const window = async () => (await (await App.foreground()).windows())[0];
    const before = (await window()).bounds;
    await (await window()).resizeTo(box.width, box.height);
    await (await window()).moveTo(box.x, box.y);
    await expect.poll(async () => (await window()).bounds.width, { timeout: 20_000 }).not.toBe(before.width);
    await expect.poll(async () => (await window()).bounds.x, { timeout: 20_000 }).toBeLessThan(box.x + 20);
  };
  return executor;
}

/** Long enough for a busy machine. */
export const timeouts = { commitMs: 20_000, verifyMs: 10_000, callMs: 60_000 };

export const REPLAYED = { mode: "replay", modelCalls: 0, verified: true, skill: { status: "active" } };

export async function expectRun(running, expected) {
  const result = await running;
  expect(result, JSON.stringify(result)).toMatchObject({ status: "succeeded", ...expected });
  return result;
}

export async function saveAs(hands, path) {
  await hands.click("File");
  await hands.click("Save As...");
  await hands.fill({ role: "textbox" }, path);
  await hands.click("Save");
}
