import { describe, expect, test } from "vitest";
import { expectSaved, expectStopped, handsOn, open } from "./harness.js";

const GOAL = "Ship the pending order {number}";

/** Orders at /orders/{number}. `shop.page` draws an order's page, or takes the request over. */
async function shop({ page, ...agentOptions } = {}) {
  const site = await open("", agentOptions);
  const state = {
    orders: { "A-10": "Pending", "A-100": "Pending", "B 7/8?": "Pending", "C-30": "Cancelled" },
    page: page ?? ((number) => state.orders[number] && pageOf(number, state.orders[number])),
  };
  site.answer = (request, response) => {
    const [, part, key] = new URL(request.url, site.url).pathname.split("/");
    const rows = Object.keys(state.orders)
      .filter((number) => state.orders[number] === "Pending")
      .map((number) => `<tr><td><a href="/orders/${encodeURIComponent(number)}">${number}</a><td>Pending`);
    site.html = !part
      ? `<h1>Home</h1><a href=/orders>Orders</a>`
      : key === undefined
        ? `<h1>Pending orders</h1><table><tr><th>Number<th>Status${rows.join("")}</table>`
        : (state.page(decodeURIComponent(key), response) ?? "<h1>Not found</h1>");
    return response.writableEnded;
  };
  const doer = {
    async run(session) {
      const hands = handsOn(site.page, session);
      for (const name of ["Orders", "A-10", "Ship"]) await hands.press(name);
    },
  };
  const { skill } = await site.agent.run(GOAL, {
    start: site.url,
    params: { number: "A-10" },
    doer,
    verify: ({ params }) => site.saved.length === 1 && site.saved[0] === params.number,
    reset: async () => void site.saved.splice(0),
  });
  expect([skill.status, site.saved]).toEqual(["active", ["A-10"]]);
  const ship = async (number, options) => {
    site.requests.length = 0;
    const result = await site.replay({ number }, { goal: GOAL, ...options });
    return { ...result, rungs: result.steps.map(({ rung }) => rung) };
  };
  return Object.assign(state, { site, ship, skill: await site.agent.skills.get(skill.id) });
}

const pageOf = (number, status = "Pending") =>
  `<h1>Order ${number}</h1><p>${status}</p><button onclick='save(${JSON.stringify(number)})'>Ship</button>`;

describe("going straight to an address", () => {
  test("skips the start and the way there, for any value", async () => {
    const { site, ship, skill } = await shop();
    expect(skill.shortcuts).toMatchObject([
      { type: "open", step: 1, count: 2, from: "/", address: "/orders/{number}" },
    ]);
    const result = await ship("B 7/8?");
    expectSaved(result, "B 7/8?");
    expect(result.rungs).toEqual(["shortcut", "shortcut", "exact"]);
    expect(site.requests.filter((url) => url !== "/favicon.ico")).toEqual(["/orders/B%207%2F8%3F", "/save"]);

    expectStopped(await ship("A-10", { beforeCommit: () => false }));
    // From another start, the same steps may lead elsewhere.
    expect((await ship("A-100", { start: `${site.url}?team=east` })).rungs).toEqual(["exact", "exact", "exact"]);
  });

  test("commits nothing where the address lands on another record, or on none", async () => {
    const app = await shop();
    const plain = app.page;
    const absent = {
      "no such order": plain,
      "a near name": () => pageOf("A-100"),
      "a redirect": (number, response) =>
        number === "A-1" ? void response.writeHead(302, { location: "/orders/A-10" }).end() : plain(number),
      "another origin": (_number, response) =>
        void response.writeHead(302, { location: app.site.url.replace("127.0.0.1", "localhost") }).end(),
      "a deleted order": (number) => `<p role=alert>This order was deleted</p>${pageOf(number)}`,
      "a dropped connection": (_number, response) => void response.end().destroy(),
    };
    for (const [name, page] of Object.entries(absent)) {
      app.page = page;
      const { status, saved, notes } = await app.ship("A-1");
      expect([name, status, saved, notes.join()]).toEqual([name, "failed", [], expect.stringContaining("long way")]);
    }
    app.page = plain;
    // Its page is there, with the button, but the list of pending orders never held it.
    expectStopped(await app.ship("C-30"));
    expectStopped(await app.ship(".."));
  }, 120_000);

  test("goes the long way once the address has gone, and keeps the skill", async () => {
    const app = await shop();
    const plain = app.page;
    let visits = 0;
    app.page = (number) => (visits++ === 0 ? undefined : plain(number));
    const result = await app.ship("A-100");
    expectSaved(result, "A-100");
    expect([result.rungs, result.skill]).toMatchObject([["exact", "exact", "exact"], { version: 1, status: "active" }]);
  });

  test("is not learned from a page that echoes any address", async () => {
    const { skill, ship } = await shop({ page: (number) => pageOf(number) });
    expect(skill.shortcuts).toMatchObject([{ address: "/orders", count: 1 }]);
    expectStopped(await ship("Z-99"));
  });

  test("is not learned where the page does not say what the list did", async () => {
    const { skill } = await shop({ page: (number) => (number === "A-10" ? pageOf(number, "") : undefined) });
    expect(skill.shortcuts).toMatchObject([{ address: "/orders", count: 1 }]);
  });

  test("is off in a regression test", async () => {
    expect((await shop({ heal: false })).skill.shortcuts).toBeUndefined();
  });
});

