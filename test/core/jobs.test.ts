// Whole jobs: lists, tables, calls, tools, branches, and values that change their spelling on the way.
import { afterEach, describe, expect, it, vi } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { ADD, add, failed, remove, replayed, shop, start, taught } from "./shop.js";

afterEach(() => vi.useRealTimers());

const learn = async (agent, goal, options, script) => {
  const result = await agent.run(goal, { start, ...options, doer: scriptedDoer(script) });
  expect([result.error, result.skill?.status], result.notes.join("\n")).toEqual([undefined, "active"]);
  return agent.skills.get(result.skill.id);
};

describe("a list", () => {
  const hasAll =
    (count) =>
    ({ params }) =>
      [params.name].flat().every((name) => count(name) === 1);

  it("is done by a skill that was learned from one item, if a verifier vouches for it", async () => {
    const { agentWith, count, presses, statuses } = await taught();
    const options = { start, params: { name: ["Bob", "Cy", "Di, Ltd"], city: "Bern" } };
    expect(await agentWith().run(ADD, options)).toMatchObject(failed("no_skill"));
    expect(presses()).toBe(0);
    expect(await agentWith().run(ADD, { ...options, verify: hasAll(count) })).toMatchObject(replayed);
    expect([presses(), await statuses()]).toEqual([3, ["active"]]);
  });

  it("is healed in one item, and the others need no doer", async () => {
    const rest = async (hands) => {
      await hands.fill("Place", "Bern");
      await hands.click("Add");
    };
    const { agent, world, count, doer } = await taught({ scripts: [rest] });
    world.city = "Place";
    const params = { name: ["Bob", "Cy", "Di"], city: "Bern" };
    const result = await agent.run(ADD, { start, params, verify: hasAll(count) });
    expect(result).toMatchObject({ status: "succeeded", verified: true });
    expect(doer.calls.slice(1).map(({ goal }) => goal)).toEqual(["Add customer Bob in Bern"]);
    const healed = await agent.skills.get(result.skill.id, 2);
    expect(healed.steps.map(({ type }) => type)).not.toContain("forEach");
  });

  it("that was shown in full becomes a loop, for any number of items", async () => {
    const { agent, agentWith, app, count, presses } = shop();
    const options = { params: { name: ["Ada", "Bob"], city: "Bern" }, verify: hasAll(count), reset: app.reset };
    const skill = await learn(agent, ADD, options, async (hands) => {
      for (const name of ["Ada", "Bob"]) await add(name, "Bern")(hands);
    });
    expect(skill.steps).toMatchObject([{ type: "forEach", steps: { length: 3 } }]);
    expect(JSON.stringify(skill.steps)).not.toMatch(/Ada|Bob/);
    for (const name of [["Cy", "Di", "Ed"], ["Flo"], []]) {
      app.actions.length = 0;
      expect(await agentWith().run(ADD, { start, params: { name, city: "Rome" } })).toMatchObject(replayed);
      expect([presses(), ...name.map(count)]).toEqual([name.length, ...name.map(() => 1)]);
    }
  });

  it("of three is not squeezed into a skill for two", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Greet Di and Ed", proof("Di", "Ed"), async (hands) => {
      for (const name of ["Di", "Ed"]) await send(name)(hands);
    });
    expect(await again("Greet Flo and Gus")).toMatchObject({ sent: ["Flo", "Gus"] });
    expect(await again("Greet Flo, Hal and Gus")).toMatchObject({ ...failed("no_skill"), sent: [] });
  });

  it("stops at a record that is not there, and says what it has done", async () => {
    const { agent, agentWith, app, count } = shop();
    const goal = "Remove customers {names}";
    const names = ["Acme Labs", "Globex"];
    await learn(
      agent,
      goal,
      { params: { names }, verify: () => app.state.rows.length === 1, reset: app.reset },
      async (hands) => {
        for (const name of names) await remove(name)(hands);
      },
    );
    await app.reset();
    const result = await agentWith().run(goal, { start, params: { names: ["Globex", "Acme", "Acme Labs"] } });
    expect(result).toMatchObject({ ...failed("not_found"), steps: [{ commit: true }] });
    expect(["Globex", "Acme Labs", "Acme Labs Europe"].map(count)).toEqual([0, 1, 1]);
  });
});

