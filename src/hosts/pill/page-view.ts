// The pill over a web page.
import { setTimeout as sleep } from "node:timers/promises";
import type { WebExecutor } from "../../platforms/playwright/index.js";
import type { Line, View } from "./view.js";

type Page = Awaited<ReturnType<WebExecutor["page"]>>;

/** A page that shows an alert runs no script, and must not hold the run up. */
const PATIENCE_MS = 2000;

export function pageView(executor: Pick<WebExecutor, "page">): View {
  let shown: Line | undefined;
  const redraw = async (): Promise<void> => {
    // A page that is closing or being replaced has no pill to change.
    const drawn = page.then((it) => it?.evaluate(drawInPage, shown)).catch(() => {});
    await Promise.race([drawn, sleep(PATIENCE_MS, undefined, { ref: false })]);
  };
  const page: Promise<Page | undefined> = executor.page().then(
    (it) => it.on("domcontentloaded", redraw),
    () => undefined,
  );
  return {
    async draw(line: Line | undefined): Promise<void> {
      shown = line;
      await redraw();
    },
    close: (): void => void page.then((it) => it?.off("domcontentloaded", redraw)),
  };
}

/** Runs in the page. The pill sits outside the body, so it is no part of any screen, and its text is in a closed root. */
function drawInPage(line: Line | undefined): void {
  document.querySelector(":root > preact-sdk-pill")?.remove();
  if (!line) return;
  const pill = document.createElement("preact-sdk-pill");
  const [dot, text] = [document.createElement("span"), document.createElement("span")];
  pill.inert = true;
  pill.style.cssText =
    "all:initial;position:fixed;z-index:2147483647;top:12px;left:50%;translate:-50%;display:flex;gap:10px;align-items:center;max-width:80vw;padding:9px 18px;border-radius:20px;background:#14161ef0;box-shadow:0 4px 16px #0005,0 0 0 1px #fff3;color:#fff;font:14px system-ui,sans-serif;pointer-events:none";
  dot.style.cssText = `flex:none;width:9px;height:9px;border-radius:50%;background:${line.colour}`;
  text.style.cssText = "overflow:hidden;text-overflow:ellipsis;white-space:nowrap";
  text.textContent = line.text;
  pill.attachShadow({ mode: "closed" }).append(dot, text);
  document.documentElement.append(pill);
}
