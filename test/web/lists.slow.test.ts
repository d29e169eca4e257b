import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const DATA = `<script>const names = Array.from({ length: 36 }, (_, n) => "Client " + n);
  const rows = (from, to) => names.slice(from, to).map((name) =>
    "<li style='height:30px'><span>" + name + "</span> <button onclick='save(this.parentNode.firstChild.textContent)'>Bill</button>").join("")</script>`;
const bill = (name) => `li:has(:text-is("${name}")) button`;

const LISTS = {
  virtualised: `<div id=view style="height:240px;overflow:auto"><div style="height:1080px"><ul style="margin:0"></ul></div></div><script>
    const draw = () => { const first = Math.floor(view.scrollTop / 30); $("ul").style.paddingTop = first * 30 + "px"; $("ul").innerHTML = rows(first, first + 9) };
    view.onscroll = draw; draw()</script>`,
  endless: `<div id=view style="height:240px;overflow:auto"><ul></ul></div><script>let count = 12; $("ul").innerHTML = rows(0, count);
    view.onscroll = () => view.scrollTop + 280 > view.scrollHeight &&
      fetch("/more").then(() => $("ul").insertAdjacentHTML("beforeend", rows(count, count += 12)))</script>`,
  "growing as the page scrolls": `<div style="height:400px"></div><ul></ul><div style="height:900px"></div><script>let count = 12; $("ul").innerHTML = rows(0, count);
    addEventListener("scroll", () => scrollY + innerHeight > document.body.scrollHeight - 50 && count < 36 &&
      fetch("/more").then(() => $("ul").insertAdjacentHTML("beforeend", rows(count, count += 12))))</script>`,
  "growing as its end comes into view": `<main style="height:500px;overflow:auto"><h1 style="height:300px">Clients</h1><ul></ul><div id=end>.</div><div style="height:900px"></div></main>
    <script>let count = 12; $("ul").innerHTML = rows(0, count);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && count < 36 &&
      setTimeout(() => $("ul").insertAdjacentHTML("beforeend", rows(count, count += 12)), 100)).observe(end)</script>`,
  "paged by a button": `<ul></ul><nav aria-label=Pagination><button id=back>Previous</button><button id=next>Next</button></nav><script>
    let at = 0; const draw = () => { $("ul").innerHTML = rows(at, at + 12); next.disabled = at >= 24; back.disabled = !at };
    back.onclick = () => draw(at -= 12);
    next.onclick = () => fetch("/page").then(() => draw(at += 12)); draw()</script>`,
  "paged one way only": `<ul></ul><button id=next>Next page</button><script>
    let at = 0; const draw = () => { $("ul").innerHTML = rows(at, at + 12); next.hidden = at >= 24 };
    next.onclick = () => draw(at += 12); draw()</script>`,
  "paged by numbered links": `<ul></ul><div></div><script>const page = Number(location.search.slice(3) || 1);
    $("ul").innerHTML = rows(page * 12 - 12, page * 12);
    $("div").innerHTML = [1, 2, 3].map((n) => n === page ? "<span>" + n + "</span>" : "<a href=?p=" + n + ">" + n + "</a>").join(" ")</script>`,
};

test.each(Object.entries(LISTS))("a record and its twin are looked for in a list that is %s", async (_name, list) => {
  const site = await open(DATA + list);
  await site.learn("Bill {name}", { name: "Client 2" }, ({ click }) => click(bill("Client 2")));
  expectSaved(await site.replay({ name: "Client 33" }), "Client 33");
  expectStopped(await site.replay({ name: "Client 99" }), "not_found");
  site.html = `${DATA}<script>names[30] = names[3]</script>${list}`;
  expectStopped(await site.replay({ name: "Client 3" }), "ambiguous");
  expectSaved(await site.replay({ name: "Client 4" }), "Client 4");
});

test("the doer's paging is no part of the skill", async () => {
  const site = await open(DATA + LISTS["paged by a button"]);
  const steps = await site.learn("Bill Client 30", undefined, async ({ click }) => {
    for (const selector of ["#next", "#next", bill("Client 30")]) await click(selector);
  });
  expect(steps).toHaveLength(1);
  expectSaved(await site.replay(undefined, { goal: "Bill Client 1" }), "Client 1");
});

test("a wizard's Next is not taken for a pager", async () => {
  const site =
    await open(`${DATA}<ul></ul><div>Step 1 of 3 <button>Previous</button><button onclick="save('next')">Next</button></div>
    <script>$("ul").innerHTML = rows(0, 3)</script>`);
  await site.learn("Bill {name}", { name: "Client 2" }, ({ click }) => click(bill("Client 2")));
  expectStopped(await site.replay({ name: "Client 33" }), "not_found");
});

test("what was entered before a list was paged through is entered again", async () => {
  const list = LISTS["paged by numbered links"];
  const site = await open(
    `${DATA.replace(/save\((.*?)\)/, "save([note.value, $1])")}<label>Note <input id=note></label>${list}`,
  );
  await site.learn("Bill {name} with {note}", { name: "Client 2", note: "Soon" }, async ({ click, fill }) => {
    await fill("#note", "Soon");
    await click(bill("Client 2"));
  });
  expectSaved(await site.replay({ name: "Client 5", note: "Now" }), ["Now", "Client 5"]);
});

