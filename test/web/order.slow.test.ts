// Texts that only their place tells apart.
import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const layout = (tag, draw) => (rows) =>
  `<${tag}>${rows.map(([name, agent = "Nobody"]) => `${draw(name, agent)}<button data-of="${name}" onclick="save(this.dataset.of)">Archive</button>`).join("")}</${tag}>`;
const LAYOUTS = {
  "table with no header": layout("table", (name, agent) => `<tr><td>${name}<td>${agent}<td>`),
  list: layout("ul", (name, agent) => `<li><b>${name}</b> <i>${agent}</i> `),
  "lines of text": layout("ul", (name, agent) => `<li>${name} – ${agent} `),
};
const ROWS = [["Acme Labs Europe"], ["Globex", "Hooli"], ["Acme Labs"], ["Initech", "Acme Labs"]];

test.each(Object.keys(LAYOUTS))("unlabelled texts that swap places: %s", async (name) => {
  const draw = LAYOUTS[name];
  const site = await open(draw(ROWS));
  await site.learn("Archive {name}", { name: "Globex" }, (hands) => hands.click("[data-of=Globex]"));
  site.html = draw(ROWS.map(([client, agent = "Nobody"]) => [agent, client]));
  for (const name of ["Acme Labs", "Hooli", "Globex"]) expectStopped(await site.replay({ name }), "condition_failed");
  // Nothing of the lesson's is left to say which of the two is the client.
  site.html = draw([
    ["Wonka", "Tyrell"],
    ["Tyrell", "Oscorp"],
  ]);
  expectStopped(await site.replay({ name: "Tyrell" }), "condition_failed");
  expectSaved(await site.replay({ name: "Wonka" }), "Wonka");
});

test("an unlabelled text is not read from another's place", async () => {
  const draw = (rows) =>
    `<ul>${rows.map((row) => `<li style="display:flex;gap:9px"><div>${row.join("</div><div>")}</div>`).join("")}</ul>`;
  const site = await open(
    draw([
      ["Acme", "$12", "$30 due"],
      ["Globex", "$40", "$9 due"],
    ]),
  );
  await site.learn("Look up {name}", { name: "Globex" }, ({ read }) => read(":text-is('$40')", "paid"));
  site.html = draw([["Hooli", "$7", "$1 due"]]);
  expect((await site.replay({ name: "Hooli" })).outputs).toEqual({ paid: "$7" });
  site.html = draw([["Hooli", "$1 due", "$7"]]);
  expect(await site.replay({ name: "Hooli" })).toMatchObject({ status: "failed", outputs: {} });
});

test("a button that shows only under the pointer moves no text", async () => {
  const row = (name) => `<li><input type=checkbox><div>${name}</div><button onclick="save('${name}')">Delete</button>`;
  const site = await open(`<style>li:not(:hover) button { display: none }</style>
    <ul>${["Buy milk", "Pay rent", "Walk the dog"].map(row).join("")}</ul>`);
  await site.learn("Delete {item}", { item: "Pay rent" }, async ({ hover, click }) => {
    await hover(":text-is('Pay rent')");
    await click("li:hover button");
  });
  expectSaved(await site.replay({ item: "Buy milk" }), "Buy milk");
});
