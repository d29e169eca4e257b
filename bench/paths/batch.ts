// A batch, in which every row has a key that is journalled on the disk, beside a loop that keeps no record.
import { randomUUID } from "node:crypto";
import { browserPool, launchBrowser } from "preact-sdk/playwright";
import { compare, scratchFolder, type Way } from "./compare.js";
import { GOAL, script, serveSite, taughtAgent } from "./site.js";

export async function batch(count: number): Promise<void> {
  using folder = scratchFolder();
  await using site = await serveSite();
  await using agent = await taughtAgent(site, folder.path);
  await using pool = await browserPool({ size: 2 });
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  const { start } = site;
  const rows = Array.from({ length: count }, (_, at) => ({
    customer: `Customer ${1 + (at % 100)}`,
    note: `Order ${at}`,
    tag: "new",
  }));
  const eachRow =
    (work: () => Promise<unknown>): Way =>
    async () =>
      (await site.time(work, rows)) / count;

  await compare("A row", count > 50 ? 1 : 3, {
    runMany: eachRow(() => agent.runMany(GOAL, rows, { start, key: randomUUID() })),
    "runMany, two at a time": eachRow(() => agent.runMany(GOAL, rows, { start, key: randomUUID(), pool })),
    "a loop around the script": eachRow(async () => {
      for (const row of rows) await script(page, start, row);
    }),
  });
}
