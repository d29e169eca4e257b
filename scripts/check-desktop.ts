// Checks a real desktop, or an OSWorld guest, in a new document of its text editor. It saves nothing.
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import type { ScreenElement } from "preact-sdk";
import { desktop } from "preact-sdk/macos";
import { osworld } from "preact-sdk/osworld";
import sharp from "sharp";
import { poll } from "../src/platforms/desktop/wait.js";

const EDITORS: Record<string, string> = { macos: "TextEdit", windows: "notepad", linux: "mousepad", osworld: "gedit" };
const TEXT = `Zoë 王 "a < b" & 'c'\nsecond line`;

const { values } = parseArgs({ options: { app: { type: "string" }, guest: { type: "string" } } });
const executor = values.guest ? osworld({ url: values.guest }) : desktop();
const editor = values.app ?? EDITORS[executor.platform] ?? "";

async function step(name: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.error(`FAILED  ${name}: ${(error as Error).message}`);
    process.exit(1);
  }
}

async function fieldHolding(text: string): Promise<{ ref: string }> {
  const look = async (): Promise<ScreenElement | undefined> =>
    (await executor.observe()).elements.find(
      ({ focused, value }) => focused && value?.replace(/\r\n?/g, "\n") === text,
    );
  const field = await poll(15_000, look);
  assert.ok(field, `no field with the focus holds ${JSON.stringify(text)}`);
  return { ref: field.ref };
}

await step("takes a picture in the units of its boxes", async () => {
  const { size } = await executor.observe();
  const { width, height } = await sharp(await executor.screenshot?.()).metadata();
  assert.deepEqual({ width, height }, size);
});
await step(`opens ${editor}`, () => executor.act({ type: "open", target: editor }));
await step("makes a new document by its shortcut", async () => {
  await executor.act({ type: "key", keys: "ControlOrMeta+n" });
  await fieldHolding("");
});
await step("clicks, types and reads back", async () => {
  await executor.act({ type: "click", at: await fieldHolding("") });
  await executor.act({ type: "type", text: "Typed" });
  await fieldHolding("Typed");
});
await step("fills in any script, and empties the field again", async () => {
  await executor.act({ type: "fill", at: await fieldHolding("Typed"), text: TEXT });
  await executor.act({ type: "fill", at: await fieldHolding(TEXT), text: "" });
  await fieldHolding("");
});
