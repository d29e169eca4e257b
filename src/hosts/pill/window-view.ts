// The pill in a small window, which a helper process draws. The helper reads one line for each change: a colour and
// the text's UTF-8 in hex, so that no text is ever read as code, or nothing to hide it. It answers each with a line.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import macScript from "virtual:pill-mac";
import tkScript from "virtual:pill-tk";
import type { Line, View } from "./view.js";

/** For the app beneath to paint the place where the window was. */
const REPAINT_MS = 80;
const PATIENCE_MS = 10_000;

export function windowView(onProblem: (message: string) => void): View {
  const isMac = process.platform === "darwin";
  const [program, ...args] = isMac ? ["osascript", "-l", "JavaScript", "-e", macScript] : ["tclsh"];
  const helper = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  const waiting: (() => void)[] = [];
  let isOver = false;
  let isShown = false;
  let drawn: Promise<unknown> = Promise.resolve();

  const close = (): void => {
    isOver = true;
    helper.kill();
    for (const resolve of waiting.splice(0)) resolve();
  };
  const fail = (): void => {
    const advice = isMac ? "" : " It needs Tcl/Tk and a display (on Debian: apt install tk).";
    if (!isOver) onProblem(`The status pill's window could not be shown, so runs go on without it.${advice}`);
    close();
  };
  helper.on("error", fail).on("exit", fail).stdin.on("error", fail);
  createInterface({ input: helper.stdout }).on("line", () => waiting.shift()?.());
  if (!isMac) helper.stdin.write(tkScript);

  return {
    async draw(line: Line | undefined): Promise<void> {
      if (!isOver && (line || isShown)) {
        isShown = line !== undefined;
        helper.stdin.write(line ? `${line.colour} ${Buffer.from(line.text).toString("hex")}\n` : "\n");
        const timer = setTimeout(fail, PATIENCE_MS);
        drawn = new Promise<void>((resolve) => waiting.push(resolve)).then(async () => {
          clearTimeout(timer);
          if (!line) await sleep(REPAINT_MS);
        });
      }
      await drawn;
    },
    close,
  };
}