function ledger() {
  const app = fakeExecutor({
    location: start,
    state: {
      total: "$1,250.50",
      sent: [],
      rows: [
        ["Ada", "Overdue"],
        ["Bob", "Paid"],
        ["Cy", "Overdue"],
      ],
    },
    screen: (state, ui) => [
      ui.heading("Ledger"),
      ui.field("Total", { value: state.total }),
      ui.table(["Customer", "Status"], state.rows),
      ui.field("Text"),
      ui.button("Send", (form, send) => {
        send({ body: JSON.stringify([form.Text]) });
        state.sent.push(form.Text);
      }),
      state.sent.length > 0 && ui.status(`Sent ${state.sent.length}`),
    ],
  });
  const agent = createAgent({ executor: app, store: memoryStore(), timeouts: { verifyMs: 0, commitMs: 20 } });
  const send = (text) => async (hands) => {
    await hands.fill("Text", text);
    await hands.click("Send");
  };
  return {
    ...{ app, agent, send },
    proof: (...sent) => ({ verify: () => app.state.sent.join("|") === sent.join("|"), reset: app.reset }),
    async again(goal, options = {}, changes = {}) {
      await app.reset();
      Object.assign(app.state, changes);
      return { ...(await agent.run(goal, { start, ...options })), sent: app.state.sent };
    },
  };
}

async function read(session, wanted, as, kind) {
  const { ref } = (await session.observe()).elements.find(({ role, name }) => role === wanted || name === wanted);
  return session.act({ type: "read", at: { ref }, as, kind });
}

describe("an output", () => {
  const remind = (send) => async (hands, session) => {
    for (const row of await read(session, "table", "invoices", "table"))
      if (row.Status === "Overdue") await send(row.Customer)(hands);
  };

  it("that is a table feeds a loop over today's matching rows", async () => {
    const { agent, send, proof, again } = ledger();
    const goal = "Remind every overdue customer";
    await learn(agent, goal, proof("Ada", "Cy"), remind(send));
    const rows = [
      ["Ada", "Paid"],
      ["Di", "Overdue"],
      ["Ed", "Overdue"],
      ["Flo", "Overdue"],
    ];
    expect(await again(goal, {}, { rows })).toMatchObject({
      ...replayed,
      sent: ["Di", "Ed", "Flo"],
      outputs: { invoices: rows.map(([Customer, Status]) => ({ Customer, Status })) },
    });
  });

  it("that is a table has nothing to do only if its words are those that it was learned with", async () => {
    const { agent, send, proof, again } = ledger();
    const goal = "Remind every overdue customer";
    await learn(agent, goal, proof("Ada", "Cy"), remind(send));
    const showing = (...words) => ({ rows: words.map((word, n) => [`Client ${n}`, word]) });
    expect(await again(goal, {}, showing("Paid", "Paid"))).toMatchObject({ ...replayed, sent: [] });
    expect(await again(goal, {}, showing("Paid", "Past due"))).toMatchObject(failed("condition_failed"));
    expect(await again(goal, { verify: () => true }, showing("Draft"))).toMatchObject(replayed);
  });

  it("that is a table is not gone through blindly when the goal sets a limit", async () => {
    const { agent, app, send, again } = ledger();
    const goal = "Remind every customer who is overdue by more than a week";
    const { skill } = await agent.run(goal, { start, doer: scriptedDoer(remind(send)) });
    await agent.skills.approve(skill.id);
    expect(app.state.sent).toEqual(["Ada", "Cy"]);
    expect(await again(goal)).toMatchObject({ ...failed("needs_doer"), sent: [] });
  });

  it("that is a table is not gone through when nothing in it says which rows are meant", async () => {
    const { agent, app, send, again } = ledger();
    app.state.rows = app.state.rows.filter(([name]) => name !== "Bob");
    const { skill } = await agent.run("Remind every rude customer", { start, doer: scriptedDoer(remind(send)) });
    await agent.skills.approve(skill.id);
    expect(await again("Remind every rude customer")).toMatchObject({ ...failed("needs_doer"), sent: [] });
  });

  it("that is a number is one, feeds a later step, and fails when it is none", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Send the total", proof("1250.50"), async (hands, session) => {
      await send((await read(session, "Total", "total", "number")).toFixed(2))(hands);
    });
    expect(await again("Send the total", {}, { total: "$9,007" })).toMatchObject({
      outputs: { total: 9007 },
      sent: ["9007.00"],
    });
    expect(await again("Send the total", {}, { total: "n/a" })).toMatchObject({ status: "failed", sent: [] });
  });

  it("of a tool feeds a later step, and a host without the tool is told so", async () => {
    const { agent, send, proof, again } = ledger();
    const goal = "Send a fresh code";
    await learn(agent, goal, { ...proof("K-100"), tools: { code: () => "K-100" } }, async (hands, session) => {
      await send(await session.act({ type: "tool", name: "code", as: "code" }))(hands);
    });
    expect(await again(goal, { tools: { code: () => "K-777" } })).toMatchObject({ ...replayed, sent: ["K-777"] });
    expect(await again(goal)).toMatchObject({
      status: "failed",
      sent: [],
      error: { message: expect.stringContaining("code") },
    });
  });
});

