// Admin pages in the markup of common frameworks, taught by recording and judged by the server's data.
import { expect, test } from "vitest";
import { recording } from "../../src/platforms/playwright/index.js";
import { open } from "./harness.js";

const NAMES = "Ada Bob Cleo Dev Edda Finn Gus Hana Ivo Jo Kai Lea Mo".split(" ");

/** Bootstrap, drawn by the server: a row's menu, a modal, a full-page post, a flash, and a pager above and below. */
async function bootstrap() {
  const site = await open("");
  const state = { users: [], flash: "", columns: (cells) => cells };
  const stock = (names) =>
    (state.users = names.map((name, id) => ({
      id,
      name,
      role: "Viewer",
      status: id % 4 === 1 ? "Invited" : "Active",
    })));
  const row = ({
    id,
    name,
    role,
    status,
  }) => `<tr>${state.columns([`<td><a href=/users/${id}>${name}</a>`, `<td>${role}`, `<td><span class="badge">${status}</span>`]).join("")}
    <td><div class=dropdown><button class="btn dropdown-toggle" onclick="this.nextElementSibling.hidden = false">Actions</button><ul class=dropdown-menu hidden>
    <li><a class=dropdown-item href=# onclick="form.action = '/role/${id}' + location.search; this.closest('ul').hidden = true; modal.hidden = false; return false">Change role</a>
    <li><form method=post action=/activate/${id}><button class=dropdown-item>Activate</button></form></ul></div>`;
  site.answer = ({ method, url }, response, body) => {
    const { pathname, searchParams, search } = new URL(url, site.url);
    const [, verb, id] = pathname.split("/");
    if (method === "POST") {
      Object.assign(
        state.users[id],
        verb === "role" ? { role: new URLSearchParams(body).get("role") } : { status: "Active" },
      );
      state.flash = `<div class="alert alert-success" role=alert>Updated ${state.users[id].name}</div>`;
      return response.writeHead(303, { location: `/${search}` }).end();
    }
    const [page, last] = [Number(searchParams.get("page") ?? 1), Math.ceil(state.users.length / 5)];
    const item = (label, to) =>
      `<li class="page-item ${to < 1 || to > last ? "disabled" : ""}"><a class=page-link href="?page=${to}">${label}</a>`;
    const pager = `<nav><ul class=pagination>${item("Previous", page - 1)}${item("Next", page + 1)}</ul></nav>`;
    const flash = pathname === "/" ? state.flash : "";
    if (flash) state.flash = "";
    return response.end(`<!doctype html><style>.disabled a { pointer-events: none } .pagination { display: flex; list-style: none; gap: 1em }</style>
      <nav><ul><li><a href=/>Users</a><li><a href=/teams>Teams</a></ul></nav><h1>Users</h1>${flash}${pager}
      <table class=table><thead><tr>${state.columns(["<th>Name", "<th>Role", "<th>Status"]).join("")}<th><tbody>${state.users
        .slice(page * 5 - 5, page * 5)
        .map(row)
        .join("")}</table>${pager}
      <div id=modal class=modal role=dialog aria-modal=true hidden style="position:fixed;inset:0;background:#fff"><form id=form method=post><h5>Change role</h5>
      <label for=role>Role</label><select id=role name=role><option>Viewer<option>Editor<option>Owner</select><button>Save changes</button></form></div>`);
  };
  const actions = (page, text) =>
    page.getByRole("row", { name: text }).first().getByRole("button", { name: "Actions" }).click();
  return { site, state, stock, actions };
}

