// Recording a session on a real app: a screenshot after each action, beside the words that the page truly shows.
import { mkdir, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { createAgent, type Doer, memoryStore } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import { type App, localPage } from "../apps/app.js";
import { standIn } from "../apps/stand-in.js";

const SETTLE_MS = 500;

/** Does each of the app's tasks once, on its last version. `shown.json` gets the text of each screenshot. */
export async function record(browser: Browser, app: App, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await using scratch = await mkdtempDisposable(join(tmpdir(), "preact-sdk-frames-"));
  await using page = await localPage(browser);
  await using running = await app.run({ version: app.versions.at(-1) as string, scratch: scratch.path, page });
  await using agent = createAgent({ executor: playwright({ page }), store: memoryStore(), learn: false });
  const shown: string[] = [];
  async function shoot(): Promise<void> {
    await page.waitForTimeout(SETTLE_MS);
    await page.screenshot({ path: join(folder, `${shown.length}.png`) });
    shown.push(await textOn(page));
  }
  for (const { goal, values, gestures } of app.tasks) {
    const params = values[0] ?? {};
    const doer: Doer = {
      async run(session): Promise<void> {
        let first: Promise<void> | undefined;
        await standIn(page, () => gestures(params, page)).run({
          ...session,
          async act(action): Promise<unknown> {
            first ??= shoot();
            await first;
            return session.act(action).finally(shoot);
          },
        });
      },
    };
    await running.reset();
    const { error } = await agent.run(goal, { start: running.start, params, doer });
    if (error) console.log(`  ${app.name}, ${goal}: ${error.message}`);
  }
  await writeFile(join(folder, "shown.json"), JSON.stringify(shown));
}

async function textOn(page: Page): Promise<string> {
  return (await Promise.all(page.frames().map((frame) => frame.evaluate(visibleText)))).join(" ");
}

/** Each word with nothing over its middle, and what the fields in view hold. It runs in the page. */
function visibleText(): string {
  const pieces: [text: string, box: DOMRect, holder: Element][] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node = walker.nextNode(); node?.parentElement; node = walker.nextNode())
    for (const { 0: word, index } of (node.textContent ?? "").matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      pieces.push([word, range.getBoundingClientRect(), node.parentElement]);
    }
  for (const field of document.querySelectorAll("input, textarea") as NodeListOf<HTMLInputElement>)
    if (!/password|checkbox|radio/.test(field.type))
      pieces.push([field.value || field.placeholder, field.getBoundingClientRect(), field]);
  return pieces
    .filter(([, { x, y, width, height }, holder]) => {
      const hit = document.elementFromPoint(x + width / 2, y + height / 2);
      return width > 1 && holder.contains(hit) && holder.checkVisibility({ opacityProperty: true });
    })
    .map(([text]) => text)
    .join(" ");
}