describe("a value that is reformatted", () => {
  it.each([
    ["2030-03-25", "25/03/2030", "2031-12-04", "04/12/2031"],
    ["2030-03-25", "03/25/2030", "4 December 2031", "12/04/2031"],
    ["2030-03-25", "Due March 25, 2030", "2031-12-04", "Due December 4, 2031"],
    ["$1,250", "1250.00", "$38.5", "38.50"],
    ["1250.5", "1.250,50", "2000000", "2.000.000,00"],
    ["Acme Labs", "ACME LABS", "Zoë Ltd", "ZOË LTD"],
    ["ada lovelace", "Ada Lovelace", "mary shelley", "Mary Shelley"],
  ])("from %s to %s is a rule, given or inferred", async (value, typed, next, wanted) => {
    for (const ask of [(text) => ["Send {text} now", { params: { text } }], (text) => [`Send ${text} now`, {}]]) {
      const [goal, options] = ask(value);
      if (!options.params && typed.startsWith("Due")) continue;
      const { agent, send, proof, again } = ledger();
      await learn(agent, goal, { ...options, ...proof(typed) }, send(typed));
      expect(await again(...ask(next))).toMatchObject({ ...replayed, sent: [wanted] });
    }
  });

  it("is refused before anything is done if it can be read in two ways", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Send {day}", { params: { day: "2030-03-25" }, ...proof("25/03/2030") }, send("25/03/2030"));
    expect(await again("Send {day}", { params: { day: "03/04/2030" } })).toMatchObject({
      ...failed("refused"),
      sent: [],
    });
    expect(await again("Send flowers")).toMatchObject({ ...failed("no_skill"), sent: [] });
  });

  it("is refused if its comma can only be a decimal one", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Send {sum}", { params: { sum: "1,250" }, ...proof("1250.00") }, send("1250.00"));
    expect(await again("Send {sum}", { params: { sum: "0,125" } })).toMatchObject({ ...failed("refused"), sent: [] });
  });

  it("is no rule if the day and the month were the same number", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Send {day}", { params: { day: "2030-03-03" }, ...proof("03/03/2030") }, send("03/03/2030"));
    expect(await again("Send {day}", { params: { day: "2030-04-05" } })).toMatchObject(failed("no_skill"));
  });

  it("from tomorrow is the day after each run", async () => {
    vi.useFakeTimers({ toFake: ["Date", "Temporal"], now: new Date(2030, 2, 24) });
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Book it for tomorrow", proof("25/03/2030"), send("25/03/2030"));
    vi.setSystemTime(new Date(2030, 11, 31));
    expect(await again("Book it for tomorrow")).toMatchObject({ ...replayed, sent: ["01/01/2031"] });
  });

  it.each([
    ["Book it for tomorrow", {}, "25"],
    ["Book it for next Friday", {}, "March 29, 2030"],
    ["Book {name} for next Friday", { name: "Ada" }, "Ada on 2030-03-29"],
  ])("by no rule that is certain stays a question: %s", async (goal, params, typed) => {
    const { agent, send, again } = ledger();
    const { skill } = await agent.run(goal, { start, params, doer: scriptedDoer(send(typed)) });
    await agent.skills.approve(skill.id);
    expect(await again(goal, { params })).toMatchObject({ ...failed("needs_doer"), sent: [] });
  });
});

