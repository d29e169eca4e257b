import { describe, expect, test } from "vitest";
import { secret } from "../../src/index.js";
import { demonstration, recording } from "../../src/platforms/playwright/index.js";
import { expectSaved, open } from "./harness.js";

const FORM = `<form onsubmit="event.preventDefault(); save(Object.fromEntries(new FormData(this)))">
  <label>Name <input name=name value=Nobody></label><label>Due <input name=due type=date></label>
  <label>Plan <select name=plan><option>Free<option>Team<option>Firm</select></label>
  <label>Notes <textarea name=notes></textarea></label>
  <label><input type=checkbox name=paid> Paid</label><button>Save</button></form>`;
const GOAL = "Add {name} on {plan}, paid, due {due}, noting {notes}";
const FIRST = { name: "Globex", plan: "Team", due: "2030-01-02", notes: "one\ntwo" };
const SECOND = { name: "Zoë 王", plan: "Firm", due: "2031-03-04", notes: "three" };
const types = (steps) => steps.map(({ type }) => type);

describe("recording", () => {
  test.each([false, true])("a Playwright script teaches a form (portable: %s)", async (portable) => {
    const site = await open(FORM, { executor: { portable } });
    const doer = recording(async ({ page }) => {
      await page.goto(site.url);
      await page.getByLabel("Name").fill(FIRST.name);
      await page.getByLabel("Due").fill(FIRST.due);
      await page.getByLabel("Plan").selectOption(FIRST.plan);
      await page.getByLabel("Notes").fill(FIRST.notes);
      await page.getByLabel("Paid").check();
      await page.getByText("Save").click();
    });
    const steps = await site.learn(GOAL, FIRST, doer);
    expect(types(steps)).toEqual(["fill", "fill", "select", "fill", "check", "click"]);
    expect(steps.at(-1).writes[0].carries).toContain("name");
    expectSaved(await site.replay(SECOND), { ...SECOND, paid: "on" });
  });

  test("an address, a link, a hover menu, a record and a read", async () => {
    const site = await open("<h1>Home</h1>");
    const rows = ["Acme", "Globex", "Initech"].map((name) => `<tr><td>${name}<td><a href=/c/${name}>Open</a>`);
    const customer = (name) => `<h1>${name}</h1><dl><dt>Balance<dd>${name.length * 111}</dl>
      <style>nav ul { display: none } nav:hover ul { display: block }</style><p role=status></p>
      <nav style="margin-top: 200px"><button>Account</button><ul><li><button id=close onclick="fetch('/save', { method: 'POST', body: '${name}' })
        .then(() => (document.querySelector('p').textContent = 'Closed'))">Close it</button></ul></nav>`;
    site.answer = ({ url }, response) =>
      (url === "/list" && response.end(`<table>${rows.join("")}</table>`)) ||
      (url.startsWith("/c/") && response.end(customer(url.slice(3))));
    const doer = recording(async ({ page, read }) => {
      await page.goto(`${site.url}list`);
      await page.getByRole("row", { name: "Globex" }).getByRole("link").click();
      await read(page.locator("dd"), "balance");
      await page.getByText("Account").hover();
      await page.click("#close");
    });
    expect(types(await site.learn("Close {name}", { name: "Globex" }, doer))).toEqual([
      "open",
      "click",
      "read",
      "hover",
      "click",
    ]);
    const result = await site.replay({ name: "Initech" });
    expectSaved(result, "Initech");
    expect(result.outputs).toEqual({ balance: "777" });
  });

  test("a password that the script types is kept nowhere", async () => {
    const site = await open(
      `<label>Password <input type=password onkeydown="event.key === 'Enter' && save(this.value)"></label>`,
    );
    const doer = recording(async ({ page }) => {
      await page.locator("input").pressSequentially("tulip-7731");
      await page.keyboard.press("Enter");
    });
    expect(JSON.stringify(await site.learn("Sign in", undefined, doer))).not.toMatch(/tulip|7731/);
    expectSaved(await site.replay({ password: secret("rose-12") }), "rose-12");
  });

  test("a script that throws after its commit stores nothing, and its key is not sent again", async () => {
    const site = await open(FORM);
    const doer = recording(({ page }) =>
      page
        .getByText("Save")
        .click()
        .then(() => Promise.reject(new Error("lost my way"))),
    );
    const run = () => site.agent.run("Save it", { start: site.url, doer, key: "once" });
    expect((await run()).error.message).toContain("lost my way");
    expect((await run()).status).toBe("uncertain");
    expect(site.saved).toHaveLength(1);
    expect(await site.agent.skills.list()).toEqual([]);
  });
});

test.each(["approved", "still a draft"])("a second lesson on another screen joins one that is %s", async (standing) => {
  const form = (button) =>
    `<label>Name <input id=who></label><button onclick="save(who.value)" ${button}>Save</button>`;
  const locked = `${form("disabled")}<button onclick="$('button').disabled = false; this.remove()">Unlock</button>`;
  const site = await open("");
  const teach = async (html, name, buttons) => {
    site.html = `<button onclick="$('div').hidden = false; this.replaceWith($('div'))">New</button><div hidden>${html}</div>`;
    const doer = recording(async ({ page }) => {
      await page.getByText("New").click();
      await page.getByLabel("Name").fill(name);
      for (const button of buttons) await page.getByText(button, { exact: true }).click();
    });
    const { skill, error } = await site.agent.run(`Add ${name}`, { start: site.url, doer });
    expect(error).toBeUndefined();
    return { html: site.html, id: skill.id };
  };
  const first = await teach(form(""), "Acme", ["Save"]);
  if (standing === "approved") await site.agent.skills.approve(first.id);
  const second = await teach(locked, "Globex", ["Unlock", "Save"]);
  await site.agent.skills.approve(first.id, 2);
  expect((await site.agent.skills.get(first.id)).steps.at(-1)).toMatchObject({ type: "branch" });
  for (site.html of [first.html, second.html]) expectSaved(await site.replay(undefined, { goal: "Add Zoe" }), "Zoe");
});

describe("a person", () => {
  test("types key by key, corrects a slip, and presses Done", async () => {
    const site = await open(FORM);
    const { page } = site;
    const person = async () => {
      await page.getByText("Done").waitFor();
      await page.getByLabel("Name").click({ clickCount: 3 });
      await page.keyboard.type("Globez");
      await page.keyboard.press("Backspace");
      await page.keyboard.type("x");
      await page.getByLabel("Notes").click();
      await page.keyboard.type("one\ntwo");
      await page.getByText("Save").click();
      await page.getByText("Saved").waitFor();
      await page.getByText("Done").click();
    };
    const [steps] = await Promise.all([
      site.learn("Add {name} noting {notes}", { name: "Globex", notes: "one\ntwo" }, demonstration()),
      person(),
    ]);
    expect(types(steps)).toEqual(["fill", "fill", "click"]);
    expect(await page.getByText("Done").count()).toBe(0);
    expectSaved(await site.replay({ name: "Initech", notes: "three" }), {
      name: "Initech",
      due: "",
      plan: "Free",
      notes: "three",
    });
  });

  test("who closes the window teaches nothing", async () => {
    const site = await open(FORM);
    const running = site.agent.run("Save it", { start: site.url, doer: demonstration() });
    await site.page.getByText("Done").waitFor();
    await site.page.close();
    expect((await running).error.message).toContain("closed before Done");
  });
});
