// What is wrong with a screen, by rule. Pure.

import { coverOf } from "../locate/ground.js";
import { textOf } from "../locate/labels.js";
import { CONTROLS, isProgress, TEXT_FIELDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { Screen, ScreenElement } from "../screen.js";

export type Trouble = { is: "loading" | "unresponsive" | "interruption"; overlay: ScreenElement } | { is: "off_task" };

const UNRESPONSIVE = /\b(isn['’]t|is not|not|stopped) responding\b|\bunresponsive\b|\b(keeps stopping|has stopped)\b/i;
const HOME_SCREEN = /launcher|(^|\.)home$/i;
/** The parts of Android that put dialogs in front of an app. */
const SYSTEM = /^(android|com\.android\.systemui|com(\.google)?\.android\.(permissioncontroller|packageinstaller))$/;

/** What interruptions are about: the words that give one away, and those by which a task may ask for it. */
const TOPICS: readonly [signs: RegExp, subject: RegExp][] = [
  [/\bcookies?\b|\bconsent\b|\byour privacy\b|\bprivacy (choices|preferences)/i, /cookie|consent|privacy/i],
  [/newsletter|\bsubscribe\b/i, /newsletter|subscri/i],
  [/\b(allow|enable|turn on|send you|show)\b.{0,40}\bnotifications\b/i, /notif/i],
  [
    /\bnew version\b|\b(system|software|app) update\b|\bupdate (is )?(available|ready)\b/i,
    /update (the )?app|version/i,
  ],
  [
    /\b(rate (us|this app|the app|your experience)|enjoying\b.{0,30}\?|leave a review|quick survey)/i,
    /\brat(e|ing)|review|survey/i,
  ],
  [
    /\d ?% off\b|\bfree trial\b|\bgo premium\b|\b(special|limited(.time)?) offer\b|\bsponsored\b/i,
    /trial|premium|offer|discount|%/i,
  ],
  [/\bsecurity (check|alert|notice)\b/i, /security|password/i],
];

/** `element` is what the run wants to reach, if that is on the screen. `apps` are those that the task is about. */
export function troubleOn(tree: Tree, element: ScreenElement | undefined, apps: string[]): Trouble | undefined {
  if (isOffTask(tree.screen, apps)) return { is: "off_task" };
  const overlay = coverOf(tree, element);
  if (!overlay) return undefined;
  const parts = tree.subtree(overlay);
  if (UNRESPONSIVE.test(wordsOn(tree, overlay)) && !hasTextField(tree, overlay)) return { is: "unresponsive", overlay };
  const isVeil = parts.some(isProgress) && !parts.some(({ role }) => CONTROLS.has(role));
  return { is: isVeil ? "loading" : "interruption", overlay };
}

/** A home screen, or a page that is blank or failed to load. */
function isOffTask({ app, location, elements }: Screen, apps: string[]): boolean {
  if (app !== undefined) return HOME_SCREEN.test(app) && !apps.includes(app);
  return location.startsWith("chrome-error:") || (location === "about:blank" && elements.length === 0);
}

export function isSystemDialog({ app = "" }: Screen): boolean {
  return SYSTEM.test(app);
}

/** Whether an overlay is plainly about something that apps bring up unasked, and that `task` does not speak of. */
export function isForeign(tree: Tree, overlay: ScreenElement, task = ""): boolean {
  const words = wordsOn(tree, overlay);
  return TOPICS.some(([signs, subject]) => signs.test(words) && !subject.test(task));
}

export function hasTextField(tree: Tree, overlay: ScreenElement): boolean {
  return tree.subtree(overlay).some(({ role }) => TEXT_FIELDS.has(role));
}

/** Whether nothing else is listed, as on a phone. */
export function hidesAll(tree: Tree, overlay: ScreenElement): boolean {
  return tree.subtree(overlay).length === tree.screen.elements.length;
}

export function wordsOn(tree: Tree, overlay: ScreenElement): string {
  const text = textOf(tree, overlay);
  return text.includes(overlay.name) ? text : `${overlay.name} ${text}`;
}
