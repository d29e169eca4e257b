// A page on a loopback server, an agent on it, and a scripted stand-in for the model. The server's log is the judge.
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { launchBrowser, playwright } from "../../src/platforms/playwright/index.js";

/** What is skipped for this is among the limits in docs/web.md. */
export const isFirefox = process.env.FIREFOX_DRIVER !== undefined;

let browser: Browser;
beforeAll(async () => {
  // firefox.sh sets these.
  const { FIREFOX_PATH: executablePath, FIREFOX_DRIVER: driver } = process.env;
  browser = driver
    ? await createRequire(import.meta.url)(driver).firefox.launch({ channel: "moz-firefox", executablePath })
    : await launchBrowser();
});
afterAll(() => browser.close());

export const newPage = (options) => browser.newPage(options);

const PRELUDE = `<!doctype html><meta charset=utf-8><script>
  const $ = (selector) => document.querySelector(selector);
  const post = (data, path = "/save") => fetch(path, { method: "POST", body: JSON.stringify(data) });
  const save = (data) => post(data).then((reply) => ($("#said").textContent = reply.ok ? "Saved" : "Error"));
</script>`;

/** Serves `html`, and logs the bodies posted to /save. `answer` may take a request over by returning true. */
export async function serve(html = "") {
  const site = { html, url: "", saved: [], requests: [], answer: undefined, connection: "close" };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    // A browser sends a request again when a reused connection drops.
    response.setHeader("connection", site.connection).setHeader("content-type", "text/html; charset=utf-8");
    site.requests.push(request.url);
    if (request.url === "/save") site.saved.push(/^["{[]/.test(body) ? JSON.parse(body) : body);
    if (site.answer?.(request, response, body)) return;
    response.end(request.method === "GET" ? `${PRELUDE}${site.html}<p role=status id=said></p>` : "{}");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  onTestFinished(() => void server.close().closeAllConnections());
  site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return Object.assign(site, { server });
}

/** Acts as a model does: by coordinates, and only through the session. */
export function handsOn(page, session) {
  const at = async (selector) => {
    const locator = page.locator(selector).first();
    await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  return {
    act: session.act,
    click: async (selector) => session.act({ type: "click", at: await at(selector) }),
    hover: async (selector) => session.act({ type: "hover", at: await at(selector) }),
    fill: async (selector, text) => session.act({ type: "fill", at: await at(selector), text }),
    drag: async (selector, to) => session.act({ type: "drag", at: await at(selector), to: await at(to) }),
    upload: async (selector, ...files) => session.act({ type: "upload", at: await at(selector), files }),
    /** Clicks what the screen lists under this name. */
    press: async (name) => {
      const { ref } = (await session.observe()).elements.findLast((element) => element.name === name);
      return session.act({ type: "click", at: { ref } });
    },
    observe: session.observe,
    read: async (selector, as) => session.act({ type: "read", at: await at(selector), as }),
  };
}

export async function open(html, { executor: executorOptions = {}, ...agentOptions } = {}) {
  const site = await serve(html);
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  const agent = createAgent({
    executor: playwright({ page, ...executorOptions }),
    store: memoryStore(),
    ...agentOptions,
  });
  onTestFinished(() => agent.close().then(() => page.close()));
  let lesson = "";

  return Object.assign(site, {
    page,
    agent,
    /** Lets the script do the task, approves the skill, and clears the log. Gives the skill's steps. */
    async learn(goal, params, script, options = {}) {
      lesson = goal;
      const doer = script.run ? script : { run: (session) => script(handsOn(page, session)) };
      const result = await agent.run(goal, { start: site.url, params, doer, ...options });
      expect(result.error?.message).toBeUndefined();
      expect(result.skill, result.notes.join("\n")).toBeDefined();
      await agent.skills.approve(result.skill.id);
      site.saved.length = 0;
      return (await agent.skills.get(result.skill.id)).steps;
    },
    /** Replays with no doer and no verifier, so that only the skill's own checks stand guard. */
    async replay(params, { goal = lesson, ...options } = {}) {
      site.saved.length = 0;
      const { status, error, ...result } = await agent.run(goal, { start: site.url, params, ...options });
      return { ...result, status, code: error?.code, message: error?.message, saved: [...site.saved] };
    },
  });
}

/** Asserts that the run succeeded, and that the server got exactly this. */
export function expectSaved(result, ...saved) {
  expect({ problem: result.message, saved: result.saved }).toEqual({ problem: undefined, saved });
}

/** Asserts that the run failed, and that the server got nothing. */
export function expectStopped(result, code = expect.any(String)) {
  expect({ status: result.status, code: result.code, saved: result.saved }).toEqual({
    status: "failed",
    code,
    saved: [],
  });
}
