// Ways in which recorded automation is known to break for its users.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createAgent, fileStore, secret } from "../../src/index.js";
import { playwright } from "../../src/platforms/playwright/index.js";
import { expectSaved, expectStopped, handsOn, newPage, open } from "./harness.js";

const button = (label, id = "go") => `<button id=${id} onclick="save('${id}')">${label}</button>`;

describe("the wrong element, or none", () => {
  test("a link's exact name wins, and a longer one is no stand-in", async () => {
    const link = (name) => `<p><a href=# onclick="save(this.textContent)">${name}</a></p>`;
    const site = await open(link("Annual report"));
    await site.learn("Open the report", {}, ({ click }) => click("a"));
    site.html = link("Annual report 2019") + link("Annual report");
    expectSaved(await site.replay({}), "Annual report");
    site.html = link("Annual report 2019");
    expectStopped(await site.replay({}));
  });

  test("a press that strays into a frame is cancelled, and is sent again once the page stands still", async () => {
    const frame = `<iframe style="display:block;height:300px;width:600px" srcdoc="<body style=margin:0>
      <button style=width:100%;height:290px onclick=parent.save('wipe')>Wipe</button>"></iframe>`;
    const site = await open(`<main><button id=go onclick="save('go')">Go</button>${frame}</main>`);
    await site.learn("Press go", {}, ({ click }) => click("#go"));
    // The pointer's arrival sets the page sliding, and puts the frame under it.
    site.html += `<style>main { margin-top: 400px }</style><script>$("#go").addEventListener("mousemove", () => {
      const slide = (y) => {
        $("main").style.marginTop = y + "px";
        if (y > 0) requestAnimationFrame(() => slide(y - 10));
      };
      slide(300);
    }, { once: true })</script>`;
    expectSaved(await site.replay({}), "go");
  });

  test("classes that follow focus and animation are no part of a field", async () => {
    const page = (classes) => `<input class="field ${classes}"><button onclick="save($('input').value)">Save</button>`;
    const site = await open(page("is-focused fade-enter fade-enter-active"));
    await site.learn("Note {text}", { text: "one" }, ({ fill, click }) =>
      fill("input", "one").then(() => click("button")),
    );
    site.html = page("");
    const result = await site.replay({ text: "two" });
    expectSaved(result, "two");
    expect([result.steps.map(({ rung }) => rung), result.skill.version]).toEqual([["exact", "exact"], 1]);
  });

  test("a sign-in form in a frame has three targets, and its password is never shown", async () => {
    const site =
      await open(`<iframe srcdoc="<input aria-label=User id=user><input type=password aria-label=Password id=pass>
      <button onclick='parent.enter(user.value, pass.value)'>Enter</button>"></iframe>
      <script>function enter(...given) { save(given) }</script>`);
    const seen = [];
    const emit = site.agent.emit.bind(site.agent);
    site.agent.emit = (...event) => seen.push(event) && emit(...event);
    const steps = await site.learn("Enter as {user}", { user: "ann", pass: secret("tulip-7731") }, async (hands) => {
      const [user, pass] = (await hands.observe()).elements.filter(({ role }) => role === "textbox");
      await hands.act({ type: "fill", at: { ref: user.ref }, text: "ann" });
      await hands.act({ type: "fill", at: { ref: pass.ref }, text: "{pass}" });
      seen.push(await hands.observe());
      await hands.press("Enter");
    });
    const names = steps.flatMap((step) => step.steps ?? step).map(({ target }) => target.name);
    expect(names).toEqual(["User", "Password", "Enter"]);
    expectSaved(await site.replay({ user: "bob", pass: secret("tulip-42") }), ["bob", "tulip-42"]);
    expect(JSON.stringify([steps, seen])).not.toContain("tulip");
  });
});

