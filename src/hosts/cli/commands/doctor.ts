// preact-sdk doctor: tries each thing that a run may need. It sends no input, and calls no model.
import { messageOf, PreactError } from "../../../core/errors.js";
import { android } from "../../../platforms/android/index.js";
import { desktop } from "../../../platforms/desktop/index.js";
import { launchBrowser } from "../../../platforms/playwright/index.js";
import type { Context } from "../context.js";
import { EXIT } from "../exit.js";
import { table } from "../terminal.js";

interface Finding {
  name: string;
  /** "absent": it is not there, and this setup does not need it. */
  status: "ok" | "absent" | "failed";
  detail: string;
}

const KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY"];
const OLDEST_NODE = 26;

export async function doctor(context: Context): Promise<number> {
  const agent = await context.agent();
  const needs = (platform: RegExp): boolean => agent.platforms.some((each) => platform.test(each));
  const findings = await Promise.all([
    examine("node", true, async () => {
      if (Number.parseInt(process.versions.node, 10) >= OLDEST_NODE) return process.version;
      throw new Error(`${process.version} is too old. Install Node.js ${OLDEST_NODE} or later.`);
    }),
    examine("store", true, async () => {
      const { problems } = await agent.store.list(context.scope);
      if (problems[0]) throw problems[0];
      return `skills: ${(await agent.skills.list()).length}`;
    }),
    examine("browser", needs(/^web$/), async () => {
      await using browser = await launchBrowser();
      return `Chromium ${browser.version()}`;
    }),
    examine("keys", false, async () => {
      const set = KEYS.filter((name) => process.env[name]?.trim());
      if (set.length > 0) return `set, and not tried: ${set.join(", ")}`;
      throw new Error(`None of ${KEYS.join(", ")} is set. Teaching and replay need none.`);
    }),
    examine("adb", needs(/^android$/), async () => {
      const phone = android();
      const { app } = await phone.observe().finally(() => phone.close());
      return `a device answers, and shows ${app}`;
    }),
    examine("desktop", needs(/^(macos|windows|linux)$/), async () => {
      const screen = desktop();
      await screen.observe();
      await screen.screenshot();
      return "accessibility and screen capture are permitted";
    }),
  ]);
  context.terminal.result(findings, table(findings.map(({ name, status, detail }) => [status, name, detail])));
  return findings.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.ok;
}

async function examine(name: string, isNeeded: boolean, probe: () => Promise<string>): Promise<Finding> {
  try {
    return { name, status: "ok", detail: await probe() };
  } catch (error) {
    const detail = PreactError.is(error) ? `${error.code}: ${error.message}` : messageOf(error);
    return { name, status: isNeeded ? "failed" : "absent", detail };
  }
}
