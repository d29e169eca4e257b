// Stagehand as its guide to speed advises: `observe` once, then give the kept actions to `act`, which asks no model.
// Its `cache` option needs a browser hosted by Browserbase. It sends telemetry only when given an endpoint.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Contender, Step } from "../job.js";
import { type Cached, rehearse } from "./rehearsal.js";

const METHODS = {
  click: "click",
  doubleClick: "doubleClick",
  hover: "hover",
  wait: "hover",
  fill: "fill",
  select: "selectOptionFromDropdown",
};

export const stagehand: Contender = async ({ page, cdpUrl, folder }) => {
  const { Stagehand, localBrowser } = await import(pathToFileURL(join(folder, "dist/index.mjs")).href);
  const session = await page.context().newCDPSession(page);
  let sought = { nodeId: 0, method: "", args: [] as string[] };

  /** A scripted stand-in for a model. It names the element as the prompt does, by its frame and node. */
  async function generate(request: unknown): Promise<object> {
    const elementId = new RegExp(`\\[(\\d+-${sought.nodeId})\\]`).exec(JSON.stringify(request))?.[1];
    const element = { description: "The target", method: sought.method, arguments: sought.args };
    const structuredContent = { elements: [{ ...element, elementId: elementId ?? `0-${sought.nodeId}` }] };
    return { role: "assistant", content: { type: "text", text: "" }, outputFormat: "json_schema", structuredContent };
  }

  const browser = await localBrowser.connect({ cdpUrl });
  const client = await Stagehand.create({ browser, model: { generate }, selfHeal: false, logging: { level: "off" } });
  const [tab] = await browser.context.pages();

  async function cache(step: Step): Promise<Cached> {
    if (step.does === "key") return { wait: async () => {}, act: () => tab.keyPress(step.text) };
    const words = await step.at.evaluate((element) => {
      Reflect.set(top ?? window, "sought", element);
      return element.matches("textarea, select") ? "" : (/\w[\w ]*\w/.exec(element.textContent)?.[0] ?? "");
    });
    const { result } = await session.send("Runtime.evaluate", { expression: "sought" });
    const { node } = await session.send("DOM.describeNode", { objectId: result.objectId });
    sought = { nodeId: node.backendNodeId, method: METHODS[step.does], args: "text" in step ? [step.text] : [] };
    const [action] = (await client.observe(`Find ${step.at}`, { page: tab })).data;
    if (!action) throw new Error(`Stagehand observed nothing for ${step.at}.`);
    return {
      // With the words, the wait does not end on the last dialog's button, which has the same path.
      wait: () => tab.waitForSelector(action.selector + (words && `[contains(., "${words}")]`)),
      async act() {
        if (step.does === "wait") return;
        const { data } = await client.act(action, { page: tab });
        if (!data.success) throw new Error(data.message);
      },
    };
  }

  return async ({ job, rehearsal }) => {
    const perform = await rehearse(page, rehearsal, cache);
    return async () => {
      await tab.goto(job.start, { waitUntil: "domcontentloaded" });
      await perform();
    };
  };
};