describe("a call", () => {
  async function withJob(stepsFor) {
    const made = await taught();
    const bundle = JSON.parse(await made.agent.skills.export());
    const [entry] = bundle.skills;
    const job = { id: "job", phrasings: [{ text: "Open a branch in {town}" }], params: { town: { type: "text" } } };
    bundle.skills = [{ ...entry, skill: { ...entry.skill, ...job, steps: stepsFor(entry.skill.id) } }];
    await made.agent.skills.import(JSON.stringify(bundle), { trust: true });
    return { ...made, result: await made.agentWith().run("Open a branch in Graz", { start }) };
  }
  const call = (skill, name) => ({ type: "call", intent: "Add", skill, params: { name, city: "{town}" } });

  it("runs another skill with the caller's values", async () => {
    const { app, result } = await withJob((id) => [call(id, "{town} North"), call(id, "{town} South")]);
    expect(result).toMatchObject(replayed);
    expect(app.state.rows.slice(-2)).toEqual([
      ["Graz North", "Graz"],
      ["Graz South", "Graz"],
    ]);
  });

  it("with a value that the other skill's rule cannot take fails before anything is opened", async () => {
    const { agent, send, proof, again } = ledger();
    await learn(agent, "Send {day}", { params: { day: "2030-03-25" }, ...proof("25/03/2030") }, send("25/03/2030"));
    const bundle = JSON.parse(await agent.skills.export());
    const [entry] = bundle.skills;
    const steps = ["2030-01-31", "{end}"].map((day) => ({
      type: "call",
      intent: "Send",
      skill: entry.skill.id,
      params: { day },
    }));
    const job = { id: "job", phrasings: [{ text: "Book up to {end}" }], params: { end: { type: "text" } }, steps };
    bundle.skills = [{ ...entry, skill: { ...entry.skill, ...job } }];
    await agent.skills.import(JSON.stringify(bundle), { trust: true });
    const book = (end) => again("Book up to {end}", { params: { end } });
    expect(await book("2030-04-03")).toMatchObject({ sent: ["31/01/2030", "03/04/2030"] });
    expect(await book("03/04/2030")).toMatchObject({ ...failed("refused"), sent: [] });
  });

  it.each([
    ["job", "skill_unreadable"],
    ["gone", "unknown_skill"],
  ])("to %s fails before anything is opened", async (callee, code) => {
    const { app, result } = await withJob((id) => [call(id, "First"), call(callee, "Second")]);
    expect([result.error.code, app.actions]).toEqual([code, []]);
  });
});

it("a second demonstration joins the first as a branch, and both layouts replay", async () => {
  const {
    agent,
    agentWith,
    app,
    world,
    add: addCustomer,
  } = await taught({ scripts: [(hands) => hands.click("Create")] });
  world.add = "Create";
  const { skill } = await addCustomer("Bob", { reset: app.reset });
  expect((await agent.skills.get(skill.id)).steps.at(-1)).toMatchObject({ type: "branch", cases: { length: 2 } });
  for (const label of ["Add", "Create"]) {
    world.add = label;
    expect(await addCustomer(`${label}y`, {}, agentWith())).toMatchObject({ ...replayed, skill: { version: 2 } });
  }
});
