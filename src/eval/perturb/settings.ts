// The state profiles, which change a setting of the device or the browser for the whole task.
import { Unsupported } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { setOnAndroid } from "./android-settings.js";
import type { Disturbance } from "./disturb.js";
import { isAndroid, isWeb } from "./platforms.js";
import { setOnWeb } from "./web-settings.js";

export type Setting =
  | { is: "font"; scale: number }
  | { is: "dark" }
  /** Each as a share of what it is now. */
  | { is: "display"; density: number; size: number }
  | { is: "landscape" }
  | { is: "clock"; hours: 12 | 24; dates: string; locale: string };

export function changeSetting(executor: Executor, setting: Setting, name: string): Disturbance {
  if (isWeb(executor)) return { begin: async (undo) => setOnWeb(await executor.page(), setting, undo) };
  if (isAndroid(executor)) return { begin: (undo) => setOnAndroid(executor, setting, undo) };
  throw new Unsupported(
    `${name} changes a real setting, which only playwright() and android() can do, and this executor's platform is "${executor.platform}". Leave the profile out.`,
  );
}