describe("what an address may stand in for", () => {
  const last = (title) => `<h1>${title}</h1><button onclick="save('done')">Close</button>`;
  async function taught(pages, goal, params, script) {
    const site = await open("");
    site.answer = ({ url }) => {
      const { pathname, searchParams } = new URL(url, site.url);
      site.html = pages[pathname]?.replaceAll("QUERY", searchParams.get("q")) ?? "";
    };
    const proof = { verify: () => site.saved.length === 1, reset: async () => void site.saved.splice(0) };
    await site.learn(goal, params, script, proof);
    return Object.assign(site, { skill: (await site.agent.skills.list())[0] });
  }

  test.each([
    ["a link that leads elsewhere next month", { "/": "<a href=/sprints/may>Sprint</a>", "/sprints/may": last("May") }],
    ["a record's id", { "/": "<a href=/sprint/17>Sprint</a>", "/sprint/17": last("Sprint") }],
    [
      "a place on the way that the app may remember",
      { "/": "<a href=/team/east>East</a>", "/team/east": "<a href=/sprint>Sprint</a>", "/sprint": last("Sprint") },
    ],
  ])("not %s", async (_name, pages) => {
    const { skill } = await taught(pages, "Close the sprint", {}, async (hands) => {
      for (const name of ["East", "Sprint", "Close"].filter((each) => `${Object.values(pages)}`.includes(each)))
        await hands.press(name);
    });
    expect([skill.status, skill.shortcuts]).toEqual(["active", undefined]);
  });

  test("a search, after which the record is still chosen by its row, and across a heal", async () => {
    const search = "<form action=/search><label>Name <input name=q value='QUERY'></label></form>";
    const row = (name) => `<tr><td>${name}<td><button onclick="kept = '${name}'; sure.hidden = false">Close</button>`;
    const rows = (label) => `${["Acme Labs", "Acme", "Twin", "Twin", "R&D"].map(row).join("")}</table>
      <button id=sure data-testid=sure hidden onclick="save(kept)">${label}</button>`;
    const pages = { "/": search.replace("QUERY", ""), "/search": `${search}<table>${rows("Confirm")}` };
    const site = await taught(pages, "Close {name}", { name: "Acme" }, async (hands) => {
      await hands.fill("input", "Acme");
      await hands.act({ type: "key", keys: "Enter" });
      await hands.click("tr:nth-child(2) button");
      await hands.click("#sure");
    });
    expect(site.skill.shortcuts).toMatchObject([{ address: "/search?q={name}", count: 2 }]);
    const found = await site.replay({ name: "R&D" });
    expectSaved(found, "R&D");
    expect(found.steps[0].rung).toBe("shortcut");
    expectStopped(await site.replay({ name: "Twin" }), "ambiguous");

    pages["/search"] = `${search}<table>${rows("Confirm now")}`;
    const doer = { run: (session) => handsOn(site.page, session).click("#sure") };
    const proof = { doer, verify: () => site.saved.length === 1, reset: async () => void site.saved.splice(0) };
    expect((await site.replay({ name: "Acme" }, proof)).skill).toMatchObject({ version: 2, status: "active" });
    expect((await site.agent.skills.list())[0].shortcuts).toEqual(site.skill.shortcuts);
  }, 120_000);
});

describe("filling fields together", () => {
  const form = (script = "") => `<label>Name <input id=n></label><label>City <input id=c></label>
    <label>Plan <select id=p><option>Free<option>Pro<option>Team</select></label>
    <button onclick="save([n.value, c.value, p.value, typed])">Save</button>
    <script>let typed = 0; oninput = ({ isTrusted }) => (typed += isTrusted); ${script}</script>`;
  const goal = "Add {name} of {city} on the {plan} plan";

  test("sets them in one go, and one by one where that does not read back", async () => {
    const site = await open(form());
    await site.learn(
      goal,
      { name: "Ada", city: "Leeds", plan: "Pro" },
      async (hands) => {
        await hands.fill("#n", "Ada");
        await hands.fill("#c", "Leeds");
        const { ref } = (await hands.observe()).elements.find(({ role }) => role === "combobox");
        await hands.act({ type: "select", at: { ref }, option: "Pro" });
        await hands.click("button");
      },
      { verify: () => site.saved.length === 1, reset: async () => void site.saved.splice(0) },
    );
    const params = { name: "Bo {city}", city: "Oslo", plan: "Team" };
    const together = await site.replay(params);
    expectSaved(together, ["Bo {city}", "Oslo", "Team", 2]);
    expect(together.steps.map(({ rung }) => rung)).toEqual(["shortcut", "shortcut", "shortcut", "exact"]);
    expectStopped(await site.replay({ ...params, plan: "Gold" }), "not_found");

    site.html = form(`let keyed; c.onbeforeinput = () => (keyed = true); c.oninput = () => keyed || (c.value = "")`);
    expectSaved(await site.replay(params), ["Bo {city}", "Oslo", "Team", 3]);
  });
});
