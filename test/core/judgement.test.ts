// What the doer worked out for itself is asked again, and never replayed as it was on the day.
import { afterEach, describe, expect, it, vi } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { add, failed, replayed, shop, start } from "./shop.js";

afterEach(() => vi.useRealTimers());

const TICKETS = [
  ["Ann Lee", "Closed"],
  ["Bo Chan", "Solved"],
  ["Cy Dorn", "Solved"],
];

/** A help desk whose agent has been shown a goal once. `again` runs it on other data. */
async function desk(goal, script, { tickets = TICKETS, ...options } = {}) {
  const app = fakeExecutor({
    location: start,
    state: { tickets, chores: ["Sweep", "Dust"], plans: ["Basic", "Plus", "Gold"], sent: [] },
    screen(state, ui) {
      const sends = (name, text) =>
        ui.button(name, (form, send) => {
          send({ body: JSON.stringify([text(form)]) });
          state.sent.push(text(form));
        });
      const chore = (name) => ui.checkbox(name, state.sent.includes(name), () => state.sent.push(name));
      return [
        ui.heading("Tickets"),
        "Balance: 412",
        ui.field("Seats", { value: "14" }),
        ui.field("Text"),
        ui.field("Memo", { value: "Pays late" }),
        ui.select("Plan", state.plans),
        sends("Save", (form) => `${form.Seats} ${form.Plan} ${form.Text}`),
        sends("29/03/2030", () => "booked"),
        ui.table(
          ["Customer", "Status", "Action"],
          state.tickets.map((row) => [...row, sends("Close", () => row[0])]),
        ),
        { role: "list", children: state.chores.map((name) => ({ role: "listitem", children: [chore(name)] })) },
        state.isPaged && { role: "navigation", name: "Pagination", children: [ui.button("Next page", () => {})] },
        state.sent.length > 0 && ui.status(`Done ${state.sent.length}`),
      ];
    },
  });
  const agent = createAgent({ executor: app, store: memoryStore(), timeouts: { verifyMs: 0, commitMs: 20 } });
  const { skill, error } = await agent.run(goal, { start, ...options, doer: scriptedDoer(script) });
  expect(error).toBeUndefined();
  await agent.skills.approve(skill.id);
  return async function again(changes = {}, { goal: asked = goal, ...more } = {}) {
    await app.reset();
    Object.assign(app.state, changes);
    app.actions.length = 0;
    const result = await agent.run(asked, { start, ...options, ...more });
    return { ...result, sent: app.state.sent, actions: app.actions };
  };
}

const asked = { ...failed("needs_doer"), sent: [] };
const save = (field, text) => async (hands) => {
  await hands.fill(field, text);
  await hands.click("Save");
};
const close =
  (...names) =>
  async (hands) => {
    for (const name of names) await hands.click({ name: "Close", in: name });
  };
const andThen = (first, then) => async (hands, session) => {
  await first(hands, session);
  await then(hands, session);
};
const readTable = async (_, session) => {
  const { ref } = (await session.observe()).elements.find(({ role }) => role === "table");
  await session.act({ type: "read", at: { ref }, as: "tickets", kind: "table" });
};
const tool = (args) => (_, session) => session.act({ type: "tool", name: "look", args, as: "found" });
const open = (path) => (_, session) => session.act({ type: "open", target: start + path });
const readTwice = async (hands) => {
  await hands.read("Plan", "it");
  await hands.read("Seats", "it");
};
const tools = { look: () => ({ code: "KX", floor: 3 }) };

