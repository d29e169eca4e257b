import { setTimeout as sleep } from "node:timers/promises";
import { PreactError } from "../../core/errors.js";
import type { Android } from "./platforms.js";
import type { Setting } from "./settings.js";

/** How long apps are given to redraw. */
const SETTLE_MS = { usual: 1000, display: 1200 };
const LEAST = { density: [120], size: [320, 480] };

/** Each undo is deferred before its change, since a change that gets no answer may still have been made. */
export async function setOnAndroid(phone: Android, setting: Setting, undo: AsyncDisposableStack): Promise<void> {
  const later = (...command: [string, ...string[]]): void =>
    undo.defer(async () => void (await phone.shell(...command)));

  async function put(name: string, value: string | number): Promise<void> {
    const old = (await phone.shell("settings", "get", "system", name)).trim();
    later("settings", ...(old === "null" ? ["delete", "system", name] : ["put", "system", name, old]));
    await phone.shell("settings", "put", "system", name, String(value));
  }

  async function scale(what: "density" | "size", share: number): Promise<void> {
    const report = await phone.shell("wm", what);
    const override = /Override \w+: ([\dx]+)/.exec(report)?.[1];
    const now = override ?? /Physical \w+: ([\dx]+)/.exec(report)?.[1] ?? unreadable(`wm ${what}`, report);
    const scaled = now.split("x").map((each, at) => Math.max(LEAST[what][at] ?? 0, Math.round(Number(each) * share)));
    later("wm", what, override ?? "reset");
    await phone.shell("wm", what, scaled.join("x"));
  }

  switch (setting.is) {
    case "font":
      await put("font_scale", setting.scale);
      break;
    case "dark": {
      const report = await phone.shell("cmd", "uimode", "night");
      later("cmd", "uimode", "night", /Night mode: (\w+)/.exec(report)?.[1] ?? unreadable("cmd uimode night", report));
      await phone.shell("cmd", "uimode", "night", "yes");
      break;
    }
    case "display":
      await scale("density", setting.density);
      await scale("size", setting.size);
      break;
    case "landscape":
      await put("accelerometer_rotation", 0);
      await put("user_rotation", 1);
      break;
    case "clock":
      await put("time_12_24", setting.hours);
      await put("date_format", setting.dates);
      break;
    default:
      setting satisfies never;
  }
  await sleep(setting.is === "display" || setting.is === "landscape" ? SETTLE_MS.display : SETTLE_MS.usual);
}

function unreadable(command: string, report: string): never {
  const problem = `\`${command}\` printed "${report.trim()}", so the setting could not be put back afterwards.`;
  throw new PreactError("executor_failed", `${problem} Leave this profile out on this device.`);
}
