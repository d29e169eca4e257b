// A scripted stand-in for a model. Like one that works from screenshots, it tells the SDK only coordinates.
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import type { Doer, Session } from "preact-sdk";

/** A Playwright selector, of which the first visible match counts. */
export type Sought = string | Locator;

export type Gesture =
  | [type: "click" | "doubleClick" | "tripleClick" | "hover", at: Sought]
  | [type: "fill" | "select" | "read", at: Sought, text: string]
  | [type: "drag", at: Sought, to: Sought]
  | [type: "type" | "key", text: string];

/** As long as Playwright itself waits for an element. */
const LOAD_MS = 30_000;
const REACT_MS = 8000;

/** Makes the gestures in order. Called in to heal, it skips one for each step that replay has done. */
export function standIn(page: Page, gestures: () => Gesture[] | Promise<Gesture[]>): Doer {
  return {
    async run(session: Session): Promise<void> {
      const left = (await gestures()).slice(session.done.length);
      for (const [index, gesture] of left.entries()) {
        await make(page, session, gesture);
        if (gesture[0] === "doubleClick" && !(await canFollow(page, left[index + 1])))
          await make(page, session, gesture);
      }
    },
  };
}

export function locatorOf(page: Page, sought: Sought): Locator {
  return (typeof sought === "string" ? page.locator(sought) : sought).locator("visible=true").first();
}

/** A busy app may take a double click for two single ones. A model would see that nothing had opened, and try again. */
async function canFollow(page: Page, next: Gesture | undefined): Promise<boolean> {
  if (!next || next[0] === "type" || next[0] === "key") return true;
  return locatorOf(page, next[1])
    .waitFor({ timeout: REACT_MS })
    .then(
      () => true,
      () => false,
    );
}

async function make(page: Page, session: Session, gesture: Gesture): Promise<unknown> {
  async function pointOn(sought: Sought): Promise<{ x: number; y: number }> {
    const locator = locatorOf(page, sought);
    await locator.scrollIntoViewIfNeeded({ timeout: LOAD_MS });
    const deadline = performance.now() + REACT_MS;
    while (!(await locator.evaluate(isUncovered)) && performance.now() < deadline) await sleep(50);
    await session.observe();
    const box = await locator.boundingBox();
    if (!box) throw new Error(`${sought} went away.`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }
  switch (gesture[0]) {
    case "click":
    case "hover":
      return session.act({ type: gesture[0], at: await pointOn(gesture[1]) });
    case "doubleClick":
    case "tripleClick":
      return session.act({ type: "click", at: await pointOn(gesture[1]), count: gesture[0] === "doubleClick" ? 2 : 3 });
    case "fill":
      return session.act({ type: "fill", at: await pointOn(gesture[1]), text: gesture[2] });
    case "select":
      return session.act({ type: "select", at: await pointOn(gesture[1]), option: gesture[2] });
    case "read":
      return session.act({ type: "read", at: await pointOn(gesture[1]), as: gesture[2] });
    case "drag":
      return session.act({ type: "drag", at: await pointOn(gesture[1]), to: await pointOn(gesture[2]) });
    case "type":
      return session.act({ type: "type", text: gesture[1] });
    case "key":
      return session.act({ type: "key", keys: gesture[1] });
  }
}

/** Whether the element has come to rest, with nothing lying over its middle. */
async function isUncovered(element: Element): Promise<boolean> {
  const { x, y, width, height } = element.getBoundingClientRect();
  await new Promise((resolve) => setTimeout(resolve, 40));
  const now = element.getBoundingClientRect();
  const hit = document.elementFromPoint(x + width / 2, y + height / 2);
  const isHit = element.contains(hit) || getComputedStyle(element).pointerEvents === "none";
  return now.x === x && now.y === y && isHit;
}
