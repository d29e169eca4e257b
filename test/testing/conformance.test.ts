import { once } from "node:events";
import { createServer } from "node:http";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser, playwright } from "../../src/platforms/playwright/index.js";
import { conformanceApp, conformancePage, executorConformance, fakeExecutor } from "../../src/testing/index.js";

const start = "https://app.test/";

describe.each([false, true])("fakeExecutor, polled: %s", (polled) => {
  const setUp = () => ({ executor: fakeExecutor({ ...conformanceApp, polled }), start });
  for (const { name, run } of executorConformance(setUp)) test(name, run);
});

describe("playwright", () => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(conformancePage));
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    browser = await launchBrowser();
    page = await browser.newPage();
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  describe.each([false, true])("portable: %s", (portable) => {
    const setUp = () => ({
      executor: playwright({ page, portable }),
      start: `http://127.0.0.1:${server.address().port}/`,
    });
    for (const { name, run } of executorConformance(setUp)) test(name, run);
  });
});

test("the suite fails an executor that swallows what it cannot do, unless those cases are skipped", async () => {
  const setUp = () => {
    const fake = fakeExecutor(conformanceApp);
    return { executor: { ...fake, act: (action) => fake.act(action).catch(() => {}) }, start };
  };
  const failures = async (options) => {
    const cases = executorConformance(setUp, options);
    const results = await Promise.allSettled(cases.map(({ run }) => run()));
    return cases.filter((_, index) => results[index].status === "rejected").map(({ name }) => name);
  };
  const failed = await failures();
  expect(failed).toEqual(["throws for a ref that it never gave", "throws Unsupported for an action that it lacks"]);
  expect(await failures({ skip: Object.fromEntries(failed.map((name) => [name, "it never throws"])) })).toEqual([]);
  expect(() => executorConformance(setUp, { skip: { flies: "no wings" } })).toThrow(/cannot be skipped/);
});
