// A peer's program: its own call for each step, and the waits that a careful developer would put between them.
import type { Page } from "playwright-core";
import type { Job, Step } from "../job.js";

export interface Cached {
  /** Waits until the step's target is there. */
  wait(): Promise<unknown>;
  act(): Promise<unknown>;
}

/** Does the job once, caching each step when its target is on the screen. Gives what does the steps again. */
export async function rehearse(
  page: Page,
  job: Job,
  cache: (step: Step, index: number) => Promise<Cached>,
): Promise<() => Promise<void>> {
  const program: (() => Promise<unknown>)[] = [];
  await job.reset();
  await page.goto(job.start);
  let address = page.url();
  for (const [index, step] of (await job.steps()).entries()) {
    const at = "at" in step ? step.at : undefined;
    await at?.scrollIntoViewIfNeeded();
    // The page that is being left may have an element in the same place.
    const now = page.url();
    if (now !== address)
      program.push(() => page.waitForURL(({ href }) => href === now, { waitUntil: "domcontentloaded" }));
    address = now;
    const { wait, act } = await cache(step, index);
    await act();
    program.push(wait);
    // Playwright scrolls only once the element has stopped moving.
    if (job.isAnimated && at && step.does !== "wait") program.push(() => at.scrollIntoViewIfNeeded());
    program.push(act);
  }
  return async () => {
    for (const line of program) await line();
  };
}
