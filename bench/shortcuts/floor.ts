// The app's own time: a task's script run inside the page, with made-up events, no checks and no round trips.
import type { ArenaTask } from "preact-sdk/eval";
import type { Contender } from "./timing.js";

type ScriptPage = Parameters<ArenaTask["script"]>[0];
type Locator = ReturnType<ScriptPage["getByText"]>;

/** One call of a script. `cells` name the row that its element is in. */
interface Call {
  does: "click" | "set" | "wait";
  role: string;
  name?: string;
  cells?: string[];
  value?: string | boolean;
}

/** With `goesStraight`, a task that begins with a link loads only the page that the link leads to. */
export function floor({ goesStraight }: { goesStraight: boolean }): Contender {
  return async ({ browser, tasks }) => {
    const page = await browser.newPage();
    const session = await page.context().newCDPSession(page);
    const plans = new Map<ArenaTask, { pages: string[]; calls: Call[] }>();
    for (const task of tasks) {
      const calls = await callsOf(task);
      const link = calls[0]?.role === "link" ? calls.shift() : undefined;
      await page.goto(task.start);
      const href = link && (await page.getByRole("link", { name: link.name, exact: true }).getAttribute("href"));
      const pages = href ? [task.start, new URL(href, task.start).href] : [task.start];
      plans.set(task, { pages: goesStraight ? pages.slice(-1) : pages, calls });
    }
    return async (task) => {
      const { pages = [], calls } = plans.get(task) ?? {};
      for (const url of pages) {
        await session.send("Page.navigate", { url });
        // The TypeScript loader wraps inner functions in `__name`.
        const expression = `var __name = (f) => f; (${perform})(${JSON.stringify(url === pages.at(-1) ? calls : [])})`;
        const { exceptionDetails } = await session.send("Runtime.evaluate", { expression, awaitPromise: true });
        if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
      }
    };
  };
}

async function callsOf(task: ArenaTask): Promise<Call[]> {
  const calls: Call[] = [];
  const locator = (place: Omit<Call, "does">): Locator & typeof place => {
    const note =
      (does: Call["does"]) =>
      async (value?: string | boolean): Promise<void> =>
        void calls.push({ ...place, does, value });
    return {
      ...place,
      getByRole: (role, options) => locator({ role, name: options?.name, cells: place.cells }),
      filter: (by) => locator({ ...place, cells: [...(place.cells ?? []), Reflect.get(by, "has").name] }),
      ...{ click: note("click"), waitFor: note("wait") },
      ...{ fill: note("set"), selectOption: note("set"), setChecked: note("set") },
    };
  };
  const { getByRole } = locator({ role: "" });
  await task.script({ goto: async () => {}, getByRole, getByText: (name) => locator({ role: "status", name }) });
  return calls;
}

/** Runs in the page. */
async function perform(calls: Call[]): Promise<void> {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  for (const { does, name, cells, value } of calls) {
    const says = (element: Element | undefined, text?: string): boolean => element?.textContent?.trim() === text;
    const find = (): HTMLInputElement | undefined => {
      const row = [...document.querySelectorAll("tr")].find((each) =>
        cells?.every((text) => [...each.cells].some((cell) => says(cell, text))),
      );
      const all = (cells ? row : document)?.querySelectorAll<HTMLInputElement>("button, input, select, [role=status]");
      return [...(all ?? [])].find((each) => !name || says(each, name) || says(each.labels?.[0], name));
    };
    while (!find()) {
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(document, { subtree: true, childList: true });
      });
    }
    if (does === "click") find()?.click();
    if (does === "set") Object.assign(find() ?? {}, typeof value === "string" ? { value } : { checked: value });
  }
}