test("Bootstrap: a role is changed on whichever page the user is, and not for a namesake", async () => {
  const { site, state, stock, actions } = await bootstrap();
  stock(NAMES);
  const doer = recording(async ({ page }) => {
    await page.getByText("Next").last().click();
    await actions(page, "Gus");
    await page.getByRole("link", { name: "Change role" }).click();
    await page.getByLabel("Role").selectOption("Editor");
    await page.getByText("Save changes").click();
  });
  await site.learn("Make Gus an Editor", undefined, doer);
  const changed = async (goal) => [
    (await site.replay(undefined, { goal })).message,
    state.users.filter(({ role }) => role !== "Viewer"),
  ];
  stock(NAMES);
  state.columns = (cells) => cells.toReversed();
  expect(await changed("Make Lea an Owner")).toMatchObject([undefined, [{ name: "Lea", role: "Owner" }]]);
  stock([...NAMES, "Bob"]);
  expect(await changed("Make Bob an Owner")).toEqual([expect.stringContaining("more than once"), []]);
});

test("Bootstrap: a loop that was taught across pages goes across pages", async () => {
  const { site, state, stock, actions } = await bootstrap();
  stock(NAMES.slice(0, 7));
  const doer = recording(async ({ page }) => {
    await actions(page, "Bob");
    await page.getByRole("button", { name: "Activate" }).click();
    await page.getByText("Updated Bob").waitFor();
    await page.getByText("Next").last().click();
    await actions(page, "Finn");
    await page.getByRole("button", { name: "Activate" }).click();
  });
  await site.learn("Activate every invited user", undefined, doer);
  stock(NAMES.toReversed());
  expect((await site.replay()).message).toBeUndefined();
  expect(state.users.filter(({ status }) => status !== "Active")).toEqual([]);
});

/** MUI's data grid: all divs, drawn in the browser, with icon buttons, a menu in a portal and a snackbar. */
const GRID = (
  names,
) => `<h1>Orders</h1><div class=MuiDataGrid-root><div role=grid></div><div class=MuiTablePagination-root><p></p><div class=MuiTablePagination-actions>
  <button aria-label="Go to previous page" onclick="draw(at -= 5)">&nbsp;</button><button aria-label="Go to next page" onclick="draw(at += 5)">&nbsp;</button></div></div></div>
  <div id=portal></div><style>[role=row] { display: flex } [role=row] > * { width: 120px }</style><script>
  const orders = ${JSON.stringify(names)}.map((name, id) => ({ id, name, status: "Pending" })); let at = 0;
  function draw() {
    $("[role=grid]").innerHTML = "<div role=row><div role=columnheader>Customer</div><div role=columnheader>Status</div><div role=columnheader>Actions</div></div><div role=rowgroup>" +
      orders.slice(at, at + 5).map(({ id, name, status }) => "<div role=row><div role=gridcell>" + name + "</div><div role=gridcell><span class=MuiChip-label>" + status +
      "</span></div><div role=gridcell><button aria-label=more id=:r" + Math.random() + ": onclick=menu(" + id + ")>&nbsp;</button></div></div>").join("") + "</div>";
    $(".MuiTablePagination-root p").textContent = at + 1 + "–" + Math.min(at + 5, orders.length) + " of " + orders.length;
    const [back, next] = document.querySelectorAll(".MuiTablePagination-actions button"); back.disabled = !at; next.disabled = at + 5 >= orders.length;
  }
  const menu = (id) => portal.innerHTML = "<div role=presentation style='position:fixed;inset:0'><ul role=menu style='background:#fff;width:9em'><li role=menuitem onclick=ship(" + id + ")>Ship<li role=menuitem>Cancel</ul></div>";
  const ship = (id) => { portal.innerHTML = ""; post(orders[id].name).then(() => { orders[id].status = "Shipped"; draw(); portal.innerHTML = "<div role=alert>Order shipped</div>" }) };
  draw()</script>`;

test("MUI: every order is shipped after one was shown", async () => {
  const site = await open(GRID(["Zed"]));
  const doer = recording(async ({ page }) => {
    await page.getByLabel("more").click();
    await page.getByText("Ship").click();
    await page.getByText("Order shipped").waitFor();
  });
  await site.learn("Ship every pending order", undefined, doer);
  site.html = GRID(NAMES.slice(0, 6));
  expect(await site.replay()).toMatchObject({ message: undefined, saved: NAMES.slice(0, 6) });
});
