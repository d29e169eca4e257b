// Waiting for the page to stop moving. Steps do without this wherever the guard can see a miss.

import type { Item } from "./item.js";
import { nativeClearTimeout, nativeRequestFrame, nativeSetTimeout } from "./natives.js";

const SCROLL_PAUSE_MS = 40;
const MAX_MOTION_MS = 1000;
/** A hidden page draws no frames. */
const MAX_FRAME_MS = 125;

export function scrolled(): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      removeEventListener("scroll", extend, true);
      resolve();
    };
    let timer = nativeSetTimeout(done, MAX_MOTION_MS);
    const extend = (): void => {
      nativeClearTimeout(timer);
      timer = nativeSetTimeout(done, performance.now() < deadline ? SCROLL_PAUSE_MS : 0);
    };
    const deadline = performance.now() + MAX_MOTION_MS;
    // The wheel takes effect with a frame.
    nativeRequestFrame(() => nativeRequestFrame(extend));
    addEventListener("scroll", extend, true);
  });
}

/** Resolves once the item is in the same place in two frames running. */
export async function stillness(item: Item): Promise<void> {
  let last: string | undefined;
  for (const deadline = performance.now() + MAX_MOTION_MS; performance.now() < deadline;) {
    await frames(1);
    const place = JSON.stringify(item.box);
    if (place === last) return;
    last = place;
  }
}

export async function frames(count: number): Promise<void> {
  for (let drawn = 0; drawn < count; drawn++) {
    await new Promise((resolve) => {
      nativeRequestFrame(resolve);
      nativeSetTimeout(resolve, MAX_FRAME_MS);
    });
  }
}
