// Kinds of step that pages written by others showed to be lost, frozen or misread.
import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const field = (type) => `<input type=${type} aria-label=When><button onclick="save($('input').value)">Book</button>`;

test("a date given in parts is put together from each run's parts", async () => {
  const site = await open(field("date"));
  await site.learn("Book {month}/{day}/{year}", { month: "03", day: "25", year: "2030" }, async (hands) => {
    await hands.fill("input", "2030-03-25");
    await hands.click("button");
  });
  expectSaved(await site.replay({ month: "11", day: "02", year: "2031" }), "2031-11-02");
});

test("a time is rewritten for a 24-hour field, unless its half of the day is unknown", async () => {
  const site = await open(field("time"));
  await site.learn("Book {time}", { time: "4:05 PM" }, async (hands) => {
    await hands.fill("input", "16:05");
    await hands.click("button");
  });
  expectSaved(await site.replay({ time: "12:30 AM" }), "00:30");
  expectStopped(await site.replay({ time: "4:05" }), "refused");
});

test("a radio button with no label goes by its value", async () => {
  const radios = [1, 2, 3].map((value) => `<input type=radio name=stars value=${value}>`).join("");
  const site = await open(`<div>${radios}</div><button onclick="save($(':checked').value)">Rate</button>`);
  await site.learn("Give {stars} stars", { stars: "2" }, async (hands) => {
    await hands.click("[value='2']");
    await hands.click("button");
  });
  expectSaved(await site.replay({ stars: "3" }), "3");
  expectStopped(await site.replay({ stars: "4" }));
});

test("a paragraph is selected whatever it says", async () => {
  const page = (text) => `<p id=quote>${text}</p>
    <button onmousedown="event.preventDefault()" onclick="save(getSelection().toString().trim())">Share</button>`;
  const site = await open(page("Old words here"));
  await site.learn("Select the paragraph and share it", {}, async (hands) => {
    await hands.act({
      type: "click",
      at: { x: 20, y: (await site.page.locator("#quote").boundingBox()).y + 5 },
      count: 3,
    });
    await hands.click("button");
  });
  site.html = page("Something new");
  expectSaved(await site.replay({}), "Something new");
});

test("a double click that only selects its item is made again", async () => {
  const page = (ignored) => `<script>let ignored = ${ignored}</script>
    <p id=item onclick="location.hash = 'item'; $('#said').textContent = 'Selected'"
      ondblclick="if (ignored-- <= 0) $('#editor').hidden = false">Notes</p>
    <div id=editor hidden><input aria-label=Title><button onclick="save($('input').value)">Save</button></div>`;
  const site = await open(page(0));
  await site.learn("Retitle the notes as {title}", { title: "Plans" }, async (hands) => {
    await hands.act({
      type: "click",
      at: { x: 20, y: (await site.page.locator("#item").boundingBox()).y + 5 },
      count: 2,
    });
    await hands.fill("input", "Plans");
    await hands.click("button");
  });
  site.html = page(1);
  const result = await site.replay({ title: "Ideas" });
  expectSaved(result, "Ideas");
  expect(result.mode).toBe("replay");
});

test("a code that is read is not the label of the field beside it", async () => {
  const page = (code) => `<p id=code>${code}</p><input><button onclick="save($('input').value)">Send</button>`;
  const site = await open(page("aXb"));
  await site.learn("Copy the code into the field", {}, async (hands) => {
    await hands.read("#code", "code");
    await hands.fill("input", "aXb");
    await hands.click("button");
  });
  site.html = page("K7q");
  expectSaved(await site.replay({}), "K7q");
});

test("a double click that the doer had to make again is one step", async () => {
  const site = await open(`<script>let ignored = 1</script>
    <p id=item onclick="$('#said').textContent = 'Selected'"
      ondblclick="if (ignored-- <= 0) $('#editor').hidden = false">Notes</p>
    <div id=editor hidden><input aria-label=Title><button onclick="save($('input').value)">Save</button></div>`);
  const steps = await site.learn("Retitle the notes as {title}", { title: "Plans" }, async (hands) => {
    const at = { x: 20, y: (await site.page.locator("#item").boundingBox()).y + 5 };
    await hands.act({ type: "click", at, count: 2 });
    await hands.act({ type: "click", at, count: 2 });
    await hands.fill("input", "Plans");
    await hands.click("button");
  });
  expect(steps.map(({ type }) => type)).toEqual(["click", "fill", "click"]);
  site.html = site.html.replace("ignored = 1", "ignored = 0");
  expectSaved(await site.replay({ title: "Ideas" }), "Ideas");
});

test.for([
  ["a long chain of requests", `for (const part of "abcdefgh") await fetch("/" + part); await fetch("/slow");`],
  [
    "long stretches of the app's own code",
    `for (let turn = 0; turn < 12; turn++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      for (const end = Date.now() + (turn < 7 ? 0 : 400); Date.now() < end; );
    }`,
  ],
])("a list that arrives after %s is waited for", async ([, loading]) => {
  const page = (wait) => `<ul aria-label=Flows><li>Main <button>Stop</button></ul><script>(async () => {
    ${wait}
    for (const name of ["Alerts", "Billing"])
      $("ul").insertAdjacentHTML("beforeend", \`<li>\${name} <button onclick="save('\${name}')">Stop</button>\`);
  })()</script>`;
  const site = await open(page(""));
  site.answer = ({ url }, response) => url === "/slow" && setTimeout(() => response.end(), 2000);
  await site.learn("Stop {flow}", { flow: "Alerts" }, (hands) => hands.click("li:nth-child(2) button"));
  site.html = page(loading);
  expectSaved(await site.replay({ flow: "Billing" }), "Billing");
});
