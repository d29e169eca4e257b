import { describe, expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const GOAL = "Archive {name}";
const button = (name) => `<button data-of="${name}" onclick="save(this.dataset.of)">Archive</button>`;
const each = (rows, draw) => rows.map(([name, agent = "Nobody"]) => draw(name, agent)).join("");
const LAYOUTS = {
  table: (rows) =>
    `<table><tr><th>Client<th>Agent<th></tr>${each(rows, (name, agent) => `<tr><td>${name}<td>${agent}<td>${button(name)}`)}</table>`,
  "table with no header": (rows) =>
    `<table>${each(rows, (name, agent) => `<tr><td>${name}<td>${agent}<td>${button(name)}`)}</table>`,
  list: (rows) => `<ul>${each(rows, (name, agent) => `<li><b>${name}</b> <i>${agent}</i> ${button(name)}`)}</ul>`,
  "lines of text": (rows) => `<ul>${each(rows, (name, agent) => `<li>${name} – ${agent} ${button(name)}`)}</ul>`,
  "rows that are clicked": (rows) =>
    `<table>${each(rows, (name, agent) => `<tr data-of="${name}" onclick="save(this.dataset.of)"><td class=pad>${name}<td class=pad width=500>${agent}`)}</table>`,
  "cards that are links": (rows) =>
    each(
      rows,
      (name, agent) =>
        `<a href=# style="display:block" data-of="${name}" onclick="save(this.dataset.of)"><h3>${name}</h3><p>${agent}</p></a>`,
    ),
  "links named by a serial number": (rows) =>
    `<table>${each(rows, (name, agent) => `<tr><td><a href=# data-of="${name}" onclick="save(this.dataset.of)">INV-${name.length}</a><td>${name}<td>${agent}`)}</table>`,
  "cards of divs": (rows) =>
    `<div>${each(rows, (name, agent) => `<div><div><h3>${name}</h3><p>${agent}</p></div><div>${button(name)}<button>Edit</button></div></div>`)}</div>`,
};
const ROWS = [["Acme Labs Europe"], ["Globex", "Hooli"], ["Acme Labs"], ["Initech", "Acme Labs"]];
const archiveGlobex = (site) => site.learn(GOAL, { name: "Globex" }, (hands) => hands.click("[data-of=Globex]"));

describe("the right record or none", () => {
  test.each(Object.entries(LAYOUTS))("%s", async (_name, draw) => {
    const site = await open(draw(ROWS));
    await archiveGlobex(site);
    site.html = draw(ROWS.toReversed());
    expectSaved(await site.replay({ name: "Acme Labs" }), "Acme Labs");
    // Hooli is only somebody's agent.
    expectStopped(await site.replay({ name: "Hooli" }), "not_found");
  });

  test("twins are ambiguous", async () => {
    const site = await open(LAYOUTS.table([...ROWS, ["Initech"]]));
    await archiveGlobex(site);
    expectStopped(await site.replay({ name: "Initech" }), "ambiguous");
  });

  test("a link named by its record, with inferred parameters", async () => {
    const links = ["Report 2019", "Report", "Budget"].map((name) => `<p><a href="/${name}">${name}</a>`).join("");
    const site = await open(links);
    site.answer = ({ url }) => {
      const name = decodeURI(url.slice(1));
      if (name) site.html = `<h1>${name}</h1>${button(name)}`;
      else site.html = links;
    };
    await site.learn("Archive the document Budget", undefined, async (hands) => {
      await hands.click("text=Budget");
      await hands.click("button");
    });
    expectSaved(await site.replay(undefined, { goal: "Archive the document Report" }), "Report");
  });

  const CARDS = {
    "plain cards": "<div><span>HIT</span> PRESS</div>",
    "cards with headings": "<div><h3>HIT</h3><p>Client</p>PRESS</div>",
  };
  test.each(Object.entries(CARDS))("a debounced search with highlighted hits in %s", async (_name, card) => {
    const site = await open(`<input type=search aria-label=Search><h2></h2><div id=hits></div><script>
      let timer;
      $("input").oninput = ({ target: { value } }) => {
        clearTimeout(timer);
        timer = setTimeout(() => {
          $("h2").textContent = "Results for " + value;
          $("#hits").innerHTML = ["Acme Labs Europe", "Acme Labs", "Globex", "Initech Asia"]
            .filter((name) => name.includes(value))
            .map((name) => \`${card.replace("PRESS", button("NAME"))}\`
              .replace("HIT", name.replace(value, "<mark>$&</mark>")).replace("NAME", name))
            .join("");
        }, 80);
      };</script>`);
    await site.learn(GOAL, { name: "Globex" }, async (hands) => {
      await hands.fill("input", "Globex");
      await hands.click("[data-of=Globex]");
    });
    expectStopped(await site.replay({ name: "Initech" }));
    expectSaved(await site.replay({ name: "Acme Labs" }), "Acme Labs");
  });

  const SWAP = `const [a, b] = [...document.querySelectorAll("li")].slice(1, 3); const swap = (x, y, key) => ([x[key], y[key]] = [y[key], x[key]]);
    swap(a.firstChild, b.firstChild, "textContent"); swap(a.querySelector("button").dataset, b.querySelector("button").dataset, "of");`;
  test.each([
    ["rows are recycled as the pointer arrives", "pointermove", SWAP],
    ["rows are recycled as the button goes down", "mousedown", SWAP],
    ["the layout shifts as the pointer arrives", "pointermove", `$("ul").prepend($("li:last-child"))`],
  ])("%s", async (_name, event, change) => {
    const site = await open(LAYOUTS.list(ROWS));
    await archiveGlobex(site);
    await site.page.mouse.move(700, 500);
    site.html += `<script>$("ul").addEventListener("${event}", () => { ${change} }, { once: true })</script>`;
    expectSaved(await site.replay({ name: "Acme Labs" }), "Acme Labs");
  });

  test("a button that acts as it goes down is pressed once, and reported as sent", async () => {
    const site = await open(LAYOUTS.list(ROWS).replaceAll('onclick="', `onmousedown="this.textContent = 'Restore'; `));
    await archiveGlobex(site);
    expectSaved(await site.replay({ name: "Initech" }), "Initech");
  });

  test("a confirm dialog must be about the same record", async () => {
    const page = (subject) => `${LAYOUTS.table(ROWS).replaceAll("save(", "ask(")}
      <dialog><p></p><button onclick="$('dialog').close()">Cancel</button><button id=yes>Yes</button></dialog><script>
      function ask(asked) {
        const name = ${subject};
        $("dialog p").textContent = "Archive " + name + " (" + name.toUpperCase().slice(0, 3) + ")?";
        $("#yes").onclick = () => ($("dialog").close(), save(name));
        $("dialog").showModal();
      }</script>`;
    const site = await open(page("asked"));
    await site.learn(GOAL, { name: "Globex" }, async (hands) => {
      await hands.click("[data-of=Globex]");
      await hands.click("#yes");
    });
    expectSaved(await site.replay({ name: "Initech" }), "Initech");
    site.html = page("'Acme Labs Europe'");
    expectStopped(await site.replay({ name: "Acme Labs" }));
  });

  test("a row is ticked, and then a button elsewhere acts on it", async () => {
    const site =
      await open(`<table>${each(ROWS, (name) => `<tr><td><input type=checkbox value="${name}"><td>${name}`)}</table>
      <button onclick="save([...document.querySelectorAll(':checked')].map((box) => box.value))">Archive</button>`);
    await site.learn(GOAL, { name: "Globex" }, ({ click }) => click("[value=Globex]").then(() => click("button")));
    expectSaved(await site.replay({ name: "Acme Labs" }), ["Acme Labs"]);
  });

  test("the same button in two rows makes two commits", async () => {
    const site = await open(LAYOUTS.table(ROWS).replaceAll("<button", "<a href=/help>Help</a><button"));
    await site.learn("Archive {first} and {second}", { first: "Globex", second: "Initech" }, async ({ click }) => {
      await click("[data-of=Globex]");
      await click("[data-of=Initech]");
    });
    expectSaved(await site.replay({ first: "Initech", second: "Globex" }), "Initech", "Globex");
  });

  test("the last row is scrolled clear of a fixed bar", async () => {
    const many = Array.from({ length: 60 }, (_, index) => [`Client ${index}`]);
    const bar = `<div style="position:fixed;inset:auto 0 0;height:60px;background:#eee" onclick="save('bar')">Bar</div>`;
    const site = await open(`${LAYOUTS.list([...ROWS, ...many])}<div style="height:40px"></div>${bar}`);
    await archiveGlobex(site);
    expectSaved(await site.replay({ name: "Client 59" }), "Client 59");
  });
});

describe("judgement is not frozen", () => {
  test.each(["table", "list", "cards that are links", "cards of divs"])(
    "the oldest in %s stays a question",
    async (name) => {
      const draw = LAYOUTS[name];
      const site = await open(
        draw([
          ["Acme", "2021"],
          ["Globex", "2019"],
        ]),
      );
      await site.learn("Archive the oldest client", undefined, (hands) => hands.click("[data-of=Globex]"));
      expectStopped(await site.replay());
    },
  );

  test("the oldest stays a question when there was only one", async () => {
    const site = await open(
      `<table><tr><th>Client<th>Since<tr><td><a href=# onclick="save('Acme')">Acme</a><td>2021</table>`,
    );
    await site.learn("Archive the oldest client", undefined, (hands) => hands.click("a"));
    expectStopped(await site.replay());
  });

  test("a read from a card is that card's", async () => {
    const card = (name, price) => `<div><h3>${name}</h3><span class=price>${price}</span></div>`;
    const site = await open(card("Pen", "$2") + card("Ink", "$5"));
    await site.learn("Price of {item}", { item: "Pen" }, (hands) => hands.read(".price", "price"));
    site.html = card("Ink refill", "$1") + card("Ink", "$7") + card("Pen", "$3");
    expect((await site.replay({ item: "Ink" })).outputs).toEqual({ price: "$7" });
  });

  test("reads give today's values", async () => {
    const page = (
      a,
      b,
      owner,
      total,
    ) => `<table><tr><th>Client<th>Due<tr><td>Acme<td id=a>${a}<tr><td>Globex<td>${b}</table>
      <dl><dt>Owner<dd>${owner}<dt>Region<dd>North</dl><p class=sum>Total: ${total}</p>`;
    const site = await open(page("10.00", "20.00", "Ann", "30.00"));
    await site.learn("Look up {name}", { name: "Acme" }, async (hands) => {
      await hands.read("#a", "due");
      await hands.read("dd", "owner");
      await hands.read(".sum", "total");
    });
    site.html = page("1.00", "2.50", "Bob", "3.50");
    expect((await site.replay({ name: "Globex" })).outputs).toEqual({
      due: "2.50",
      owner: "Bob",
      total: "Total: 3.50",
    });
  });
});
