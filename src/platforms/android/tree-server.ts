// Appium's UiAutomator2 server, which stays connected to the accessibility service between looks.
import type { ChildProcess } from "node:child_process";
import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Adb } from "./adb.js";
import { DISPLAY_FACTS } from "./look.js";

const PACKAGE = "io.appium.uiautomator2.server";
const DEVICE_PORT = 6790;
const START_MS = 15_000;
const CALL_MS = 10_000;
const POLL_MS = 100;
/** Long enough for a transition to end. A screen that never rests is read after it all the same. */
const IDLE_MS = 1000;

const replySchema = z.object({ sessionId: z.string().nullish(), value: z.unknown().optional() });

export class TreeServer {
  readonly #adb: Adb;
  readonly #apks: string;
  #isInstalled = false;
  #process?: ChildProcess;
  #port?: string;
  #session?: Promise<string>;

  constructor(adb: Adb, apks: string) {
    this.#adb = adb;
    this.#apks = apks;
  }

  /** A `TreeSource`. A server that has failed is stopped, so that the next try starts another. */
  async read(timeoutMs: number): Promise<string> {
    const session = await this.#ready();
    const [xml, facts] = await Promise.all([
      this.#request(`${session}/source`, undefined, timeoutMs).then(({ value }) => String(value), messageOf),
      this.#adb.ask(DISPLAY_FACTS),
    ]);
    if (!xml.includes("bounds=")) await this.stop();
    return xml + facts.text;
  }

  /** Replaces the focused field's text. */
  async setText(text: string): Promise<void> {
    await this.#request(`${await this.#ready()}/keys`, { text, replace: true });
  }

  async stop(): Promise<void> {
    const [running, port] = [this.#process, this.#port];
    this.#process = this.#port = this.#session = undefined;
    running?.kill();
    try {
      if (running) await this.#adb.ask(`am force-stop ${PACKAGE}`);
      if (port) await this.#adb.run(["forward", "--remove", `tcp:${port}`]);
    } catch (error) {
      if (!PreactError.is(error, "device_offline")) throw error;
    }
  }

  #ready(): Promise<string> {
    this.#session ??= this.#start().catch(async (error) => {
      await this.stop();
      throw error;
    });
    return this.#session;
  }

  async #start(): Promise<string> {
    if (!this.#isInstalled) await this.#install();
    this.#process = await this.#adb.keep(`am instrument -w ${PACKAGE}.test/androidx.test.runner.AndroidJUnitRunner`);
    const { text } = await this.#adb.run(["forward", "tcp:0", `tcp:${DEVICE_PORT}`]);
    this.#port = /^\d+$/m.exec(text)?.[0] ?? failure(`its port was not forwarded (${text.trim()})`);
    const deadline = performance.now() + START_MS;
    while (!(await this.#request("/status").catch(() => undefined))) {
      if (performance.now() > deadline) failure("it did not start");
      await sleep(POLL_MS);
    }
    const { sessionId } = await this.#request("/session", { capabilities: { alwaysMatch: {}, firstMatch: [{}] } });
    const session = `/session/${sessionId ?? failure("it opened no session")}`;
    await this.#request(`${session}/appium/settings`, { settings: { waitForIdleTimeout: IDLE_MS } });
    return session;
  }

  async #install(): Promise<void> {
    const names = (await readdir(this.#apks).catch(() => [])).filter((name) =>
      /^appium-uiautomator2.*\.apk$/.test(name),
    );
    if (names.length !== 2) {
      const advice = "Run `npm install appium-uiautomator2-server`, and pass that package's apks folder.";
      throw new PreactError("missing_dependency", `${this.#apks} does not hold the tree server's two APKs. ${advice}`);
    }
    for (const name of names) {
      const { status, text } = await this.#adb.run(["install", "-r", resolve(this.#apks, name)]);
      if (status !== 0 || /Failure/.test(text)) failure(`${name} was not installed (${text.trim()})`);
    }
    this.#isInstalled = true;
  }

  async #request(path: string, body?: object, timeoutMs = CALL_MS): Promise<z.infer<typeof replySchema>> {
    const response = await fetch(`http://127.0.0.1:${this.#port}${path}`, {
      signal: AbortSignal.timeout(timeoutMs),
      ...(body && { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } }),
    });
    const text = await response.text();
    // Its error messages may quote what was typed.
    return response.ok ? replySchema.parse(JSON.parse(text)) : failure(`it answered ${response.status}`);
  }
}

function failure(cause: string): never {
  throw new PreactError(
    "executor_failed",
    `The tree server failed: ${cause}. See \`adb logcat\`, or leave out treeServer.`,
  );
}
