// One small page for each kind of fault that third-party apps have shown.
import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

test("a word that a script has made into a link is a target of its own", async () => {
  const site = await open(`<style>.go { cursor: pointer }</style>
    <p onclick="event.target.className && save(event.target.textContent)">See <span class=go>prices</span> or <span class=go>terms</span> first.</p>`);
  await site.learn("Follow {word}", { word: "prices" }, (hands) => hands.click(".go"));
  expectSaved(await site.replay({ word: "terms" }), "terms");
});

test("a shape in a diagram goes by its caption, which lets the pointer through", async () => {
  const shape = (name, y) => `<g onclick="save('${name}')"><rect y=${y} width=200 height=40 fill=silver></rect>
    <g><text x=10 y=${y + 25} pointer-events=none>${name}</text></g></g>`;
  const site = await open(`<svg>${shape("Pump", 0)}${shape("Valve", 50)}${shape("Valve 2", 100)}</svg>`);
  await site.learn("Inspect {part}", { part: "Pump" }, (hands) => hands.click("text"));
  expectSaved(await site.replay({ part: "Valve" }), "Valve");
  expectStopped(await site.replay({ part: "Tank" }));
});

test("a tab is reached through the presentational link that fills it", async () => {
  const tab = (name) =>
    `<li role=tab onclick="save('${name}')"><a role=presentation href=# style=display:block>${name}</a>`;
  const site = await open(`<ul role=tablist>${tab("North")}${tab("South")}</ul>`);
  await site.learn("Show {region}", { region: "North" }, (hands) => hands.click("a"));
  expectSaved(await site.replay({ region: "South" }), "South");
});

test("a word that is spelled in one span a letter is read whole", async () => {
  const site = await open("<div id=code><span>a</span><span>7</span><span>K</span></div>");
  await site.learn("Read the code", {}, (hands) => hands.read("#code", "code"));
  site.html = "<div id=code><span>Z</span><span>q</span></div>";
  expect((await site.replay({})).outputs).toEqual({ code: "Zq" });
});

test("closing a dialog is a step when it is the whole task", async () => {
  const site = await open(`<div role=dialog>Welcome<button onclick="this.parentNode.remove()">Close</button></div>`);
  await site.learn("Close the welcome", {}, (hands) => hands.click("button"));
  expect((await site.replay({})).status).toBe("succeeded");
  expect(await site.page.locator("[role=dialog]").count()).toBe(0);
});

test.each([
  ["after a text", "<p><b>City</b><input></p><p><b>Street</b><input></p>"],
  ["in a row", "<table><tr><th>City<td><input><tr><th>Street<td><input></table>"],
])("a field with no name, %s, is the same field once filled, and is read back", async (_, form) => {
  const site = await open(`${form}<button onclick="save($('input').value)">Save</button>`);
  await site.learn("Set the city to {city}", { city: "Leeds" }, async (hands) => {
    await hands.fill("input", "Leeds");
    await hands.click("button");
  });
  expectSaved(await site.replay({ city: "York" }), "York");
  site.html = site.html.replace("<input>", "<input maxlength=3>");
  expectStopped(await site.replay({ city: "York" }));
});

test("a sentence that quotes a value is not taken for a field's label", async () => {
  const page = (word) =>
    `<p>Please type ${word} to go on.</p><input id=word><button onclick="save(word.value)">Go</button>`;
  const site = await open(page("plum"));
  await site.learn("Confirm with {word}", { word: "plum" }, async (hands) => {
    await hands.fill("input", "plum");
    await hands.click("button");
  });
  site.html = page("pear");
  const result = await site.replay({ word: "pear" });
  expectSaved(result, "pear");
  expect(result.steps.map(({ rung }) => rung)).toEqual(["exact", "exact"]);
});

test("one of two buttons of a name goes by the field that it follows", async () => {
  const adder = (name) =>
    `<div><input placeholder=${name} id=${name}><button onclick="save('${name} ' + ${name}.value)">Add</button></div>`;
  const site = await open(adder("tag") + adder("field"));
  await site.learn("Label it {text}", { text: "red" }, async (hands) => {
    await hands.fill("#tag", "red");
    await hands.click("button");
  });
  site.html = adder("field") + adder("tag");
  expectSaved(await site.replay({ text: "blue" }), "tag blue");
});

test("a value may name an element through the end of its id", async () => {
  const seats = [1, 2, 12].map((seat) => `<button id=seat-${seat} onclick="save({ seat: ${seat} })">Take</button>`);
  const site = await open(seats.join(""));
  await site.learn("Take seat {seat}", { seat: "12" }, (hands) => hands.click("#seat-12"));
  expectSaved(await site.replay({ seat: "2" }), { seat: 2 });
  expectStopped(await site.replay({ seat: "3" }));
});

test("a serial number in a label may differ, unless the goal gives it", async () => {
  const page = (serial) => `<button onclick="save('${serial}')">Pack order ${serial}</button>`;
  const site = await open(page("#7"));
  await site.learn("Pack order #7", {}, (hands) => hands.click("button"));
  await site.learn("Pack the waiting order", {}, (hands) => hands.click("button"));
  site.html = page("#8");
  expectSaved(await site.replay({}), "#8");
  expectStopped(await site.replay({}, { goal: "Pack order #7" }));
});

test("a day in a calendar is not tied to its weekday", async () => {
  const week = (days) =>
    `<tr>${days.map((day) => `<td><a href=# onclick="save({ day: ${day} })">${day}</a>`).join("")}`;
  const site = await open(`<table><thead><tr><th>Mo<th>Tu<tbody>${week([1, 2])}${week([8, 9])}</table>`);
  await site.learn("Book day {day}", { day: "1" }, (hands) => hands.click("a"));
  expectSaved(await site.replay({ day: "9" }), { day: 9 });
});