const BILLS = (
  count,
) => `<script>const bills = Array.from({ length: ${count} }, (_, n) => ["Client " + n, n % 11 === 1 ? "Overdue" : "Open"]);
  const row = ([name, status], n) => "<tr style='height:30px'><td>" + name + "<td>" + status + "<td><button onclick='save(this.closest(\\"tr\\").cells[0].textContent)'>Remind</button>";
  const rows = (from, to) => bills.slice(from, to).map(row).join("")</script>`;
const TABLE = "<table><thead><tr><th>Customer<th>Status<th>Action<tbody></table>";
const TABLES = {
  virtualised: `<div id=view style="height:240px;overflow:auto"><div id=room>${TABLE}</div></div><script>room.style.cssText = "box-sizing:border-box;height:" + (bills.length + 1) * 32 + "px";
    const draw = () => { const first = Math.floor(view.scrollTop / 32); room.style.paddingTop = first * 32 + "px"; $("tbody").innerHTML = rows(first, first + 9) };
    view.onscroll = draw; draw()</script>`,
  "loaded as the page scrolls": `<div style="height:400px"></div>${TABLE}<div id=end>.</div><script>let count = 12; $("tbody").innerHTML = rows(0, count);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && count < bills.length &&
      fetch("/more").then(() => $("tbody").insertAdjacentHTML("beforeend", rows(count, count += 12)))).observe(end)</script>`,
  paged: `${TABLE}<ul class=pagination></ul><script>const page = Number(location.search.slice(3) || 1); $("tbody").innerHTML = rows(page * 12 - 12, page * 12);
    for (let n = 1; n * 12 - 12 < bills.length; n++) $("ul").innerHTML += "<li class='page-item " + (n === page ? "active" : "") + "'><a href=?p=" + n + ">" + n + "</a>"</script>`,
};

test.each(Object.entries(TABLES))("a loop reaches every row of a table that is %s", async (_name, table) => {
  const site = await open(`<h1>Invoices</h1>${BILLS(3)}${table}`);
  await site.learn("Remind every overdue customer", undefined, ({ click }) => click("tr:has-text('Overdue') button"));
  site.html = `<h1>Invoices</h1>${BILLS(36)}${table}`;
  expectSaved(await site.replay(), "Client 1", "Client 12", "Client 23", "Client 34");
});

test.each(Object.entries(TABLES))("a read gives every row of a table that is %s", async (_name, table) => {
  const site = await open(`<h1>Invoices</h1>${BILLS(3)}${table}`);
  await site.learn("Read the invoices", undefined, async ({ observe, act }) => {
    const { ref } = (await observe()).elements.find(({ role }) => role === "table");
    await act({ type: "read", at: { ref }, as: "invoices", kind: "table" });
  });
  site.html = `<h1>Invoices</h1>${BILLS(36)}${table}`;
  const { outputs } = await site.replay();
  expect(outputs.invoices.map(({ Customer }) => Customer)).toEqual(Array.from({ length: 36 }, (_, n) => `Client ${n}`));
});

test("a row's menu that closes on a scroll stays open, and a page that does not listen is not scrolled", async () => {
  const page = (
    script,
  ) => `${DATA}<ul></ul><script>$("ul").innerHTML = rows(0, 36).replaceAll("save(this.parentNode.firstChild.textContent)", "ask(this)");
    const ask = (button) => button.insertAdjacentHTML("afterend", "<span role=menu><button role=menuitem onclick='save(this.closest(\\"li\\").firstChild.textContent)'>Now</button></span>");
    ${script}</script>`;
  const site = await open(page(""));
  await site.learn("Bill {name}", { name: "Client 2" }, ({ click, press }) =>
    click(bill("Client 2")).then(() => press("Now")),
  );
  site.html = page(`addEventListener("scroll", () => $("[role=menu]")?.remove())`);
  const result = await site.replay({ name: "Client 0" });
  expectSaved(result, "Client 0");
  expect(result.steps.map(({ rung }) => rung)).toEqual(["exact", "exact"]);
  site.html = page(`document.addEventListener("scroll", () => post("scrolled"), true)`);
  expectSaved(await site.replay({ name: "Client 1" }), "Client 1");
});

test("a list that differs from the last one only in its numbers is loaded afresh", async () => {
  const page = (total) => `<div style="height:400px"></div><ul></ul><script>
    const row = (id) => "<li style='height:30px'><span>Order " + id + "</span> <button onclick='show(" + id + ")'>Open</button>";
    const rows = (from) => Array.from({ length: 12 }, (_, n) => row(from + n)).join("");
    let left = 0;
    const show = (id) => id < 200 ? ($("ul").innerHTML = rows(200), left = ${total - 12}, $("#said").textContent = "Linked orders") : save(id);
    $("ul").innerHTML = rows(100);
    addEventListener("scroll", () => left > 0 && scrollY + innerHeight > document.body.scrollHeight - 50 &&
      (left = 0, $("ul").insertAdjacentHTML("beforeend", rows(201))))</script>`;
  const site = await open(page(12));
  await site.learn("Open {first} and then {second}", { first: "Order 102", second: "Order 203" }, async ({ click }) => {
    await click(bill("Order 102"));
    await click(bill("Order 203"));
  });
  site.html = page(24);
  expectStopped(await site.replay({ first: "Order 102", second: "Order 201" }), "ambiguous");
});
