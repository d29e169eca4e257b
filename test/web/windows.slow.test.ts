// The browser's own boxes, new windows, and frames of other origins.
import { describe, expect, test } from "vitest";
import { secret } from "../../src/index.js";
import { recording } from "../../src/platforms/playwright/index.js";
import { expectSaved, expectStopped, isFirefox, open, serve } from "./harness.js";

const list = (onclick) =>
  `<table>${["Acme", "Globex", "Initech"].map((name) => `<tr><td>${name}<td><button id=${name} onclick="const name = id; ${onclick}">Delete</button>`).join("")}</table>`;
const ASKS = "confirm('Delete ' + name + '?') && save(name)";

describe("the browser's boxes", () => {
  test.each([false, true])("a confirm is accepted again, and no other is (portable: %s)", async (portable) => {
    const site = await open(list(ASKS), { executor: { portable } });
    await site.learn("Delete {name}", { name: "Globex" }, ({ click, press }) =>
      click("#Globex").then(() => press("OK")),
    );
    expectSaved(await site.replay({ name: "Initech" }), "Initech");
    for (const question of ["'Delete Acme?'", "'Delete ' + name + ' and all its invoices?'"]) {
      site.html = list(`confirm(${question}) && save(name)`);
      expectStopped(await site.replay({ name: "Initech" }));
    }
    expect(await site.page.evaluate("confirm('Mine?')")).toBe(false);
  });

  test("a box that was never learned is not accepted, and an alert is the app's word", async () => {
    const site = await open(list("save(name)"));
    await site.learn("Delete {name}", { name: "Globex" }, ({ click }) => click("#Globex"));
    site.html = list(ASKS);
    const asked = await site.replay({ name: "Acme" });
    expect([asked.status === "succeeded", asked.saved]).toEqual([false, []]);
    site.html = list("alert('That is not allowed')");
    expectStopped(await site.replay({ name: "Acme" }), "refused");
  });

  test.skipIf(isFirefox)("a script's answer to a prompt is learned", async () => {
    const site = await open(list("const why = prompt('Why?'); why && post([name, why]).then(() => alert('Gone'))"));
    const doer = recording(async ({ page }) => {
      page.on("dialog", (dialog) => dialog.accept("closed down"));
      await page.click("#Globex");
    });
    await site.learn("Delete {name} as {why}", { name: "Globex", why: "closed down" }, doer);
    expectSaved(await site.replay({ name: "Acme", why: "merged" }), ["Acme", "merged"]);
  });
});

describe("new windows", () => {
  const pages = (ms) => (request, response) =>
    (request.url === "/relay" &&
      response.end(`Wait<script>setTimeout(() => { window.open("/form", "", "popup"); close() }, ${ms})</script>`)) ||
    (request.url === "/form" &&
      response.end(`<label>Code <input></label><button onclick="fetch('/save', { method: 'POST', body: document.querySelector('input').value })
        .then(() => { localStorage.linked = Math.random(); window.close() })">Link</button>`));
  const HOME = `<button onclick="window.open('/relay')">Connect</button><script>onstorage = () => ($("#said").textContent = "Linked")</script>`;

  test.each([false, true])("a tab opens a pop-up and closes itself (portable: %s)", async (portable) => {
    const site = await open(HOME, { executor: { portable } });
    site.answer = pages(50);
    await site.learn("Link with {code}", { code: "A-17" }, async ({ press, observe, act }) => {
      await press("Connect");
      const { ref } = (await observe()).elements.find(({ role }) => role === "textbox");
      await act({ type: "fill", at: { ref }, text: "A-17" });
      await press("Link");
    });
    site.answer = pages(1200);
    expectSaved(await site.replay({ code: "B-29" }), "B-29");
    expect(site.page.context().pages()).toEqual([site.page]);
  });

  test.skipIf(isFirefox)("a script is followed into a new tab", async () => {
    const site = await open(HOME.replace(/<button.*button>/, "<a href=/form target=_blank rel=opener>Connect</a>"));
    site.answer = pages(0);
    const doer = recording(async ({ page }) => {
      const [tab] = await Promise.all([page.waitForEvent("popup"), page.click("a")]);
      await tab.fill("input", "A-17");
      await Promise.all([tab.waitForEvent("close"), tab.click("button")]);
    });
    await site.learn("Link with {code}", { code: "A-17" }, doer);
    expectSaved(await site.replay({ code: "B-29" }), "B-29");
  });
});

describe.skipIf(isFirefox)("a frame of another site", () => {
  async function checkout(portable = false) {
    const bank = await serve(`<label>Card <input></label><button onclick="save($('input').value)">Pay</button>`);
    const origin = bank.url.replace("127.0.0.1", "localhost");
    const site = await open(`<h1>Checkout</h1><div style="height: 900px"></div><iframe src=${origin}></iframe>`, {
      executor: { portable },
    });
    return { bank, origin, site };
  }

  test.each([false, true])("is read, acted in, and its write is checked (portable: %s)", async (portable) => {
    const { bank, site } = await checkout(portable);
    const steps = await site.learn("Pay with {card}", { card: "card-4242" }, async ({ observe, act, press }) => {
      await site.page.frameLocator("iframe").getByText("Pay").waitFor();
      const { ref } = (await observe()).elements.find(({ role }) => role === "textbox");
      await act({ type: "fill", at: { ref }, text: "card-4242" });
      await press("Pay");
    });
    expect(steps.at(-1).writes).toMatchObject([{ carries: ["card"] }]);
    expect((await site.replay({ card: "card-5555" })).message).toBeUndefined();
    expect(bank.saved).toEqual(["card-4242", "card-5555"]);
  });

  test("is recorded, and gets only the secrets that were given for it", async () => {
    const { bank, origin, site } = await checkout();
    const doer = recording(async ({ page }) => {
      await page.frameLocator("iframe").getByLabel("Card").fill("card-4242");
      await page.frameLocator("iframe").getByText("Pay").click();
    });
    await site.learn("Pay with {card}", { card: secret("card-4242", { origins: [origin] }) }, doer);
    expect((await site.replay({ card: secret("card-1111") })).status).toBe("failed");
    expect((await site.replay({ card: secret("card-5555", { origins: [origin] }) })).message).toBeUndefined();
    expect(bank.saved).toEqual(["card-4242", "card-5555"]);
  });
});
