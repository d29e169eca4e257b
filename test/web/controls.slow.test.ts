import { describe, expect, test } from "vitest";
import { secret } from "../../src/index.js";
import { expectSaved, expectStopped, open } from "./harness.js";

describe("controls", () => {
  test("Send is not pressed in place of Clear", async () => {
    const send = `<button onclick="save('send')">Send</button>`;
    const site = await open(`${send}<button id=clear onclick="save('clear')">Clear</button>`);
    await site.learn("Clear the form", undefined, ({ click }) => click("#clear"));
    site.html = send;
    expectStopped(await site.replay(), "target_missing");
  });

  test("fields keep their identity when they swap places and ids", async () => {
    const page = (...labels) =>
      `${labels.map((label, index) => `<div><span>${label}</span><input id=f${index} data-is=${label}></div>`).join("")}
      <button onclick="save([$('[data-is=City]').value, $('[data-is=County]').value])">Save</button>`;
    const site = await open(page("City", "County"));
    await site.learn("Move to {city}", { city: "Leeds" }, ({ fill, click }) =>
      fill("#f0", "Leeds").then(() => click("button")),
    );
    site.html = page("County", "City");
    expectSaved(await site.replay({ city: "Zoë 王" }), ["Zoë 王", ""]);
  });

  test.each([
    ["roles", "role=combobox aria-label=Status", "role=listbox", "role=option"],
    ["no roles", "class=display", "", "class=choice"],
  ])("an option is told from the display of a drop-down with %s", async (_name, display, list, option) => {
    const page = (status) => `<div id=shown ${display} onclick="$('#list').hidden = false">${status}</div>
      <div id=list ${list} hidden onclick="$('#shown').textContent = event.target.textContent; this.hidden = true">
      ${["Open", "Shipped", "Lost"].map((each) => `<div ${option}>${each}</div>`).join("")}</div>
      <button onclick="save([$('#shown').textContent, $('#list').hidden])">Save</button>`;
    const site = await open(page("Open"));
    await site.learn("Mark it {status}", { status: "Shipped" }, async ({ click }) => {
      for (const selector of ["#shown", "#list >> text=Shipped", "button"]) await click(selector);
    });
    expectSaved(await site.replay({ status: "Lost" }), ["Lost", true]);
    site.html = page("Shipped");
    expectSaved(await site.replay({ status: "Shipped" }), ["Shipped", true]);
  });

  test("a suggestion is picked by its whole name", async () => {
    const site = await open(`<input role=combobox aria-label=City><ul role=listbox></ul>
      <button onclick="save($('input').dataset.picked)">Save</button><script>
      $("input").oninput = ({ target: { value } }) => fetch("/hints").then(() => $("ul").innerHTML = ["New York", "York", "Leeds"]
        .filter((city) => city.includes(value)).map((city) => "<li role=option>" + city.replace(value, "<b>$&</b>")).join(""));
      $("ul").onclick = ({ target }) => {
        $("input").value = $("input").dataset.picked = target.closest("li").textContent;
        $("ul").innerHTML = "";
      }</script>`);
    await site.learn("Move to Leeds", undefined, async ({ fill, click }) => {
      await fill("input", "Leeds");
      await click("li");
      await click("button");
    });
    expectSaved(await site.replay(undefined, { goal: "Move to York" }), "York");
    expectStopped(await site.replay(undefined, { goal: "Move to New" }));
  });

  test("a menu that opens on hover, and a rich-text editor", async () => {
    const site = await open(`<style>#menu button { display: none } #menu:hover button { display: block }</style>
      <div contenteditable aria-label=Description><p>Old</p><p>text</p></div>
      <div id=menu><span>Actions</span><button onclick="save($('[contenteditable]').innerText.trim())">Save</button></div>`);
    await site.learn("Describe it as {text}", { text: "Blue" }, async ({ fill, hover, click }) => {
      await fill("[contenteditable]", "Blue");
      await hover("#menu span");
      await click("button");
    });
    await site.page.mouse.move(700, 500);
    expectSaved(await site.replay({ text: "Red & <round>" }), "Red & <round>");
  });

  test("a password is typed in a frame, and appears in no skill or result", async () => {
    const site =
      await open(`<iframe srcdoc="<input type=password aria-label=Password style='width:100%;height:90px'>"></iframe>
      <button onclick="save(frames[0].document.querySelector('input').value)">Sign in</button>`);
    const steps = await site.learn("Sign in with {pass}", { pass: secret("tulip-7731") }, async ({ fill, click }) => {
      await fill("iframe", "{pass}");
      await click("button");
    });
    const { saved, ...result } = await site.replay({ pass: secret("tulip-42") });
    expect(saved).toEqual(["tulip-42"]);
    expect(JSON.stringify([steps, result])).not.toContain("tulip");
  });
});

describe("interruptions", () => {
  const TASK = `<button id=task onclick="save('task')">Publish</button>`;
  const banner = (attributes, ...labels) => `<div ${attributes} style="position:fixed;inset:0;background:#fff">
    <p>We use cookies.</p>${labels.map((label) => `<button onclick="window.chosen = this.textContent; this.parentNode.remove()">${label}</button>`).join("")}</div>`;
  const publish = (site) => site.learn("Publish it", undefined, ({ click }) => click("#task"));

  test("a banner is declined, whatever its role", async () => {
    const site = await open(TASK);
    await publish(site);
    for (const role of ["", "role=dialog", "role=dialog aria-modal=true", "role=region aria-label=Privacy"]) {
      site.html = TASK + banner(role, "Accept all", "Reject all");
      expectSaved(await site.replay(), "task");
      expect(await site.page.evaluate("chosen")).toBe("Reject all");
    }
  });

  test("a banner that can only be accepted needs confirm", async () => {
    let agrees = false;
    const site = await open(TASK, { confirm: () => agrees });
    await publish(site);
    site.html = TASK + banner("", "Accept all");
    expectStopped(await site.replay(), "blocked");
    agrees = true;
    expectSaved(await site.replay(), "task");
  });

  test.each([
    ["role=dialog", "Accept all"],
    ["", "Reject all"],
  ])("a banner (%s) that the doer closed by %s is no part of the skill", async (role, label) => {
    const site = await open(TASK + banner(role, "Accept all", "Reject all"));
    await site.learn("Publish it", undefined, ({ click }) => click(`text=${label}`).then(() => click("#task")));
    expectSaved(await site.replay(), "task");
    site.html = TASK;
    expectSaved(await site.replay(), "task");
  });
});
