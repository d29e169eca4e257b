// What real apps are made of, beyond a tidy form.
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { secret } from "../../src/index.js";
import { expectSaved, expectStopped, open } from "./harness.js";

const NAMES = ["Acme", "Globex", "Initech"];
const write = (site, field = "input") =>
  site.learn("Write {text}", { text: "Call Ann" }, ({ fill, click }) =>
    fill(field, "Call Ann").then(() => click("button")),
  );

describe("fields", () => {
  test("controlled inputs, a date among them, tell the app's state", async () => {
    const site = await open(`<input aria-label=Title id=title><input aria-label=Due id=due type=date>
      <button onclick="save(state)">Save</button><script>const state = {};
      for (const field of document.querySelectorAll("input")) {
        const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        let known = "";
        Object.defineProperty(field, "value", { get, set: (value) => set.call(field, known = value) });
        field.oninput = () => { if (field.value !== known) state[field.id] = field.value; field.value = state[field.id] ?? "" };
      }</script>`);
    await site.learn("Plan {title} for {due}", { title: "Audit", due: "2027-03-14" }, async ({ fill, click }) => {
      await fill("#title", "Audit");
      await fill("#due", "2027-03-14");
      await click("button");
    });
    const plan = { title: "Review", due: "2028-11-02" };
    expectSaved(await site.replay(plan), plan);
    expectStopped(await site.replay({ ...plan, due: "2028-02-31" }));
  });

  test("a field and a button in nested shadow roots", async () => {
    const site = await open(`<x-form><template shadowrootmode=open>
      <x-field><template shadowrootmode=open><label><slot></slot><input></label></template>Note</x-field>
      <button onclick="save(this.previousElementSibling.shadowRoot.querySelector('input').value)">Save</button>
      </template></x-form>`);
    await write(site);
    expectSaved(await site.replay({ text: "Pay Bob" }), "Pay Bob");
  });
});

describe("records", () => {
  test("an unlabelled icon in a card of divs", async () => {
    const icon = (kind, name) =>
      `<i class="icon icon-${kind}" style="display:inline-block;width:20px;height:20px" onclick="save('${kind} ${name}')"></i>`;
    const cards = (names, kinds) =>
      names.map((name) => `<div><div>${name}</div><div>${kinds.map((kind) => icon(kind, name)).join("")}</div></div>`);
    const site = await open(cards(NAMES, ["pen", "bin"]).join(""));
    await site.learn("Delete {name}", { name: "Acme" }, ({ click }) => click(".icon-bin"));
    site.html = cards(NAMES.toReversed(), ["bin", "pen"]).join("");
    expectSaved(await site.replay({ name: "Globex" }), "bin Globex");
    site.html = cards(NAMES, ["pen"]).join("");
    expectStopped(await site.replay({ name: "Globex" }));
  });

  test.each([
    ["relabels", "this.textContent = 'Restore'"],
    ["is drawn anew", "this.outerHTML = '<button>Restore</button>'"],
    ["changes its row", "this.previousSibling.textContent += ' (archived)'; this.textContent = 'Restore'"],
  ])("a button that acts in the page and %s as it goes down is pressed once", async (_name, change) => {
    const row = (name) => `<li><b>${name}</b><button onmousedown="done.push('${name}'); ${change}">Archive</button>`;
    const site = await open(`<ul>${NAMES.map(row).join("")}</ul><script>const done = []</script>`);
    await site.learn("Archive {name}", { name: "Acme" }, ({ click }) => click("button"));
    expectSaved(await site.replay({ name: "Initech" }));
    expect(await site.page.evaluate("done")).toEqual(["Initech"]);
  });
});

