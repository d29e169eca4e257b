// What the benchmark needs to know of an app, and the plumbing that starts one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import type { Gesture } from "./stand-in.js";

export type Values = Record<string, string>;

export interface Task {
  goal: string;
  /** The first is the lesson. The others are unseen. */
  values: Values[];
  /** The names of the values that are passed as secrets. */
  secrets?: string[];
  gestures(values: Values, page: Page): Gesture[];
  /** All the app's facts once the task is done, so that a change to any other record counts as wrong. */
  after(facts: string[], values: Values): string[];
}

export interface Running extends AsyncDisposable {
  start: string;
  reset(): Promise<void>;
  /** The app's own data, one line a record. */
  facts(): Promise<string[]>;
}

export interface App {
  name: string;
  /** Skills are learned on the first. */
  versions: string[];
  /** `scratch` is an empty folder. */
  run(place: { version: string; scratch: string; page: Page }): Promise<Running>;
  tasks: Task[];
}

const TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const START_TRIES = 600;

export function rows(names: string, ...lines: string[]): Values[] {
  const keys = names.split("|");
  return lines.map((line) => Object.fromEntries(line.split("|").map((value, index) => [keys[index], value])));
}

/** The facts, with the record that begins with `key` rewritten, or removed. */
export function changing(facts: string[], key: string | undefined, change?: (fact: string) => string): string[] {
  return facts.flatMap((fact) => (fact.startsWith(`${key}|`) ? (change?.(fact) ?? []) : fact));
}

/** A page that can reach this machine only. A proxy refuses the rest: routing would slow every request down. */
export async function localPage(browser: Browser): Promise<Page> {
  const refuser = await listen((_, response) => response.writeHead(403).end());
  const proxy = { server: refuser.url, bypass: "127.0.0.1" };
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, proxy });
  return page.once("close", () => refuser[Symbol.asyncDispose]());
}

export async function listen(listener: RequestListener): Promise<{ url: string } & AsyncDisposable> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections(),
  };
}

export function filesIn(root: string): RequestListener {
  return (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    response.setHeader("cache-control", "max-age=3600");
    readFile(join(root, pathname)).then(
      (content) =>
        response.setHeader("content-type", `${TYPES[extname(pathname)] ?? "text/plain"}; charset=utf-8`).end(content),
      () => response.writeHead(404).end(),
    );
  };
}

/** Starts a server on a free port, and waits until it answers. */
export async function launch(
  command: (port: string) => string[],
  cwd: string,
): Promise<{ url: string } & AsyncDisposable> {
  const probe = await listen(() => {});
  await probe[Symbol.asyncDispose]();
  const [program = "", ...args] = command(new URL(probe.url).port);
  const child = spawn(program, args, { cwd, stdio: "ignore" });
  process.once("exit", () => child.kill());
  for (let tries = 0; !(await fetch(probe.url).catch(() => undefined)); tries++) {
    if (tries > START_TRIES || child.exitCode !== null) throw new Error(`${program} did not start.`);
    await sleep(200);
  }
  return { url: probe.url, [Symbol.asyncDispose]: async () => void child.kill() };
}
