// A task's gestures as a plain Playwright script: what a developer would write by hand, with selectors and no SDK.
import type { Page } from "playwright-core";
import type { Values } from "./app.js";
import { type Gesture, locatorOf } from "./stand-in.js";

export async function playScript(page: Page, start: string, gestures: Gesture[], values: Values): Promise<void> {
  await page.goto(start);
  for (const gesture of gestures) await play(page, gesture, values);
}

async function play(page: Page, gesture: Gesture, values: Values): Promise<unknown> {
  switch (gesture[0]) {
    case "click":
      return locatorOf(page, gesture[1]).click();
    case "doubleClick":
      return locatorOf(page, gesture[1]).dblclick();
    case "tripleClick":
      return locatorOf(page, gesture[1]).click({ clickCount: 3 });
    case "hover":
      return locatorOf(page, gesture[1]).hover();
    case "fill": {
      const field = locatorOf(page, gesture[1]);
      const text = values[gesture[2].slice(1, -1)] ?? gesture[2];
      const isFramed = typeof gesture[1] === "string" && gesture[1].startsWith("iframe");
      return (isFramed ? field.contentFrame().getByRole("textbox") : field).fill(text);
    }
    case "select":
      return locatorOf(page, gesture[1]).selectOption({ label: gesture[2] });
    case "read":
      return locatorOf(page, gesture[1]).innerText();
    case "drag":
      return locatorOf(page, gesture[1]).dragTo(locatorOf(page, gesture[2]));
    case "type":
      return page.keyboard.type(gesture[1]);
    case "key":
      return page.keyboard.press(gesture[1]);
  }
}
