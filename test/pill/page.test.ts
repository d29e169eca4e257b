import { createAgent, memoryStore } from "preact-sdk";
import { statusPill } from "preact-sdk/pill";
import { playwright } from "preact-sdk/playwright";
import sharp from "sharp";
import { expect, test } from "vitest";
import { handsOn, newPage, serve } from "../web/harness.js";

test("the pill narrates over the page, takes no input, and is in nothing that the agent observes", async () => {
  const site = await serve(
    `<button style="position:fixed;top:0;left:0;width:100%;height:60px" onclick="save(1)">Save</button>`,
  );
  await using page = await newPage({ viewport: { width: 800, height: 300 } });
  // Only this test can read the pill's text.
  await page.addInitScript(() => {
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (options) {
      this.root = attachShadow.call(this, options);
      return this.root;
    };
  });
  const executor = playwright({ page });
  await using agent = createAgent({ executor, store: memoryStore() });
  const pill = statusPill(agent, executor);
  const shown = () => page.evaluate(() => document.querySelector("preact-sdk-pill")?.root.textContent);
  const shows = (text) => expect.poll(shown, { timeout: 20_000 }).toBe(text);

  let seen;
  const doer = {
    async run(session) {
      await shows("Press <b>Save</b>");
      await handsOn(page, session).click("button");
      await shows('1. Click the "Save" button');
      seen = { picture: await session.screenshot(), screen: await session.observe() };
      await shows('1. Click the "Save" button');
      seen.byPerson = await page.screenshot();
    },
  };
  const { error } = await agent.run("Press <b>Save</b>", { start: site.url, doer });
  expect([error, site.saved]).toEqual([undefined, ["1"]]);
  expect(await page.evaluate(() => document.activeElement.localName)).toBe("button");

  await pill.close();
  expect(await shown()).toBeUndefined();
  const pixelsOf = (png) => sharp(png).removeAlpha().raw().toBuffer();
  const [bare, ...others] = await Promise.all([await page.screenshot(), seen.picture, seen.byPerson].map(pixelsOf));
  expect(others.map((pixels) => bare.equals(pixels))).toEqual([true, false]);
  expect(seen.screen.elements).toEqual((await executor.observe()).elements);
});