describe("traffic", () => {
  const NOTES = `<input aria-label=Note><button onclick="add($('input').value)">Add</button><ul></ul>
    <script>const show = (text) => $("ul").appendChild(Object.assign(document.createElement("li"), { textContent: text }))</script>`;

  test("an optimistic update that rolls back is no success", async () => {
    const site = await open(`${NOTES}<script>async function add(text) {
      const row = show(text), reply = await post(text);
      if (!reply.ok || (await reply.json()).ok === false) row.remove();
    }</script>`);
    await write(site);
    for (const [code, body] of [
      [409, "{}"],
      [200, `{"ok":false}`],
    ]) {
      site.answer = ({ url }, response) =>
        url === "/save" && setTimeout(() => response.writeHead(code).end(body), 1300);
      const { status, saved } = await site.replay({ text: "Pay Bob" });
      expect([code, status === "succeeded", saved]).toEqual([code, false, ["Pay Bob"]]);
    }
  });

  test("a socket, a long poll and a clock never go quiet, and a write by socket is sent once", async () => {
    const site = await open(`${NOTES}<time></time><script>
      const socket = new WebSocket("ws://" + location.host), add = (text) => socket.send(text);
      const tick = () => $("time").textContent = Date.now();
      socket.onmessage = ({ data }) => data === "tick" ? setTimeout(tick, 20) : show(data);
      const poll = () => post({}, "/poll").then(poll); poll(); setInterval(tick, 30)</script>`);
    site.answer = ({ url }, response) => url === "/poll" && setTimeout(() => response.end(), 400);
    site.server.on("upgrade", ({ headers }, socket) => {
      const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash("sha1").update(key).digest("base64");
      socket.write(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      const send = (text) => socket.write(Buffer.from([0x81, text.length, ...Buffer.from(text)]));
      const ticking = setInterval(send, 50, "tick");
      socket.on("error", () => {}).on("close", () => clearInterval(ticking));
      socket.on("data", (frame) => {
        if (frame[0] !== 0x81) return socket.destroy();
        site.saved.push(String(frame.subarray(6).map((byte, index) => byte ^ frame[2 + (index % 4)])));
        send(site.saved.at(-1));
      });
    });
    await write(site);
    expectSaved(await site.replay({ text: "Pay Bob" }), "Pay Bob");
  });

  test("a list that is searched by POST", async () => {
    const site = await open(`<input type=search aria-label=Search><ul></ul><script>
      const load = () => post($("input").value, "/find").then((reply) => reply.json()).then((names) => $("ul").innerHTML =
        names.map((name) => "<li><b>" + name + "</b><button onclick='save(this.previousSibling.textContent)'>Bill</button>").join(""));
      $("input").onkeydown = ({ key }) => key === "Enter" && load(); load()</script>`);
    site.answer = ({ url }, response, body) =>
      url === "/find" && response.end(JSON.stringify(NAMES.filter((name) => name.includes(JSON.parse(body)))));
    await site.learn("Bill {name}", { name: "Globex" }, async ({ fill, act, click }) => {
      await fill("input", "Globex");
      await act({ type: "key", keys: "Enter" });
      await click("button");
    });
    expectSaved(await site.replay({ name: "Initech" }), "Initech");
    expectStopped(await site.replay({ name: "Hooli" }));
  });

  test("a sign-in is done only when the session has expired", async () => {
    const site = await open(
      `<h1>Notes</h1><input aria-label=Note><button onclick="save($('input').value)">Add</button>`,
    );
    let isSignedIn = false;
    site.answer = ({ url, method }, response, body) => {
      if (url !== "/login") return !isSignedIn && response.writeHead(302, { location: "/login" }).end();
      isSignedIn = method === "POST" && body === "pass=tulip-7731";
      if (isSignedIn) return response.writeHead(303, { location: "/" }).end();
      return response.end(
        "<form method=post><input type=password name=pass aria-label=Password><button>Sign in</button>",
      );
    };
    const pass = secret("tulip-7731");
    await site.learn("Write {text}", { text: "Call Ann", pass }, async ({ fill, click }) => {
      await fill("input", "{pass}").then(() => click("button"));
      await fill("input", "Call Ann").then(() => click("button"));
    });
    for (const hasExpired of [false, true]) {
      isSignedIn = !hasExpired;
      site.requests.length = 0;
      expectSaved(await site.replay({ text: "Pay Bob", pass }), "Pay Bob");
      expect(site.requests.includes("/login")).toBe(hasExpired);
    }
  });
});
