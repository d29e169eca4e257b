// Turning actions into trusted input.
import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Action, ClickOptions, Where } from "../../core/action.js";
import { Missed, PreactError, Unsupported } from "../../core/errors.js";
import type { Point } from "../../core/screen.js";
import { type Channel, ignoreGone } from "./channel.js";
import type { Landing, Ready } from "./protocol.js";

/** How long after the browser has taken the input its guard may take to report. */
const REPORT_MS = 50;
const DRAG_STEPS = 8;
/** Far enough for a press to count as a drag. */
const DRAG_START_PX = 6;
const CHOOSER_MS = 5000;

/** The button went down on the right element, which had become another by the time that it came up. */
export class Interrupted extends Missed {}

/** `readied` is what the last wait left ready, which saves asking the page again. */
export async function sendInput(
  page: Page,
  channel: Channel,
  action: Action,
  readied: Ready | undefined,
  signal?: AbortSignal,
): Promise<void> {
  const ready = async (at: Where): Promise<Ready> => {
    const ref = "ref" in at ? at.ref : await refAt(channel, at);
    const isReadied = readied?.ref === ref && readied.type === action.type;
    const result = isReadied ? readied : await channel.call("ready", { ref, type: action.type });
    if (typeof result === "string") throw new Missed(`The element cannot be reached: ${result}.`);
    signal?.throwIfAborted();
    return result;
  };
  const pointAt = async (at: Where): Promise<Point> => ("ref" in at ? (await ready(at)).point : at);
  const toFocus = (send: () => Promise<void>): Promise<void> =>
    readied?.type === action.type ? guarded(channel, send) : send();

  switch (action.type) {
    case "click": {
      const point = await pointAt(action.at);
      return "ref" in action.at ? guardedClick(channel, action.at.ref, point, action) : channel.click(point, action);
    }
    case "check": {
      const { ref, point, checked } = await ready(action.at);
      return checked === action.checked ? channel.call("rest") : guardedClick(channel, ref, point, {});
    }
    case "fill":
      if ((await ready(action.at)).isAssigned) return assign(channel, action.text);
      return guarded(channel, () => (action.text ? channel.insertText(action.text) : page.keyboard.press("Delete")));
    case "select":
      if ((await ready(action.at)).isAssigned) return assign(channel, action.option);
      await channel.call("rest");
      throw new Unsupported("That is not a native drop-down. Click it, then click the option.");
    case "type":
      return toFocus(() => channel.insertText(action.text));
    case "key":
      return toFocus(() => press(page, action.keys));
    case "hover": {
      const { x, y } = await pointAt(action.at);
      return page.mouse.move(x, y);
    }
    case "scroll": {
      const { width, height } = page.viewportSize() ?? (await channel.call("observe")).size;
      const { x, y } = await pointAt(action.at ?? { x: width / 2, y: height / 2 });
      await page.mouse.move(x, y);
      await page.mouse.wheel(action.dx, action.dy);
      return channel.call("scrolled");
    }
    case "drag": {
      const { at, to, spot } = action;
      const end = async (): Promise<Point> => {
        const point = await pointAt(to);
        const box =
          spot && "ref" in to && (await channel.call("observe")).elements.find(({ ref }) => ref === to.ref)?.box;
        return box ? { x: box.x + box.width * spot.x, y: box.y + box.height * spot.y } : point;
      };
      return drag(page, channel, await pointAt(at), end);
    }
    case "upload":
      return upload(page, action.files, () =>
        sendInput(page, channel, { type: "click", at: action.at }, undefined, signal),
      );
    case "open":
      if (!URL.canParse(action.target) || /^javascript:/i.test(action.target)) {
        throw new Unsupported(`"${action.target}" is not an address. Give a whole URL, such as https://example.com/.`);
      }
      return channel.open(action.target);
    case "back":
      await page.goBack({ waitUntil: "commit" });
      return;
    case "download":
    case "read":
    case "wait":
    case "tool":
    case "switch":
      throw new Unsupported(`A ${action.type} is answered by the agent, not by the executor.`);
    default:
      throw new Unsupported(`There is no action ${(action satisfies never as Action).type}.`);
  }
}