describe("a text that the doer worked out stays a question", () => {
  it.each([
    ["Add two seats", save("Seats", "16")],
    ["Note twice the balance", save("Text", "824")],
    ["Note what is left", andThen((hands) => hands.read("Seats", "seats"), save("Text", "6"))],
    ["Tell {name} the balance", save("Text", "Dear Zoe, you owe 412"), { params: { name: "Zoe" } }],
    ["Seat {pairs} couples", andThen(save("Seats", "4"), save("Text", "8")), { params: { pairs: 4 } }],
    ["Note the code", andThen(tool(), save("Text", "KX")), { tools }],
    ["Look up next Friday", tool({ day: "2030-03-29" }), { tools }],
    ["Book next Friday", (hands) => hands.click("29/03/2030")],
    ["Note the day in two months", save("Text", "24")],
    ["Show next Friday", open("day/2030-03-29")],
    [
      "Translate {word} into French",
      andThen(save("Seats", "house"), save("Text", "maison")),
      { params: { word: "house" } },
    ],
    ["Note the plan", andThen(readTwice, save("Text", "Basic"))],
    ["Tick everything", (hands) => hands.check("Sweep")],
    ["Toggle Sweep", (hands) => hands.check("Sweep")],
    ["Add {word} to the memo", save("Memo", "Pays late, VIP"), { params: { word: "VIP" } }],
    ["Copy the memo", save("Text", "Pays late")],
    ["Take the priciest plan", andThen((hands) => hands.select("Plan", "Gold"), save("Text", ""))],
    [
      "Tick all chores",
      andThen(
        (hands) => hands.check("Sweep"),
        (hands) => hands.check("Dust"),
      ),
    ],
    ["Close the oldest ticket", close("Ann Lee")],
    ["Close the oldest ticket", close("Ann Lee"), { tickets: TICKETS.slice(0, 1) }],
  ])("%s", async (goal, script, options) => {
    const again = await desk(goal, script, options);
    expect(await again({ tickets: TICKETS })).toMatchObject(asked);
  });

  it.each([
    ["a first name", "Ann Lee", save("Text", "Dear Ann")],
    ["a short name", "Li", save("Text", "Dear Li")],
    ["an address", "Ann Lee", save("Text", "ann.lee@shop.test")],
    ["an option", "Ann Gold", andThen((hands) => hands.select("Plan", "Gold"), save("Text", ""))],
    ["a slug", "Ann Lee", andThen(open("customers/ann-lee"), save("Text", ""))],
    ["an id that the screen showed", "Ann Lee", andThen(open("accounts/412"), save("Text", ""))],
    ["a name that the screen showed", "Ann Lee", save("Text", "Ask Bo Chan")],
  ])("as does what it made from a value: %s", async (_, name, script) => {
    const again = await desk("Write to {name}", andThen(script, save("Seats", name)), { params: { name } });
    expect(await again({}, { params: { name: "Cy Dorn" } })).toMatchObject(asked);
  });

  it("as does the address of the record that it chose", async () => {
    const again = await desk("Note the oldest ticket", andThen(open("tickets/9051"), save("Text", "")));
    expect(await again()).toMatchObject(asked);
  });

  it.each([
    ['Note "Dear {name}" for {name}', "Li", "Dear Li", "Dear Cy"],
    ['Note "Ann is away" for {name}', "Ann", "Ann is away", "Ann is away"],
  ])("unless the goal spells it out: %s", async (goal, name, typed, wanted) => {
    const script = andThen((hands) => hands.fill("Seats", name), save("Text", typed));
    const again = await desk(goal, script, { params: { name } });
    expect(await again({}, { params: { name: "Cy" } })).toMatchObject({ ...replayed, sent: [`Cy Basic ${wanted}`] });
  });

  it("unless it is the doer's own standing text", async () => {
    const again = await desk("Leave the usual note", save("Text", "Call us on 555 0100"));
    expect(await again()).toMatchObject({ ...replayed, sent: ["14 Basic Call us on 555 0100"] });
  });
});

it("tomorrow in an address is the day after each run", async () => {
  vi.useFakeTimers({ toFake: ["Date", "Temporal"], now: new Date(2030, 2, 24) });
  const again = await desk("Book tomorrow", andThen(open("day/2030-03-25"), save("Text", "")));
  vi.setSystemTime(new Date(2030, 11, 31));
  expect(JSON.stringify((await again()).actions)).toContain("day/2031-01-01");
});

it.each([
  ["Move {a} to {b}", { a: "Rome", b: "Rome" }, { a: "Oslo", b: "Rome" }],
  ["Move from Rome to {a}", { a: "Rome" }, { a: "Oslo" }],
  ["Book a seat for account {a}", { a: "1" }, { a: "8" }],
])("a value that may have been typed by coincidence is not varied: %s", async (goal, params, other) => {
  const script = andThen((hands) => hands.fill("Seats", params.a), save("Text", params.a));
  const again = await desk(goal, script, { params });
  expect(await again()).toMatchObject(replayed);
  expect(await again({}, { params: other })).toMatchObject({ ...failed("no_skill"), sent: [] });
});

