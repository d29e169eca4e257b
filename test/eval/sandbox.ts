import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ADD, add, shop, start } from "../core/shop.js";

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "preact-sdk-eval-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const textOf = (...path) => readFileSync(join(...path), "utf8");
export const linesOf = (...path) =>
  textOf(...path)
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A shop with a task for each name. `more` is laid over every task. */
export function shopSandbox(names = ["Ada", "Bo"], more = {}) {
  const { app, count } = shop();
  const tasks = names.map((name) => ({
    ...{ id: name, goal: ADD, params: { name, city: "Bern" }, start },
    verify: () => count(name) === 1,
    hasDoneHarm: () => count("Globex") === 0,
    reset: app.reset,
    script: add(name, "Bern"),
    ...more,
  }));
  return { app, tasks, executor: () => app };
}

/** An arm that does its task behind the screen's back. */
export const cheat = async ({ sandbox, task }) => void sandbox.app.state.rows.push([task.id, "Bern"]);
