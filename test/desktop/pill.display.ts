import { createAgent, memoryStore } from "preact-sdk";
import { desktop } from "preact-sdk/macos";
import { statusPill } from "preact-sdk/pill";
import sharp from "sharp";
import { afterEach, expect, test } from "vitest";
import { apps, quitApps } from "./harness.js";

afterEach(quitApps);

/** Whether the top of the screen has the pill's own colour. */
async function hasPill(png) {
  const { data } = await sharp(png)
    .extract({ left: 540, top: 8, width: 200, height: 4 })
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return data.includes(Buffer.from("14161e".repeat(20), "hex"));
}

test("the pill's window takes no focus, and is in nothing that the agent observes", async () => {
  const [executor, onlooker] = [desktop({ apps }), desktop()];
  await using agent = createAgent({ executor, store: memoryStore() });
  await using _pill = statusPill(agent, executor);
  const appears = () => expect.poll(() => onlooker.screenshot().then(hasPill), { timeout: 30_000 }).toBe(true);

  const doer = {
    async run(session) {
      await appears();
      await session.act({ type: "type", text: "Hello" });
      await appears();
      const { app, elements } = await session.observe();
      expect(app).toBe("editor");
      expect(elements.find(({ focused }) => focused).value).toBe("Hello");
      expect(JSON.stringify(elements)).not.toContain("1. ");
      expect(await hasPill(await session.screenshot())).toBe(false);
      await appears();
      if (process.env.PILL_PICTURE) await sharp(await onlooker.screenshot()).toFile(process.env.PILL_PICTURE);
    },
  };
  const { error } = await agent.run("Greet [exit] $x é", { start: "editor", doer });
  expect(error?.message).toBeUndefined();
});
