// Arrow keys count positions, and a position is no identity.
import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const press = async (hands, ...keys) => {
  for (const each of keys) await hands.act({ type: "key", keys: each });
};

test("an option of a drop-down that was reached by arrows is chosen by its label", async () => {
  const page = (...plans) =>
    `<label>Plan <select autofocus>${plans.map((plan) => `<option>${plan}`).join("")}</select></label>
     <button onclick="save($('select').value)">Save</button>`;
  const site = await open(page("Free", "Plus", "Gold"));
  const steps = await site.learn("Take the {plan} plan", { plan: "Gold" }, async (hands) => {
    await press(hands, "ArrowDown", "ArrowDown");
    await hands.click("button");
  });
  expect(steps.map(({ type }) => type)).toEqual(["select", "click"]);
  site.html = page("Free", "Trial", "Team", "Gold", "Plus");
  expectSaved(await site.replay({ plan: "Plus" }), "Plus");
});

test("what arrows selected or counted to is checked before the commit", async () => {
  const page = (seats, ...names) => `<div role=listbox aria-label=Clients tabindex=0 autofocus>
    ${names.map((name) => `<div role=option aria-selected=false>${name}</div>`).join("")}</div>
    <label>Seats <input type=number value=${seats}></label>
    <button onclick="save([$('[aria-selected=true]').textContent, $('input').value])">Save</button><script>
    let at = -1;
    $("[role=listbox]").onkeydown = ({ key, target }) => {
      if (key === "ArrowDown") [...target.children].forEach((each, index) => (each.ariaSelected = index === at + 1));
      if (key === "ArrowDown") at++;
    };</script>`;
  const site = await open(page(1, "Ann", "Bob"));
  await site.learn("Give Bob 2 seats", undefined, async (hands) => {
    await press(hands, "ArrowDown", "ArrowDown", "Tab", "ArrowUp");
    await hands.click("button");
  });
  expectSaved(await site.replay(), ["Bob", "2"]);
  for (site.html of [page(1, "Al", "Ann", "Bob"), page(5, "Ann", "Bob")]) expectStopped(await site.replay());
});

test.each([
  ["marks its highlight", "aria-selected"],
  ["marks nothing", "data-on"],
])("Enter takes no other suggestion from a list that %s", async (_, mark) => {
  const site = await open(`<input role=combobox aria-label=Client><div role=listbox></div><p id=chosen></p>
    <button hidden onclick="save($('#chosen').dataset.id)">Send</button><script>
    const names = ["Globex", "Initech", "Acme Labs Europe", "Acme Labs"];
    const [field, list] = [$("input"), $("[role=listbox]")];
    field.oninput = () => (list.innerHTML = names.filter((name) => name.startsWith(field.value))
      .map((name, at) => "<div role=option ${mark}=" + (at === 0) + ">" + name + "</div>").join(""));
    field.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      $("#chosen").dataset.id = names.indexOf(($("#chosen").textContent = list.firstChild.textContent));
      list.innerHTML = field.value = "";
      $("button").hidden = false;
    };</script>`);
  await site.learn("Write to {name}", { name: "Globex" }, async (hands) => {
    await hands.fill("input", "Globex");
    await press(hands, "Enter");
    await hands.click("button");
  });
  expectSaved(await site.replay({ name: "Initech" }), "1");
  expectStopped(await site.replay({ name: "Acme Labs" }));
});

test("a field that a picker fills from a value is not held to the lesson's", async () => {
  const day = (n) => `<a href=# onclick="$('input').value = '11/${n}/2016'; return false">${n}</a> `;
  const site = await open(`<label>Date <input readonly></label>${[11, 12, 13].map(day).join("")}
    <button onclick="save($('input').value)">Book</button>`);
  await site.learn("Book 11/{day}/2016", { day: "11" }, async ({ click }) => {
    await click("a");
    await click("button");
  });
  expectSaved(await site.replay({ day: "13" }), "11/13/2016");
});
