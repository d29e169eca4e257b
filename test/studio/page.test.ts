// The studio in a real browser, driven by the keyboard alone.
import { secret } from "preact-sdk";
import { startStudio } from "preact-sdk/studio";
import sharp from "sharp";
import { expect, onTestFinished, test, vi } from "vitest";
import { newPage, open } from "../web/harness.js";

vi.setConfig({ testTimeout: 240_000 });

const MARKUP = "<img src=x onerror=alert(1)>";
const GOAL = "Add {name}";
const form = (button) =>
  `<label>Name <input id=name></label><button onclick="save($('#name').value)">${button}</button>`;
const add = async (hands) => {
  await hands.fill("#name", "Ada");
  await hands.click("button");
};

async function visit(site, defaults = {}) {
  const studio = await startStudio({ agent: site.agent, defaults });
  const page = await newPage({ viewport: { width: 1400, height: 800 } });
  onTestFinished(() => page.close().then(studio.close));
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /Content Security/.test(message.text()) && problems.push(message.text()));
  onTestFinished(() => expect(problems).toEqual([]));
  // A headless browser has no microphone or voice, so scripted stand-ins take their place.
  await page.addInitScript(() => {
    globalThis.spoken = [];
    speechSynthesis.speak = ({ text }) => spoken.push(text);
    globalThis.SpeechRecognition = class {
      start() {
        globalThis.hear = (transcript) => this.onresult({ results: [[{ transcript }]] });
      }
    };
  });
  await page.goto(studio.url);

  async function tabTo(locator) {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  }
  const press = async (role, name, key = "Enter") => {
    await tabTo(page.getByRole(role, { name }).last());
    await page.keyboard.press(key);
  };
  const say = async (text) => {
    await tabTo(page.getByRole("textbox", { name: "Goal" }));
    await page.keyboard.insertText(text);
    await page.keyboard.press("Enter");
  };
  return { page, press, say, sees: (text) => page.getByText(text).first().waitFor() };
}

test("versions are drawn, compared, approved and rolled back, and a page's text stays text", async () => {
  const site = await open(form(MARKUP.replace("<", "&lt;")));
  await site.learn(GOAL, { name: "Ada" }, add);
  const { skills } = site.agent;
  await skills.import((await skills.export()).replaceAll("onerror", "onload"));
  const [{ id }] = await skills.list();
  const statuses = async () => (await skills.history(id)).map(({ status }) => status);
  const { page, press, sees } = await visit(site);

  const machine = page.getByRole("region", { name: "State machine" }).getByRole("listitem");
  await machine.first().waitFor();
  expect(await machine.allTextContents()).toEqual([
    "Start",
    'Fill the "Name" textbox with name',
    "Holds name",
    `Click the "${MARKUP}" buttoncommit`,
    "“Saved” status shown",
  ]);

  await press("radio", "v1 in use", "ArrowRight");
  await press("radio", "State machine", "ArrowRight");
  await page.getByRole("deletion").getByText("onerror").waitFor();
  await page.getByRole("insertion").getByText("onload").waitFor();
  expect(await page.locator("img").count()).toBe(0);

  await press("button", "Approve v2");
  await sees("v2: approved by a person");
  expect(await statuses()).toEqual(["active", "active"]);
  await page.keyboard.press("ArrowLeft");
  await press("button", "Roll back to v1");
  await sees("v1: rolled back to");
  expect(await statuses()).toEqual(["active", "retired"]);
});

test("a typed goal asks before it commits, and a spoken one is narrated", async () => {
  const site = await open(form("Save"));
  await site.learn(GOAL, { name: "Ada" }, add);
  const verify = ({ params }) => site.saved.includes(params.name);
  const { page, press, say, sees } = await visit(site, (goal) => (goal === GOAL ? { verify } : {}));

  await say("Add Grace");
  await press("button", "Decline");
  await sees("Nothing was committed");
  expect(site.saved).toEqual([]);

  await press("checkbox", "Ask first", "Space");
  await press("button", "Microphone");
  await page.evaluate(() => hear("Add Linus."));
  await sees("This step may change data");
  expect(site.saved).toEqual([]);
  await expect
    .poll(() => page.evaluate(() => spoken), { timeout: 20_000 })
    .toContain('May I do this? Click the "Save" button');
  await say("yes");
  await sees("Model calls saved");
  expect(site.saved).toEqual(["Linus"]);
  await expect.poll(() => page.evaluate(() => spoken.at(-1)), { timeout: 20_000 }).toBe("Replayed, and verified.");

  const run = page.getByRole("article", { name: "Add Linus" });
  expect(await run.getByRole("listitem").allTextContents()).toEqual([
    expect.stringMatching(/^Fill the "Name" textbox with "Linus"exact +[\d.]+ m?s$/),
    expect.stringMatching(/^Click the "Save" buttonexact commit [\d.]+ m?s$/),
  ]);
  expect(await run.getByRole("term").allTextContents()).toEqual([
    expect.stringMatching(/^Time/),
    "Tokens saved",
    "Model calls saved",
  ]);
  await press("button", "The screen after step 2");
  const picture = page.getByRole("dialog").getByRole("img");
  expect(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(800);
  await page.keyboard.press("Escape");

  await press("checkbox", "Ask first", "Space");
  await say("Add Ken");
  await sees("This step may change data");
  await press("button", "Stop");
  await sees("stopped in the studio");
  expect(site.saved).toEqual(["Linus"]);
});

test("a step's picture shows no secret", async () => {
  const site = await open(form("Save"));
  const pictures = [];
  site.agent.on("picture", ({ png }) => pictures.push(png));
  const params = { name: secret("WWWWWWWWWW") };
  await site.learn(GOAL, params, (hands) => hands.fill("#name", "{name}"), { pictures: true });
  await site.replay(params, { pictures: true });

  const { x, y } = await site.page.locator("#name").boundingBox();
  const field = { left: Math.ceil(x), top: Math.ceil(y), width: 100, height: 18 };
  const shades = async (png) => [...new Set(await sharp(png).extract(field).removeAlpha().raw().toBuffer())];
  expect(await Promise.all(pictures.map(shades))).toEqual([[128], [128]]);
});
