import type { Page } from "playwright-core";
import { Unsupported } from "../../core/errors.js";
import type { Setting } from "./settings.js";

type Size = { width: number; height: number };

/** A window that is wider than tall already becomes a phone on its side. */
const PHONE_ON_ITS_SIDE: Size = { width: 844, height: 390 };

export async function setOnWeb(page: Page, setting: Setting, undo: AsyncDisposableStack): Promise<void> {
  const later = (work: () => Promise<unknown>): void =>
    undo.defer(async () => void (page.isClosed() || (await work())));

  async function resize(change: (size: Size) => Size): Promise<void> {
    const old = page.viewportSize();
    if (!old) throw new Unsupported("This profile resizes the page, which has no viewport. Give its context one.");
    later(() => page.setViewportSize(old));
    await page.setViewportSize(change(old));
  }

  /** In this document and each later one. `change` undoes itself when the window gets the event `end`. */
  async function inEveryDocument<Data>(change: (data: Data & { end: string }) => void, data: Data): Promise<void> {
    const argument = { ...data, end: crypto.randomUUID() };
    const inFrames = (work: (data: never) => unknown): Promise<unknown> =>
      // A frame that has gone meanwhile needs nothing.
      Promise.allSettled(page.frames().map((frame) => frame.evaluate(work as never, argument)));
    const script = await page.addInitScript(change as never, argument);
    later(() => inFrames(({ end }: { end: string }) => dispatchEvent(new Event(end))));
    later(() => script.dispose());
    await inFrames(change);
  }

  switch (setting.is) {
    case "font":
      return inEveryDocument(scaleText, setting);
    case "clock":
      return inEveryDocument(localiseDates, setting);
    case "dark": {
      const wasDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
      later(() => page.emulateMedia({ colorScheme: wasDark ? "dark" : "light" }));
      return page.emulateMedia({ colorScheme: "dark" });
    }
    case "display": {
      // CSS pixels are the display's pixels over its density.
      const scaled = (length: number): number => Math.round((length * setting.size) / setting.density);
      return resize(({ width, height }) => ({ width: scaled(width), height: scaled(height) }));
    }
    case "landscape":
      return resize(({ width, height }) => (width < height ? { width: height, height: width } : PHONE_ON_ITS_SIDE));
  }
}

// These run in the page, from their own source text, so they may use nothing outside themselves and name no inner function.

/** A root font size would miss text that is sized in pixels. Setting how tall an "x" is reaches all of it. */
async function scaleText({ scale, end }: { scale: number; end: string }): Promise<void> {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  addEventListener(end, () => Object.assign(sheet, { disabled: true }));
  if (document.readyState === "loading")
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve));
  const ruler = (document.body ?? document.documentElement).appendChild(document.createElement("span"));
  // It is measured at the size of the page's own text, since hinting rounds that height.
  ruler.textContent = "x";
  const [plain = 1, adjusted = 1] = ["none", "1"].map((adjust) => {
    ruler.style.cssText = `position: absolute; font-size-adjust: ${adjust}`;
    return ruler.getBoundingClientRect().width;
  });
  ruler.remove();
  sheet.replaceSync(`* { font-size-adjust: ${(plain / adjusted) * scale} !important }`);
}

/** A page that names a locale of its own keeps it, as it would on a real device. */
function localiseDates({ locale, end }: { locale: string; end: string }): void {
  const methods = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"];
  for (const [owner, name] of [[Intl, "DateTimeFormat"], ...methods.map((each) => [Date.prototype, each])] as [
    object,
    string,
  ][]) {
    const original = Reflect.get(owner, name);
    const traps: ProxyHandler<typeof original> = {};
    traps.apply = (target, self, [own, options]): unknown =>
      Reflect.apply(target, self, [own?.length === 0 ? locale : (own ?? locale), options]);
    traps.construct = (target, [own, options], kind): object =>
      Reflect.construct(target, [own?.length === 0 ? locale : (own ?? locale), options], kind);
    Reflect.set(owner, name, new Proxy(original, traps));
    addEventListener(end, () => Reflect.set(owner, name, original));
  }
}