/** Sends input to the readied element, while its guard watches where that lands. */
async function guarded(channel: Channel, send: () => Promise<void>): Promise<void> {
  // A page that has moved on took the input.
  const report = channel.call("landed").catch((): Landing => "landed");
  await send();
  const waiting = new AbortController();
  const late = sleep(REPORT_MS, undefined, { signal: waiting.signal }).catch(() => undefined);
  if ((await Promise.race([report, late]).finally(() => waiting.abort())) === "landed") return;
  await channel.call("rest").catch(ignoreGone);
  const landing = await report;
  const problem = "The page moved as the input arrived, so the input was cancelled.";
  if (landing !== "landed") throw landing === "missed" ? new Missed(problem) : new Interrupted(problem);
}

/** After a miss the element is given time to come to rest, or every try would miss it in the same way. */
async function guardedClick(channel: Channel, ref: string, point: Point, options: ClickOptions): Promise<void> {
  try {
    await guarded(channel, () => channel.click(point, options));
  } catch (error) {
    if (error instanceof Missed) await channel.call("still", ref).catch(ignoreGone);
    throw error;
  }
}

/** The end is found once the drag has begun, since reaching it may scroll the start out of view. */
async function drag(page: Page, channel: Channel, from: Point, end: () => Promise<Point>): Promise<void> {
  const { mouse } = page;
  await mouse.move(from.x, from.y);
  await guarded(channel, () => mouse.down()).catch(async (error) => {
    await mouse.up();
    throw error;
  });
  try {
    await mouse.move(from.x + DRAG_START_PX, from.y + DRAG_START_PX);
    const to = await end();
    await mouse.move(to.x, to.y, { steps: DRAG_STEPS });
    // A drop zone accepts only what it has seen hovering over it.
    await mouse.move(to.x, to.y);
  } catch (error) {
    await page.keyboard.press("Escape");
    await mouse.move(from.x, from.y);
    throw error;
  } finally {
    await mouse.up();
  }
}

async function upload(page: Page, files: string[], click: () => Promise<void>): Promise<void> {
  for (const path of files) {
    const found = await stat(path).catch(() => undefined);
    if (!found?.isFile()) throw new Unsupported(`There is no file at "${path}". Check the path.`);
  }
  const asking = page.waitForEvent("filechooser", { timeout: CHOOSER_MS }).catch(() => undefined);
  await click();
  const chooser = await asking;
  if (!chooser) throw new PreactError("no_effect", "It was clicked, and did not ask for a file.");
  if (files.length > 1 && !chooser.isMultiple()) throw new Unsupported("That field takes only one file.");
  await chooser.setFiles(files);
}

async function assign(channel: Channel, value: string): Promise<void> {
  const problem = await channel.call("assign", value).catch(ignoreGone);
  if (problem === "missed") throw new Missed("The element changed before it could be set.");
  if (problem === "unfit") throw new Unsupported(`The drop-down has no single option "${value}" that can be chosen.`);
}

async function press(page: Page, keys: string): Promise<void> {
  try {
    await page.keyboard.press(keys.replace(/^Control\+(?=[acvxz]$)/i, "ControlOrMeta+"));
  } catch (error) {
    if (!/Unknown key/.test(String(error))) throw error;
    for (const modifier of ["Alt", "Control", "Meta", "Shift"].filter((each) => keys.includes(each)))
      await page.keyboard.up(modifier);
    throw new Unsupported(`There is no key "${keys}". Use names such as "Enter", "ArrowDown" or "Control+a".`);
  }
}

async function refAt(channel: Channel, point: Point): Promise<string> {
  await channel.call("observe");
  return (await channel.call("elementAt", point)) ?? "";
}