it("a default that the goal asks for is checked before the commit", async () => {
  const again = await desk("Put {name} on the basic plan", save("Text", "Zoe"), { params: { name: "Zoe" } });
  expect(await again()).toMatchObject(replayed);
  expect(await again({ plans: ["Gold", "Basic"] })).toMatchObject({ status: "failed", sent: [] });
});

it.each([
  ["Add customer {name} in {city} unless there are ten already", "draft"],
  ["Is there room? Add customer {name} in {city} if so", "draft"],
  ["Add customer {name} in {city}. Return true if it worked, otherwise false", "active"],
  ["Add customer {name} in {city}. What is due if they leave?", "active"],
  ["Add customer {name} in {city}, signing in if asked", "active"],
  ['Add customer {name} in {city} for the "what if" list', "active"],
])("a verified run of %s makes a skill that is %s", async (goal, status) => {
  const { agent, app, verify } = shop({ scripts: [add("Ada", "Bern")] });
  const result = await agent.run(goal, { start, params: { name: "Ada", city: "Bern" }, verify, reset: app.reset });
  expect(result).toMatchObject({ status: "succeeded", skill: { status } });
});

it("an amount in another currency is not typed as a bare figure", async () => {
  const again = await desk("Note a fee of $1,240", save("Text", "1240.00"));
  expect(await again({}, { goal: "Note a fee of $2,500" })).toMatchObject({ sent: ["14 Basic 2500.00"] });
  expect(await again({}, { goal: "Note a fee of ¥2,500" })).toMatchObject({ ...failed("no_skill"), sent: [] });
});

describe("a goal about every row", () => {
  const tickets = [
    ["Di Eng", "Solved"],
    ["Ed Fox", "Open"],
    ["Flo Gee", "Solved"],
    ["Gus Ho", "Solved"],
  ];
  const solved = ["Di Eng", "Flo Gee", "Gus Ho"];
  const both = close("Bo Chan", "Cy Dorn");

  it.each([
    ["Close every solved ticket", andThen(readTable, both)],
    ["Close all tickets that are solved", andThen(readTable, both)],
    ["Close every {status} ticket", andThen(readTable, both), { params: { status: "Solved" } }],
    ["Close every solved ticket", andThen(readTable, close("Bo Chan")), { tickets: TICKETS.slice(0, 2) }],
    ["Close every solved ticket", both],
    ["Close every solved ticket", close("Bo Chan"), { tickets: TICKETS.slice(0, 2) }],
  ])("is a loop: %s (%#)", async (goal, script, options) => {
    const again = await desk(goal, script, options);
    expect(await again({ tickets })).toMatchObject({ ...replayed, sent: solved });
  });

  it.each(["Close every solved ticket from Berlin", "Close every solved and abandoned ticket"])(
    "is no loop if the page does not account for it: %s",
    async (goal) => {
      expect(await (await desk(goal, andThen(readTable, both)))({ tickets })).toMatchObject(asked);
    },
  );

  it("passes over no row for its letter case", async () => {
    const again = await desk("Close every solved ticket", both);
    expect((await again({ tickets: [["Di Eng", "SOLVED"]] })).status).toBe("failed");
  });

  it("is not done for one page, if the next does not come", async () => {
    const again = await desk("Close every solved ticket", both);
    expect(await again({ tickets, isPaged: true })).toMatchObject({ ...failed("condition_failed"), sent: [] });
  });

  it("that is no loop is not cut short at the number of rows that it was shown", async () => {
    const closeAndSave = (names) => async (hands) => {
      for (const name of names) await andThen(close(name), save("Text", `Bye ${name}`))(hands);
    };
    const again = await desk("Close every ticket that looks finished", closeAndSave(["Bo Chan", "Cy Dorn"]));
    const { status, sent } = await again({ tickets }, { doer: scriptedDoer(closeAndSave(solved)) });
    expect([status, sent.filter((text) => solved.includes(text))]).toEqual(["succeeded", solved]);
  });
});
