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

test("a redirect after a multipart form does not leave the origin, and the form arrives whole", async () => {
  const elsewhere = await serve();
  const site = await open(`<form method=post action=/send enctype=multipart/form-data>
    <label>Note <input name=note></label><input type=file name=file hidden><button>Send</button></form><script>
    const { files, items } = new DataTransfer(); items.add(new File(["In the file"], "a.txt")); $("[type=file]").files = files</script>`);
  let [location, sent] = ["/done", ""];
  site.answer = ({ url }, response, body) => {
    if (url === "/done") return response.end("<h1>Sent</h1>");
    if (url !== "/send") return false;
    sent = body;
    return response.writeHead(303, { location }).end();
  };
  await site.learn("Send {note}", { note: "One" }, ({ fill, click }) =>
    fill("[name=note]", "One").then(() => click("button")),
  );
  expect((await site.replay({ note: "Zoë" })).message).toBeUndefined();
  expect(sent).toMatch(/Zoë.*a\.txt.*In the file/s);
  location = elsewhere.url;
  const { code, message } = await site.replay({ note: "Two" });
  expect([code, elsewhere.requests], message).toEqual(["origin_blocked", []]);
});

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
