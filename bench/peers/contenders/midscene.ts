// Midscene's instant actions from a read-only cache, with its report and every wait that has an option turned off.
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import type { Locator } from "playwright-core";
import { listen } from "../../apps/app.js";
import type { Contender, Step } from "../job.js";
import { rehearse } from "./rehearsal.js";

const FASTEST = {
  generateReport: false,
  autoPrintReportMsg: false,
  waitAfterAction: 0,
  waitForNavigationTimeout: 0,
  waitForNetworkIdleTimeout: 0,
  inputStrategy: "bulk",
  forceSameTabNavigation: false,
  forceChromeSelectRendering: false,
};

export const midscene: Contender = async ({ page, scratch, stack, folder }) => {
  let sought: Locator | undefined;

  // A scripted stand-in for a model. It answers only while the cache is being filled, so a miss is a loud failure.
  const model = await listen(async (request, response) => {
    await text(request);
    const box = await sought?.boundingBox().catch(() => null);
    const bbox = box ? [box.x, box.y, box.x + box.width, box.y + box.height].map(Math.round) : [];
    const message = { role: "assistant", content: JSON.stringify({ bbox, isOrderSensitive: false }) };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [{ message }] }));
  });
  stack.use(model);
  process.env.MIDSCENE_RUN_DIR = join(scratch, "midscene");
  const modelConfig = {
    MIDSCENE_MODEL_BASE_URL: model.url,
    MIDSCENE_MODEL_API_KEY: "none",
    MIDSCENE_MODEL_NAME: "stand-in",
    MIDSCENE_MODEL_FAMILY: "gpt-5",
  };
  const { PlaywrightAgent } = await import(pathToFileURL(join(folder, "dist/es/playwright/agent.mjs")).href);
  // Each of its agents warns that it cannot wait for the network under Playwright.
  console.warn = () => {};
  let agent: InstanceType<typeof PlaywrightAgent>;

  async function act(step: Step, prompt: string): Promise<unknown> {
    switch (step.does) {
      case "click":
        return agent.aiTap(prompt);
      case "doubleClick":
        return agent.aiDoubleClick(prompt);
      case "hover":
        return agent.aiHover(prompt);
      case "fill":
        return agent.aiInput(prompt, { value: step.text });
      case "key":
        return agent.aiKeyboardPress(undefined, { keyName: step.text });
      // It has no action for this. Playwright's is faster than the two taps that it would need.
      case "select":
        return step.at.selectOption({ label: step.text });
      case "wait":
        return;
    }
  }

  return async ({ job, rehearsal }) => {
    const id = crypto.randomUUID();
    agent = new PlaywrightAgent(page, { ...FASTEST, modelConfig, cache: { id } });
    const perform = await rehearse(page, rehearsal, async (step, index) => {
      const at = "at" in step ? step.at : undefined;
      sought = at;
      return { wait: async () => at?.waitFor(), act: () => act(step, `The target of step ${index + 1}`) };
    });
    return async () => {
      sought = undefined;
      // An agent uses each entry of its cache once.
      agent = new PlaywrightAgent(page, { ...FASTEST, modelConfig, cache: { id, strategy: "read-only" } });
      await page.goto(job.start, { waitUntil: "domcontentloaded" });
      await perform();
    };
  };
};
