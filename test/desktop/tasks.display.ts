// Real GTK apps, with a scripted stand-in for the model.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createAgent, fileProbe, memoryStore } from "preact-sdk";
import { scriptedDoer } from "preact-sdk/testing";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { displaced, expectRun, newFolder, quitApps, REPLAYED, saveAs, timeouts, useExecutors } from "./harness.js";

describe.each(Object.entries(useExecutors()))("%s", (_, make) => {
  async function learnThenReplay(goal, options, script, first, second) {
    const store = memoryStore();
    const teacher = createAgent({ executor: make(), store, timeouts, doer: scriptedDoer(script) });
    await expectRun(teacher.run(goal, { ...options, params: first }), { mode: "doer", verified: true });
    await quitApps();
    const agent = createAgent({ executor: displaced(make()), store, timeouts });
    await expectRun(agent.run(goal, { ...options, params: second }), REPLAYED);
  }

  test("a picture has the size of the screen, and shows the window where its box is", async () => {
    const executor = make();
    await executor.act({ type: "open", target: "conformance" });
    const { size, elements } = await executor.observe();
    const picture = sharp(await executor.screenshot());
    expect(await picture.metadata()).toMatchObject(size);
    const greys = await picture.greyscale().raw().toBuffer();
    const { x, y, width, height } = elements.find(({ role }) => role === "textbox").box;
    expect([greys[0], greys[(y + (height >> 1)) * size.width + x + width - 8]]).toEqual([0, 255]);
  });

  test("Mousepad: writes a note and saves it through the menu and the save dialog", async () => {
    const folder = newFolder();
    const note = `Zoë 王 said "a < b" & 'c' \\n $(id)\nsecond line`;
    await learnThenReplay(
      "Write {note} and save it as {file}",
      { start: "editor", verify: fileProbe({ path: join(folder, "{file}"), equals: "{note}" }) },
      async (hands) => {
        await hands.fill({ role: "textbox" }, "Buy milk");
        await saveAs(hands, join(folder, "shopping.txt"));
      },
      { note: "Buy milk", file: "shopping.txt" },
      { note, file: "quote.txt" },
    );
    expect(readFileSync(join(folder, "quote.txt"), "utf8")).toBe(note);
    expect(readFileSync(join(folder, "shopping.txt"), "utf8")).toBe("Buy milk");
  });

  test("galculator: adds a constant in its preferences, which it saves as it quits", async () => {
    const settings = join(process.env.XDG_CONFIG_HOME, "galculator", "galculator.conf");
    rmSync(settings, { force: true });
    await learnThenReplay(
      "Add the constant {name} with the value {value} for {what}",
      { start: "galculator", verify: fileProbe({ path: settings, contains: "{what}:{name}={value}\n" }) },
      async (hands, session) => {
        await hands.click("Edit");
        await hands.click("Preferences...");
        await hands.click("Constants");
        await hands.fill({ role: "textbox", name: "Name:" }, "tau");
        await hands.fill({ role: "textbox", name: "Value:" }, "6.283");
        await hands.fill({ role: "textbox", name: "Description:" }, "turns");
        await hands.click("Add");
        await hands.click("Close");
        await session.act({ type: "key", keys: "Control+q" });
      },
      { name: "tau", value: "6.283", what: "turns" },
      { name: "phi", value: "1.618", what: "golden ratio" },
    );
  });
});
