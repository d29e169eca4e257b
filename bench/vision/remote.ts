// A page as a remote desktop shows it: pictures out, pointer and keys in. No elements, events or requests.
import type { Page } from "playwright-core";
import { type Executor, type Screen, Unsupported } from "preact-sdk";

export function remote(page: Page): Executor {
  const size = page.viewportSize() as Screen["size"];
  return {
    platform: "remote",
    observe: async () => ({ location: page.url(), size, elements: [] }),
    screenshot: () => page.screenshot({ caret: "initial" }),
    async act(action): Promise<unknown> {
      const at = "at" in action && action.at && "x" in action.at ? action.at : undefined;
      if (action.type === "open") return page.goto(action.target);
      if (action.type === "type") return page.keyboard.type(action.text);
      if (action.type === "key") return page.keyboard.press(action.keys);
      if (action.type === "click" && at) return page.mouse.click(at.x, at.y);
      if (action.type !== "scroll") throw new Unsupported(`A remote desktop has no ${action.type}.`);
      await page.mouse.move(at?.x ?? size.width / 2, at?.y ?? size.height / 2);
      return page.mouse.wheel(action.dx, action.dy);
    },
  };
}
