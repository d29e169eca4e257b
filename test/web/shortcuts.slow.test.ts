import { describe, expect, test } from "vitest";
import { expectSaved, expectStopped, handsOn, open } from "./harness.js";

const GOAL = "Ship the pending order {number}";

/** A list of the orders that the app offers, though every order has a page. `shop.list` may take its request over. */
async function shop(agentOptions = {}) {
  const site = await open("", agentOptions);
  const state = { offered: ["A-10", "A-100", "B 7/8?"], list: undefined };
  site.answer = (request, response) => {
    const [, part, key] = new URL(request.url, site.url).pathname.split("/");
    const rows = state.offered.map(
      (number, at) =>
        `<tr><td><a href="/orders/${encodeURIComponent(number)}${state.offered.indexOf(number) < at ? "?again" : ""}">${number}</a><td>Pending`,
    );
    const list = `<h1>Pending orders</h1><table><tr><th>Number<th>Status${rows.join("")}</table>`;
    const number = decodeURIComponent(key);
    if (part !== "orders") site.html = `<h1>Home</h1><a href=/orders>Orders</a>`;
    else if (key !== undefined) site.html = number.length > 6 ? "<h1>Not found</h1>" : pageOf(number);
    else site.html = state.list?.(list, response) ?? list;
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

const pageOf = (number) =>
  `<h1>Order ${number}</h1><p>Pending</p><button onclick='save(${JSON.stringify(number)})'>Ship</button>`;

describe("going straight to an address", () => {
  test("skips the start and the way to the list", async () => {
    const { site, ship, skill } = await shop();
    expect(skill.shortcuts).toMatchObject([{ type: "open", step: 1, count: 1, from: "/", address: "/orders" }]);
    const result = await ship("B 7/8?");
    expectSaved(result, "B 7/8?");
    expect(result.rungs).toEqual(["shortcut", "exact", "exact"]);
    expect(site.requests.filter((url) => url !== "/favicon.ico")).toEqual(["/orders", "/orders/B%207%2F8%3F", "/save"]);

    expectStopped(await ship("A-10", { beforeCommit: () => false }));
    // From another start, the same steps may lead elsewhere.
    expect((await ship("A-100", { start: `${site.url}?team=east` })).rungs).toEqual(["exact", "exact", "exact"]);
  });

  test("reaches no record that the list leaves out, and chooses between no namesakes", async () => {
    const app = await shop();
    expectStopped(await app.ship("C-30"));
    app.offered.push("A-100");
    expectStopped(await app.ship("A-100"), "ambiguous");
  });

  test("goes the long way where the address does not arrive, and keeps the skill", async () => {
    const app = await shop();
    const astray = {
      "another page": () => "<h1>Not found</h1>",
      "a redirect": (_list, response) => void response.writeHead(302, { location: "/orders?team=west" }).end(),
      "another origin": (_list, response) =>
        void response.writeHead(302, { location: app.site.url.replace("127.0.0.1", "localhost") }).end(),
      "an alert": (list) => `<p role=alert>This list is out of date</p>${list}`,
      "a dropped connection": (_list, response) => void response.end().destroy(),
    };
    for (const [name, answer] of Object.entries(astray)) {
      app.list = (list, response) => {
        app.list = undefined;
        return answer(list, response);
      };
      const { saved, rungs, notes, skill } = await app.ship("A-100");
      expect([name, saved, rungs[0], notes.join()]).toEqual([
        name,
        ["A-100"],
        "exact",
        expect.stringContaining("long way"),
      ]);
      expect(skill).toMatchObject({ version: 1, status: "active" });
    }
  }, 120_000);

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
    [
      "a record that the goal spells out",
      { "/": "<table><tr><td><a href=/sprint>Sprint</a><td>Open</table>", "/sprint": last("Sprint") },
    ],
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

  test("not a look-up that leads to its record", async () => {
    const lookUp = `<form onsubmit="location = '/view?name=' + q.value; return false"><label>Name <input id=q></label></form>`;
    const pages = { "/": lookUp, "/view": last("Acme") };
    const { skill } = await taught(pages, "Close {name}", { name: "Acme" }, async (hands) => {
      await hands.fill("input", "Acme");
      await hands.act({ type: "key", keys: "Enter" });
      await hands.press("Close");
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