describe("what a recording must not miss", () => {
  test("a host's tool runs again, and a host without it is told so", async () => {
    const site = await open(button("Lock", "lock") + button("Ship", "ship"));
    const tools = { weigh: () => void site.saved.push("weigh") };
    const script = async ({ click, act }) => {
      await click("#lock");
      await act({ type: "tool", name: "weigh" });
      await click("#ship");
    };
    await site.learn("Ship it", {}, script, { tools });
    expectSaved(await site.replay({}, { tools }), "lock", "weigh", "ship");
    const { status, message, saved } = await site.replay({});
    expect([status, saved.includes("ship")]).toEqual(["failed", false]);
    expect(message).toContain("weigh");
  });

  test("a stored file is replayed by another agent from a blank tab", async () => {
    await using folder = await mkdtempDisposable(join(tmpdir(), "skills-"));
    const site = await open(button("Lock", "lock") + button("Ship", "ship"), { store: fileStore(folder.path) });
    await site.learn("Ship it", {}, ({ click }) => click("#lock").then(() => click("#ship")));
    await using page = await newPage();
    await using agent = createAgent({ executor: playwright({ page }), store: fileStore(folder.path) });
    expect((await agent.run("Ship it", { start: site.url })).status).toBe("succeeded");
    expect(site.saved).toEqual(["lock", "ship"]);
  });

  test("a press whose answer is slow or never comes is one request", async () => {
    const site = await open(button("Add to basket"), { timeouts: { stepMs: 4000, commitMs: 500 } });
    await site.learn("Add it", {}, ({ click }) => click("#go"));
    site.answer = ({ url }, response) => url === "/save" && setTimeout(() => response.end(), 1500);
    expectSaved(await site.replay({}), "go");
    site.answer = ({ url }) => url === "/save";
    expect(await site.replay({})).toMatchObject({ status: "uncertain", saved: ["go"] });
  });
});

describe("values and secrets", () => {
  test.each([
    ["plain", String, "AB-1234"],
    ["secret", secret, "{code}"],
  ])("a %s code that is typed into the focused field", async (_name, given, text) => {
    const site = await open(`<input aria-label=Code autofocus><button onclick="save($('input').value)">Check</button>`);
    await site.learn("Check {code}", { code: given("AB-1234") }, ({ act, click }) =>
      act({ type: "type", text }).then(() => click("button")),
    );
    expectSaved(await site.replay({ code: given("XY-9876") }), "XY-9876");
  });

  test("a secret that begins with another is masked whole", async () => {
    const site = await open(`<input aria-label=Word id=word><input aria-label=Key id=key>
      <button onclick="post([word.value, key.value]).then(() => said.textContent = 'Using ' + key.value)">Use</button>`);
    const params = { word: secret("tulip"), key: secret("tulip-7731") };
    let screen;
    const steps = await site.learn("Use {word} and {key}", params, async ({ fill, click, read, observe }) => {
      await fill("#word", "{word}");
      await fill("#key", "{key}");
      await click("button");
      await read("#said", "said");
      screen = (await observe()).elements.map(({ name, value }) => [name, value]);
    });
    const { saved, outputs } = await site.replay(params);
    expect([saved, outputs]).toEqual([[["tulip", "tulip-7731"]], { said: "Using {key}" }]);
    expect(JSON.stringify([steps, screen])).not.toMatch(/tulip|-7731/);
  });
});

describe("healing", () => {
  async function published() {
    const site = await open(`<header>${button("Publish", "publish")}</header>`);
    await site.learn("Publish it", {}, ({ click }) => click("button"));
    const doer = { run: (session) => handsOn(site.page, session).press("Go live") };
    const run = () => site.replay({}, { doer, verify: () => site.saved.length === 1 });
    return { site, run };
  }

  test("a button that was moved and renamed is healed once", async () => {
    const { site, run } = await published();
    site.html = `<h1>Draft</h1><footer>${button("Go live")}</footer>`;
    expect(await run()).toMatchObject({ status: "succeeded", modelCalls: 1, saved: ["go"] });
    expect(await run()).toMatchObject({ status: "succeeded", modelCalls: 0, saved: ["go"], skill: { version: 2 } });
  });

  test("a page that is broken for one night costs the good version nothing", async () => {
    const { site, run } = await published();
    const { html } = site;
    site.html = "<h1>Service unavailable</h1>";
    expectStopped(await run());
    site.html = html;
    expect(await run()).toMatchObject({ status: "succeeded", modelCalls: 0, skill: { version: 1, status: "active" } });
  });
});
