import { expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { playwright, recording } from "../../src/platforms/playwright/index.js";
import { expectSaved, expectStopped, handsOn, isFirefox, open, serve } from "./harness.js";

const TASK = `<button id=task onclick="save('task')">Publish</button>`;
const publish = (site) => site.learn("Publish it", undefined, ({ click }) => click("#task"));

test.each([false, true])("works under a strict CSP (portable: %s)", async (portable) => {
  const site = await open("", { executor: { portable } });
  site.answer = ({ method }, response) =>
    response
      .setHeader("content-security-policy", "default-src 'none'; require-trusted-types-for 'script'")
      .end(
        method === "POST" ? "<h1>Done</h1>" : "<form method=post action=/save><button id=task name=go>Publish</button>",
      );
  await publish(site);
  expectSaved(await site.replay(), "go=");
});

test.each([false, true])("links, scripts and redirects do not leave the origin (portable: %s)", async (portable) => {
  const elsewhere = await serve(TASK);
  const site = await open("<a href=/next>Next</a>", { executor: { portable } });
  site.answer = ({ url }, response) => {
    if (url === "/away") return response.writeHead(302, { location: elsewhere.url }).end();
    if (url === "/hop") return response.writeHead(302, { location: "/away" }).end();
    if (url === "/next") site.html = TASK;
  };
  await site.learn("Publish it", undefined, ({ click }) => click("a").then(() => click("#task")));
  for (const link of [
    `href=${elsewhere.url}`,
    `href=# onclick="location = '${elsewhere.url}'"`,
    "href=/hop target=_blank",
    `href=# onclick="window.open('${elsewhere.url}')"`,
    "href=/hop",
    "href=/away",
  ]) {
    site.html = `<a ${link}>Next</a>`;
    expectStopped(await site.replay(), "origin_blocked");
    expect(elsewhere.requests, link).toEqual([]);
  }
  expect(elsewhere.saved).toEqual([]);
  expect((await site.replay(undefined, { allow: [elsewhere.url] })).status).toBe("succeeded");
  expect(elsewhere.saved).toEqual(["task"]);
});

const form = (type, more = "") => `<form method=post action=/send enctype=${type} ${more}>
  <label>Note <input name=note></label><input type=file name=file hidden><button>Send</button></form>`;
const MULTIPART = "multipart/form-data";
const ATTACH = `const { files, items } = new DataTransfer(); items.add(new File(["In the file"], "a.txt"));
  root.querySelector("[type=file]").files = files`;
const inPage = (html) => `${html}<script>const root = document; ${ATTACH}</script>`;
const WHOLE = /"note"\r\n\r\nZoë\r\n.*a\.txt.*In the file/s;
/** Chromium's own fence needs no copy of a form, so one kind is enough there. */
const FORMS = [
  ["a multipart form", inPage(form(MULTIPART)), WHOLE],
  ["a plain form", inPage(form("application/x-www-form-urlencoded")), /^note=Zo%C3%AB&file=a.txt$/],
  ["a form of text", inPage(form("text/plain")), /^note=Zoë\r\nfile=a.txt\r\n$/],
  ["a form in a frame", "<iframe src=/frame></iframe>", WHOLE],
  [
    "a form in a shadow root",
    `<div></div><script>const root = $("div").attachShadow({ mode: "open" }); root.innerHTML = \`${form(MULTIPART)}\`; ${ATTACH}</script>`,
    WHOLE,
  ],
  ["a form in Latin-1", inPage(form(MULTIPART)), /\r\nZo\uFFFD\r\n.*In the file/s, "iso-8859-1"],
].slice(0, isFirefox ? undefined : 1);

test.each(FORMS)(
  "a redirect after %s does not leave the origin, and the form arrives whole",
  async (_name, html, whole, charset = "utf-8") => {
    const elsewhere = await serve();
    const site = await open(html);
    let [location, sent] = ["/send#done", ""];
    site.answer = ({ url, method }, response, body) => {
      response.setHeader("content-type", `text/html; charset=${charset}`);
      if (url === "/frame") return response.end(inPage(form(MULTIPART, "target=_top")));
      if (url !== "/send") return false;
      if (method === "GET") return response.end("<h1>Sent</h1>");
      sent = body;
      return response.writeHead(303, { location }).end();
    };
    await site.learn("Send {note}", { note: "One" }, async ({ observe, act, press }) => {
      await site.page.waitForLoadState();
      const { ref } = (await observe()).elements.find(({ role }) => role === "textbox");
      await act({ type: "fill", at: { ref }, text: "One" });
      await press("Send");
    });
    expect((await site.replay({ note: "Zoë" })).message).toBeUndefined();
    expect(sent).toMatch(whole);
    location = elsewhere.url;
    const { code, message } = await site.replay({ note: "Twö" });
    expect([code, elsewhere.requests], message).toEqual(["origin_blocked", []]);
  },
);

test("the host's page works as before after an abort, and a closed one is an error", async () => {
  const elsewhere = await serve();
  const site = await open(`${TASK}<a href=${elsewhere.url}>Away</a>`);
  await publish(site);
  const stop = new AbortController();
  const beforeCommit = () => {
    stop.abort();
    return true;
  };
  expectStopped(await site.replay(undefined, { signal: stop.signal, beforeCommit }), "aborted");
  await site.page.click("a");
  await site.page.waitForURL(elsewhere.url);
  await site.page.close();
  expectStopped(await site.replay(), "executor_failed");
});

test.runIf(isFirefox)("a browser that cannot be recorded is refused before the script runs", async () => {
  const site = await open(TASK);
  const doer = recording(({ page }) => page.click("#task"));
  expectStopped(await site.replay({}, { goal: "Publish it", doer }), "unsupported");
});

test("with no page it uses a browser of its own, and closes it", async () => {
  const site = await serve(TASK);
  const executor = playwright();
  const agent = createAgent({ executor, store: memoryStore() });
  onTestFinished(() => agent.close());
  const page = await executor.page();
  await agent.run("Publish it", { start: site.url, doer: { run: (session) => handsOn(page, session).click("#task") } });
  await agent.close();
  expect([site.saved, page.isClosed()]).toEqual([["task"], true]);
});
