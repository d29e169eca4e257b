// The small app that executors are tried on, as a web page and as a fake. Another platform builds its own like them.
import type { FakeApp } from "./fake-executor.js";
import type { Content } from "./widgets.js";

/** The conformance app as a web page. Serve it from anywhere. */
export const conformancePage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Conformance</title>
<h1>Conformance</h1>
<p><label>Name <input id="name" value="old text"></label></p>
<p><label>Password <input type="password"></label></p>
<p><label>Plan <select><option>Free</option><option>Pro</option></select></label></p>
<p><label><input type="checkbox"> Agree</label></p>
<p><button id="save">Save</button> <button disabled>Locked</button></p>
<table>
  <tr><th>Customer</th><th>Action</th></tr>
  <tr><td>Acme</td><td><button>Remove</button></td></tr>
  <tr><td>Acme Europe</td><td><button>Remove</button></td></tr>
  <tr><td>Globex</td><td><button>Remove</button></td></tr>
</table>
<p role="status" id="status">Ready</p>
<script>
  const field = document.getElementById("name");
  const save = () => { document.getElementById("status").textContent = "Saved " + field.value; };
  document.getElementById("save").onclick = save;
  field.onkeydown = (event) => { if (event.key === "Enter") save(); };
  for (const button of document.querySelectorAll("td button")) button.onclick = () => button.closest("tr").remove();
</script>
</html>`;

const FIRST_STATE = { status: "Ready", agrees: false, customers: ["Acme", "Acme Europe", "Globex"] };

/** The conformance app for `fakeExecutor`. */
export const conformanceApp: FakeApp<typeof FIRST_STATE> = {
  state: FIRST_STATE,
  onOpen: (state): unknown => Object.assign(state, structuredClone(FIRST_STATE)),
  screen(state, ui): Content[] {
    const save = (form: Record<string, string>): void => {
      state.status = `Saved ${form.Name}`;
    };
    const remove = (index: number): unknown => state.customers.splice(index, 1);
    return [
      ui.heading("Conformance"),
      ui.field("Name", { value: "old text", onPress: save }),
      ui.password("Password"),
      ui.select("Plan", ["Free", "Pro"]),
      ui.checkbox("Agree", state.agrees, (agrees) => Object.assign(state, { agrees })),
      ui.button("Save", save),
      { role: "button", name: "Locked", disabled: true },
      ui.table(
        ["Customer", "Action"],
        state.customers.map((name, index) => [name, ui.button("Remove", () => remove(index))]),
      ),
      ui.status(state.status),
    ];
  },
};
