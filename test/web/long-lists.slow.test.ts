// A wait reads only some rows of a long list. Whatever it leaves out must make no difference.
import { expect, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

const row = (name, more = "") => `<tr ${more}><td>${name}<td>Leeds<td><button>Remove</button>`;
const table = (middle, script = "") => {
  const others = (from) => Array.from({ length: 30 }, (_, id) => row(`Firm ${from + id}`)).join("");
  return `<table><thead><tr><th>Name<th>Town<th>Action<tbody>${others(0)}${middle}${others(30)}</table><script>
    let act = (button) => save(button.closest("tr").cells[0].innerText);
    onclick = ({ target }) => target.localName === "button" && act(target); ${script}</script>`;
};

test("a record is found, and so is its twin, however its row is written", async () => {
  const site = await open(table(row("Globex")));
  await site.learn("Remove {name}", { name: "Globex" }, (hands) => hands.click("tr:has-text('Globex') button"));
  const remove = (name, middle, script?) => {
    site.html = table(middle, script);
    return site.replay({ name });
  };
  expectSaved(await remove("Firm 41", ""), "Firm 41");
  expectSaved(await remove("R&D Café", row("R&amp;D Cafe\u0301") + row("R&amp;D Café Nord")), "R&D Cafe\u0301");
  expectSaved(await remove("Acme", row("Ac<i hidden>x</i>me")), "Acme");

  const twins = {
    highlighted: [row("<mark>Ac</mark>me<!-- -->&nbsp;Labs")],
    labelled: [row("<img alt='Acme Labs' src='data:,' width=9 height=9>")],
    // Renamed once the first look has read it, and before the click lands.
    renamed: [row("Other", "id=twin"), `onmousemove = () => (twin.cells[0].firstChild.data = "Acme Labs")`],
  };
  for (const [kind, [twin, script]] of Object.entries(twins)) {
    const { code, saved } = await remove("Acme Labs", row("Acme Labs") + twin, script);
    expect([kind, code, saved]).toEqual([kind, "ambiguous", []]);
  }
  expectStopped(await remove("Acme", row("Acme Labs")), "not_found");

  // A press that nothing heard is sent again. One that changed any row at all may have counted.
  const deaf = "const heard = act; act = () => (act = heard)";
  expectSaved(await remove("Acme", row("Acme"), deaf), "Acme");
  const quiet = `const heard = act; act = () => { act = heard; $("tbody").rows[9].cells[1].textContent = "York" }`;
  expect(await remove("Acme", row("Acme"), quiet)).toMatchObject({ status: "uncertain", saved: [] });
}, 180_000);
