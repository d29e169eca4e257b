// The app's own time: the steps run inside the page with made-up events, and with no checks and no round trips. A task
// that begins with a link starts where that leads. No tool that drives the app's pages can be much quicker.
import type { Locator } from "playwright-core";
import type { Contender, Step } from "../job.js";

/** A step, with its element as the nth of those that look like it. */
interface Call {
  does: Step["does"];
  text?: string;
  tag?: string;
  looks?: string;
  nth?: number;
  /** Which of the job's documents it is in. */
  document: number;
}

const DONE = "floor: done";
/** The TypeScript loader wraps inner functions in `__name`. */
const PRELUDE = `var __name = (f) => f; var looksOf = ${looksOf};`;

export const floor: Contender = async ({ page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Page.enable");
  let documents = 0;
  session.on("Page.frameNavigated", ({ frame }) => frame.parentId || documents++);

  return async ({ job }) => {
    const calls: Call[] = [];
    let start = job.start;
    await job.reset();
    await page.goto(start);
    documents = 0;
    for (const [index, step] of (await job.steps()).entries()) {
      const place = "at" in step ? await placeOf(step.at) : {};
      if (index === 1 && documents === 1 && calls[0]?.tag === "a")
        [start, calls.length, documents] = [page.url(), 0, 0];
      calls.push({ does: step.does, text: "text" in step ? step.text : undefined, ...place, document: documents });
      await play(step);
    }
    const source = `${PRELUDE} if (self === top) (${perform})(${JSON.stringify(calls)}, "${DONE}")`;
    await page.evaluate("sessionStorage.removeItem('floor')");

    return async () => {
      const { identifier } = await session.send("Page.addScriptToEvaluateOnNewDocument", { source });
      const done = page.waitForEvent("console", { predicate: (message) => message.text() === DONE, timeout: 10_000 });
      try {
        await Promise.all([done, session.send("Page.navigate", { url: start })]);
      } finally {
        void session.send("Page.removeScriptToEvaluateOnNewDocument", { identifier });
      }
    };
  };

  async function play(step: Step): Promise<unknown> {
    if (step.does === "key") return page.keyboard.press(step.text);
    if (step.does === "fill") return step.at.fill(step.text);
    if (step.does === "select") return step.at.selectOption({ label: step.text });
    if (step.does === "doubleClick") return step.at.dblclick();
    return step.does === "wait" ? undefined : step.at[step.does]();
  }
};

async function placeOf(locator: Locator): Promise<Pick<Call, "tag" | "looks" | "nth">> {
  await locator.waitFor();
  await locator.page().evaluate(PRELUDE);
  return locator.evaluate((element) => {
    const [tag, looks] = [element.localName, looksOf(element)];
    const all = [...document.querySelectorAll(tag)];
    return {
      tag,
      looks,
      nth: all.filter((each) => looksOf(each) === looks && each.checkVisibility()).indexOf(element),
    };
  });
}

// The rest runs in the page.

function looksOf(element: Element): string {
  const text = element.matches("textarea, select") ? "" : element.textContent.slice(0, 80);
  return [element.classList[0], element.getAttribute("name"), element.ariaLabel, text].join();
}

async function perform(calls: Call[], done: string): Promise<void> {
  const own = Number(sessionStorage.floor ?? 0);
  sessionStorage.floor = own + 1;
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  for (const { does, text = "", tag, looks, nth = 0 } of calls.filter(({ document }) => document === own)) {
    await scheduler.postTask(() => {});
    const find = (): Element | null | undefined => {
      const all = tag ? document.querySelectorAll(tag).values() : undefined;
      const alike = all?.filter((each) => looksOf(each) === looks && each.checkVisibility());
      return alike ? alike.drop(nth).next().value : document.activeElement;
    };
    let found = find();
    for (; !found; found = find()) {
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(document, { subtree: true, childList: true, attributes: true });
      });
    }
    const element = found as HTMLInputElement & HTMLSelectElement;
    const send = (...types: string[]): void => {
      const init = { bubbles: true, cancelable: true, view: window, key: text, keyCode: 13 };
      for (const type of types) element.dispatchEvent(new (does === "key" ? KeyboardEvent : MouseEvent)(type, init));
    };
    if (does !== "wait") element.focus({ preventScroll: true });
    if (does === "click" || does === "doubleClick") send("mousedown", "mouseup", "click");
    if (does === "doubleClick") send("mousedown", "mouseup", "click", "dblclick");
    if (does === "key") send("keydown", "keypress", "keyup", "change");
    if (does === "select") element.selectedIndex = [...element.options].findIndex(({ label }) => label === text);
    if (does === "select") send("input", "change");
    if (does === "fill") element.select();
    if (does === "fill") document.execCommand("insertText", false, text);
  }
  if (own !== calls.at(-1)?.document) return;
  sessionStorage.removeItem("floor");
  console.log(done);
}
