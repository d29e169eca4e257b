// Reading the tree. A failed dump exits with 0, so only what it printed can be believed.
import { setTimeout as sleep } from "node:timers/promises";
import { PreactError } from "../../core/errors.js";
import type { Adb } from "./adb.js";
import { DISPLAY_FACTS } from "./look.js";
import { flatten, type Hierarchy, parseHierarchy, SYSTEM_UI } from "./views.js";

/** Gives the XML, and after it the display's facts; or else what went wrong. */
export type TreeSource = (timeoutMs: number) => Promise<string>;

const MAX_TRIES = 4;
const PAUSE_MS = 100;
/** A dump waits ten seconds for the screen to be idle. Past that it is wedged. */
const TRY_MS = 13_000;
/** Under the core's default limit for a call, so that the cause is told and not just the time. */
const ALL_TRIES_MS = 18_000;

const CAUSES: [sign: RegExp, explanation: string][] = [
  [/could not get idle state/, "the screen never came to rest. Turn animations off, or use treeServer"],
  [/Killed|already registered/, "another tool holds its accessibility connection. Stop Appium or the like"],
  [/null root node|<hierarchy/, "the tree was empty. Turn the screen on, or restart the app"],
  [/^/, "it gave no answer that could be read. Restart the app or the device"],
];

/** With no file in between, an earlier screen cannot be mistaken for this one. */
export function dumps(adb: Adb): TreeSource {
  const command = `uiautomator dump /dev/tty; ${DISPLAY_FACTS}`;
  return async (timeoutMs) => (await adb.run(["exec-out", command], { timeoutMs })).text;
}

export async function readTree(adb: Adb, source: TreeSource): Promise<{ hierarchy: Hierarchy; facts: string }> {
  const deadline = performance.now() + ALL_TRIES_MS;
  let failures = "";
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const leftMs = Math.floor(deadline - performance.now());
    if (leftMs <= 0) break;
    const output = await source(Math.min(TRY_MS, leftMs));
    const hierarchy = parseHierarchy(output);
    if (hierarchy?.root.app === SYSTEM_UI) await checkUnlocked(adb, hierarchy);
    if (hierarchy) return { hierarchy, facts: output.slice(output.lastIndexOf("</hierarchy>")) };
    failures += output;
    await sleep(PAUSE_MS * 2 ** tries);
  }
  await checkUnlocked(adb);
  const [, cause] = CAUSES.find(([sign]) => sign.test(failures)) ?? [];
  throw new PreactError("tree_unavailable", `The device's screen could not be read with uiautomator: ${cause}.`);
}

/** Throws if the lock screen is up. */
async function checkUnlocked(adb: Adb, seen?: Hierarchy): Promise<void> {
  const isLocked =
    (seen && flatten(seen.root).some(({ id }) => id.startsWith("keyguard_"))) ||
    /(KeyguardShowing|(Showing|Dreaming)Lockscreen)=true/.test((await adb.ask("dumpsys window")).text);
  if (!isLocked) return;
  const advice = 'Unlock it, and turn on "Stay awake" in its developer options.';
  throw new PreactError("device_locked", `The device's screen is locked. ${advice}`);
}
