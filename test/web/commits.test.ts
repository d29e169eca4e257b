import { hash } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectSaved, isFirefox, open } from "./harness.js";

const form = (submit = "save($('input').value)") =>
  `<form onsubmit="event.preventDefault(); ${submit}"><label>Note <input name=note></label><button>Add</button></form>`;
const addNote = (site) =>
  site.learn("Add the note {note}", { note: "Call Ann" }, async (hands) => {
    await hands.fill("input", "Call Ann");
    await hands.click("button");
  });
const NOTE = { note: "Pay Bob" };
const onSave = (answer) => (request, response) => {
  if (request.url === "/save") answer(response);
  return request.url === "/save";
};

describe("a commit is sent at most once", () => {
  test.each([false, true])("whatever the server answers (portable: %s)", async (portable) => {
    const site = await open(form(), { executor: { portable } });
    await addNote(site);
    for (const [answer, status] of [
      [(response) => response.writeHead(422).end(), "failed"],
      [(response) => response.writeHead(503).end(), "uncertain"],
      [(response) => response.destroy(), "uncertain"],
      [(response) => setTimeout(() => response.end(), 300), "succeeded"],
    ]) {
      site.answer = onSave(answer);
      expect(await site.replay(NOTE)).toMatchObject({ status, saved: ["Pay Bob"] });
    }
  });

  test.skipIf(isFirefox).each([
    ["a script", form()],
    ["a form", "<form method=post action=/save><label>Note <input name=note></label><button>Add</button></form>"],
  ])("or the run says that the browser sent it again, for %s", async (_name, html) => {
    const site = await open(html);
    let drops = 0;
    site.connection = "keep-alive";
    site.answer = ({ url, headers }, response) => {
      if (url === "/done") return response.end("<h1>Note added</h1>");
      if (url !== "/save") return false;
      if (drops-- > 0) return setTimeout(() => response.destroy(), 500);
      return headers["sec-fetch-mode"] === "navigate" && response.writeHead(303, { location: "/done" }).end();
    };
    await addNote(site);
    drops = 1;
    const twice = await site.replay(NOTE);
    expect([twice.status, twice.saved.length]).toEqual(["uncertain", 2]);
    expect(twice.message).toContain("may have been done twice");
    const once = await site.replay(NOTE);
    expect([once.status, once.saved.length]).toEqual(["succeeded", 1]);
  });

  test("a 200 with an error is no success", async () => {
    const site = await open(
      form("post($('input').value).then((r) => r.text()).then((t) => $('#said').textContent = t)"),
    );
    site.answer = onSave((response) => response.end("Saved"));
    await addNote(site);
    site.answer = onSave((response) => response.end("That note already exists"));
    expect(await site.replay(NOTE)).toMatchObject({ code: "refused", saved: ["Pay Bob"] });
  });

  test.each([false, true])("a full-page post, sent by Enter (portable: %s)", async (portable) => {
    const page = "<h1>New note</h1><form method=post action=/save><label>Note <input name=note></label></form>";
    const site = await open(page, { executor: { portable } });
    site.answer = ({ url }, response, body) => {
      if (url.startsWith("/notes/")) return response.end("<h1>Note added</h1>");
      if (body.includes("bad")) return response.end(`<p class=error>Note is invalid</p>${page}`);
      return body && response.writeHead(303, { location: `/notes/${site.requests.length}` }).end();
    };
    await site.learn("Add the note {note}", { note: "Call Ann" }, async ({ click, act }) => {
      await click("input");
      await act({ type: "type", text: "Call Ann" });
      await act({ type: "key", keys: "Enter" });
    });
    expectSaved(await site.replay(NOTE), "note=Pay+Bob");
    expect(await site.replay({ note: "bad" })).toMatchObject({ code: "refused", saved: ["note=bad"] });
  });

  test("beacons, polling, GraphQL queries and what isWrite rules out are no commits", async () => {
    const noise = `<script>setInterval(() => post({}, "/poll"), 60);
      $("input").oninput = ({ target: { value } }) => {
        navigator.sendBeacon("/beacon", value);
        post({ query: "query Hints($text: String) { hints(text: $text) }", variables: { value } }, "/graphql");
        post(value, "/suggest");
      }</script>`;
    const isWrite = ({ url }) => (url.endsWith("/suggest") ? false : undefined);
    const site = await open(form() + noise, { executor: { isWrite } });
    const steps = await addNote(site);
    expect(steps.map(({ writes }) => writes?.map(({ path }) => path))).toEqual([undefined, ["/save"]]);
    expectSaved(await site.replay(NOTE), "Pay Bob");
  });

  test("a field that is called query is still a write", async () => {
    const site = await open(form("save({ query: $('input').value })"));
    await addNote(site);
    expectSaved(await site.replay({ note: "query about billing" }), { query: "query about billing" });
  });

  test.skipIf(isFirefox).each([false, true])(
    "a press that speaks through a socket is one, before a write too (portable: %s)",
    async (portable) => {
      const site = await open(
        `<button onclick="socket.send('approve'); this.after('Approved')" disabled>Approve</button>
      <button onclick="save('told')">Tell</button>
      <script>const socket = new WebSocket("/live"); socket.onopen = () => ($("button").disabled = false)</script>`,
        { executor: { portable } },
      );
      site.server.on("upgrade", ({ headers }, socket) => {
        const accept = hash("sha1", `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, "base64");
        socket
          .on("error", () => {})
          .write(
            `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
          );
        onTestFinished(() => void socket.destroy());
      });
      const steps = await site.learn("Approve it and tell them", undefined, async ({ press }) => {
        await site.page.locator("button:enabled", { hasText: "Approve" }).waitFor();
        for (const name of ["Approve", "Tell"]) await press(name);
      });
      expect(steps.map(({ commit }) => commit)).toEqual([true, true]);
    },
  );

  test("an app that keeps its data in the page", async () => {
    const site = await open(`${form("$('ul').innerHTML += '<li>' + $('input').value; this.reset()")}<ul></ul>`);
    expect((await addNote(site)).at(-1).commit).toBe(true);
    expectSaved(await site.replay(NOTE));
    expect(await site.page.locator("li").allTextContents()).toEqual(["Pay Bob"]);
  });

  test("the second Next waits for its page", async () => {
    const site = await open(`<h1>One</h1><button onclick="next()">Next</button><script>
      const next = () => $("h1").textContent === "Two" ? save("done") : fetch("/two").then(() => $("h1").textContent = "Two")
    </script>`);
    await site.learn("Finish the wizard", undefined, ({ click }) => click("button").then(() => click("button")));
    site.answer = ({ url }, response) => url === "/two" && setTimeout(() => response.end(), 1200);
    site.requests.length = 0;
    expectSaved(await site.replay(), "done");
    expect(site.requests.filter((url) => url === "/two")).toHaveLength(1);
  });

  test("a link that had to be clicked twice is one step", async () => {
    const site = await open(`<a href=/next onclick="this.onclick = null; return false">Next</a>`);
    site.answer = ({ url }, response) =>
      url === "/next" && response.end("<form method=post action=/save><button name=go>Go</button></form>");
    const steps = await site.learn("Start it", undefined, async ({ click }) => {
      for (const selector of ["a", "a", "button"]) await click(selector);
    });
    expect(steps).toHaveLength(2);
    site.html = "<a href=/next>Next</a>";
    expectSaved(await site.replay(), "go=");
  });

  test("two presses that each had an effect both stay", async () => {
    const site = await open(`<span id=n>0</span><button id=more onclick="$('#n').textContent++">+</button>
      <button id=buy onclick="save($('#n').textContent)">Buy</button>`);
    await site.learn("Buy a pair", undefined, async ({ click }) => {
      for (const id of ["#more", "#more", "#buy"]) await click(id);
    });
    expectSaved(await site.replay(), "2");
  });
});
