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
  "paged by a button": `<ul></ul><nav aria-label=Pagination><button disabled>Previous</button><button id=next>Next</button></nav><script>
    let at = 0; const draw = () => { $("ul").innerHTML = rows(at, at + 12); next.disabled = at >= 24 };
    next.onclick = () => fetch("/page").then(() => draw(at += 12)); draw()</script>`,
  "paged by numbered links": `<ul></ul><div></div><script>const page = Number(location.search.slice(3) || 1);
    $("ul").innerHTML = rows(page * 12 - 12, page * 12);
    $("div").innerHTML = [1, 2, 3].map((n) => n === page ? "<span>" + n + "</span>" : "<a href=?p=" + n + ">" + n + "</a>").join(" ")</script>`,
};

test.each(Object.entries(LISTS))("a record is looked for in a list that is %s", async (_name, list) => {
  const site = await open(DATA + list);
  await site.learn("Bill {name}", { name: "Client 2" }, ({ click }) => click(bill("Client 2")));
  expectSaved(await site.replay({ name: "Client 33" }), "Client 33");
  expectStopped(await site.replay({ name: "Client 99" }), "not_found");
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
