import { describe, expect, test } from "vitest";
import { createAgent, memoryStore, secret } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { add, boom, failed, remove, replayed, shop, start, taught, uncertain } from "./shop.js";

describe("the right element or none", () => {
  const by = (app) => createAgent({ executor: app, store: memoryStore(), timeouts: { commitMs: 20 } });

  test.each([
    ["Search", (name) => `Client: ${name}`, (hands) => hands.click("Delete")],
    ["Client", (name) => ({ role: "heading", name }), (hands) => hands.click("Delete")],
    ["Client", (name) => name, (hands) => hands.read("Owes: 6", "owes")],
  ])("a lookup by %s that leads to a near namesake goes no further (%#)", async (field, title, finish) => {
    const names = ["Globex", "Initech", "Acme Labs Europe", "Acme Labs"];
    const app = fakeExecutor({
      state: { found: "", deleted: [] },
      onOpen: (state) => Object.assign(state, { found: "" }),
      screen: (state, ui) => [
        ui.field(field),
        ui.button("Find", (form) => (state.found = names.find((name) => name.startsWith(form[field])))),
        state.found && title(state.found),
        state.found && `Owes: ${state.found.length}`,
        state.found &&
          ui.button("Delete", (_, send) => {
            send({ body: `id=${names.indexOf(state.found)}` });
            state.deleted.push(state.found);
            state.found = "";
          }),
      ],
    });
    const agent = by(app);
    const run = (name, doer) => agent.run("Deal with {name}", { start, params: { name }, doer });
    const doer = scriptedDoer(async (hands) => {
      await hands.fill(field, "Globex");
      await hands.click("Find");
      await finish(hands);
    });
    await agent.skills.approve((await run("Globex", doer)).skill.id);
    expect(await run("Initech")).toMatchObject(replayed);
    expect(await run("Acme Labs")).toMatchObject({ status: "failed" });
    expect(app.state.deleted).not.toContain("Acme Labs Europe");
  });

  test("a toggle button that is on already is left on", async () => {
    const app = fakeExecutor({
      state: { isOn: false },
      screen: (state, ui) => [{ ...ui.button("Star", () => (state.isOn = !state.isOn)), selected: state.isOn }],
    });
    const agent = by(app);
    const { skill } = await agent.run("Star it", { start, doer: scriptedDoer((hands) => hands.click("Star")) });
    await agent.skills.approve(skill.id);
    expect([await agent.run("Star it", { start }), app.state]).toMatchObject([replayed, { isOn: true }]);
  });

  async function remover(...scripts) {
    const s = shop({ scripts: [remove("Globex"), ...scripts] });
    await s.remove("Globex", { reset: s.app.reset });
    return s;
  }

  test("a record goes by its whole name, wherever it stands", async () => {
    const s = await remover();
    expect(await s.remove("Acme Labs")).toMatchObject(replayed);
    expect(s.app.state.rows).toEqual([["Acme Labs Europe", "Paris"]]);
  });

  test.each([
    ["Acme", "not_found"],
    ["Twin", "ambiguous"],
  ])("%s is bad input: %s, no doer, and the skill keeps its status", async (name, code) => {
    const s = await remover();
    s.app.state.rows.push(["Twin", "Oslo"], ["Twin", "Rome"]);
    expect(await s.remove(name)).toMatchObject(failed(code));
    expect([s.app.state.rows.length, s.doer.calls.length, await s.statuses()]).toEqual([4, 1, ["active"]]);
  });

  test("an inferred value may be misread, so the doer gets a go; doing nothing is no success", async () => {
    const s = await remover(remove("Acme Labs"), () => {});
    expect(await s.agent.run("Remove customer ACME", { start })).toMatchObject({ status: "succeeded" });
    expect(await s.agent.run("Remove customer Umbrella", { start })).toMatchObject(failed("not_found"));
    expect(await s.statuses()).toEqual(["active"]);
  });

  test("a commit is not sent to a button with another label", async () => {
    const s = await taught();
    s.world.add = "Add all";
    const result = await s.add("Bob", {}, s.agentWith());
    expect(result).toMatchObject(failed("target_missing"));
    expect(result.error).toMatchObject({ step: { number: 3 }, expected: 'the "Add" button', commits: [] });
    expect([result.error.found[0], s.count("Bob")]).toEqual(['the "Add all" button', 0]);
  });
});

describe("success is observed", () => {
  test("a fill that does not take stops the run before its commit", async () => {
    const s = await taught();
    const act = (action) => (action.text === "Bern" ? Promise.resolve() : s.app.act(action));
    const agent = s.agentWith({ executor: { ...s.app, act } });
    expect(await s.add("Bob", { verify: undefined }, agent)).toMatchObject(failed("no_effect"));
    expect(s.presses()).toBe(0);
  });

  test("an outcome that does not show is no success", async () => {
    const s = await taught();
    Object.assign(s.world, { saves: false, shows: false });
    expect(await s.add("Bob", { verify: undefined }, s.agentWith())).toMatchObject(uncertain);
  });

  test("an executor that fails on step two never gets step three", async () => {
    const s = await taught();
    const act = (action) => (action.text === "Bern" ? boom() : s.app.act(action));
    const result = await s.add("Bob", {}, s.agentWith({ executor: { ...s.app, act } }));
    expect(result).toMatchObject({ status: "failed", error: { code: "executor_failed", step: { number: 2 } } });
    expect(s.presses()).toBe(0);
  });
});

describe("nothing unproven is trusted", () => {
  test("a doer's word stores nothing, and a later good run does", async () => {
    const s = shop({ scripts: [() => {}, () => {}, add("Ada", "Bern")] });
    expect(await s.add("Ada")).toMatchObject(failed("verify_failed"));
    expect(await s.add("Ada", { verify: undefined })).toMatchObject(failed("doer_failed"));
    await s.add("Ada");
    expect(await s.statuses()).toEqual(["probation"]);
  });

  test("with no verifier a skill is a draft until a person approves it", async () => {
    const s = await taught({}, { verify: undefined });
    const miss = await s.add("Bob", {}, s.agentWith());
    expect([miss.error.code, miss.notes[0], s.app.actions]).toEqual(["no_skill", expect.stringMatching(/approve/), []]);
    await s.agent.skills.approve((await s.agent.skills.list())[0].id);
    expect(await s.add("Bob", { verify: undefined })).toMatchObject({ ...replayed, verified: false });
  });

  test.each([
    [true, "active"],
    [false, "quarantined"],
  ])("probation needs a verifier, whose %s makes it %s", async (saves, status) => {
    const s = await taught({}, { reset: undefined });
    expect(await s.add("Bob", { verify: undefined }, s.agentWith())).toMatchObject(failed("no_skill"));
    s.world.saves = saves;
    expect((await s.add("Bob")).skill.status).toBe(status);
  });

  test("a verifier that passed beforehand promotes nothing", async () => {
    expect(await (await taught({}, { verify: () => true })).statuses()).toEqual(["draft"]);
    const s = await taught({}, { reset: undefined });
    expect((await s.add("Bob", { verify: () => true })).skill.status).toBe("probation");
  });

  test("a verifier with side effects is asked once, afterwards", async () => {
    const s = shop({ scripts: [add("Ada", "Bern")] });
    const asked = [];
    await s.add("Ada", { verify: { sideEffects: true, verify: () => asked.push(s.count("Ada")) < 0 } });
    expect(asked).toEqual([1]);
  });

  test("an active skill that fails its verifier is quarantined, with no doer in that run", async () => {
    const s = await taught();
    s.world.saves = false;
    expect(await s.add("Bob")).toMatchObject(failed("verify_failed"));
    expect([await s.statuses(), s.doer.calls.length]).toEqual([["quarantined"], 1]);
  });

  test("a doer that fails on a misread value does not cost a skill its probation", async () => {
    const s = shop({ scripts: [remove("Globex"), boom] });
    await s.remove("Globex");
    await s.agent.run("Remove customer Umbrella", { start, verify: () => false });
    expect([s.doer.calls.length, await s.statuses()]).toEqual([2, ["probation"]]);
  });
});

describe("a commit is sent at most once", () => {
  test.each([
    [500, false, uncertain],
    ["lost", false, uncertain],
    [500, true, { status: "succeeded", verified: true }],
    [422, false, failed("refused")],
  ])("answered %s, saved: %s", async (status, saves, outcome) => {
    const s = await taught();
    Object.assign(s.world, { status, saves });
    expect(await s.add("Bob")).toMatchObject(outcome);
    expect([s.presses(), s.doer.calls.length, await s.statuses()]).toEqual([1, 1, ["active"]]);
  });

  test("a doer cannot try again after an unknown fate", async () => {
    const insist = (hands) => add("Ada", "Bern")(hands).catch(() => hands.click("Add"));
    const s = shop({ scripts: [insist] });
    Object.assign(s.world, { status: 500, saves: false });
    expect(await s.add("Ada")).toMatchObject(uncertain);
    expect(s.presses()).toBe(1);
  });

  test("a doer that takes over cannot repeat replay's commit", async () => {
    const s = await taught({ scripts: [(hands) => hands.click("Add")] });
    Object.assign(s.world, { saves: false, shows: false });
    expect((await s.add("Bob")).error.code).toBe("commit_repeated");
    expect(s.presses()).toBe(1);
  });

  test("an executor that cannot see writes does not take silence for a write never sent", async () => {
    const s = await taught();
    s.world.shows = false;
    const agent = s.agentWith({ executor: { ...s.app, writes: undefined } });
    expect(await s.add("Bob", { verify: undefined }, agent)).toMatchObject(uncertain);
    expect(s.count("Bob")).toBe(1);
  });

  test("a reset that undoes nothing does not get the work done twice", async () => {
    const s = await taught({ scripts: [add("Ada", "Bern")] }, { reset: () => {}, trials: [{ name: "Tim" }] });
    expect([s.count("Ada"), await s.statuses()]).toEqual([1, ["probation"]]);
  });

  test("three members are enough, and learning without reset repeats nothing", async () => {
    const s = await taught({ polled: true }, { reset: undefined });
    expect(await s.add("Bob")).toMatchObject({ ...replayed, skill: { status: "active" } });
    s.world.onAdd = boom;
    expect(await s.add("Eve", { verify: undefined })).toMatchObject(uncertain);
    expect(["Ada", "Bob", "Eve"].map(s.count)).toEqual([1, 1, 1]);
  });
});

describe("the result describes the world as it is left", () => {
  test("trials come first, and the run's own values last", async () => {
    const s = await taught({}, { trials: [{ name: "Tim" }] });
    expect([s.count("Tim"), s.count("Ada"), await s.statuses()]).toEqual([0, 1, ["active"]]);
  });

  test.each([
    [[add("Ada", "Bern")], { status: "succeeded", verified: true }, 1],
    [[], failed("gate_undid_work"), 0],
  ])("after a failed trial the work is done again, or the run fails (%#)", async (again, outcome, count) => {
    const s = shop({ scripts: [add("Ada", "Bern"), ...again] });
    const verify = () => s.count("Ada") > 0;
    expect(await s.add("Ada", { verify, reset: s.app.reset, trials: [{ name: "Tim" }] })).toMatchObject(outcome);
    expect([s.count("Ada"), await s.statuses()]).toEqual([count, ["rejected"]]);
  });
});

describe("a near miss is a miss", () => {
  test.each([
    "Add customer Bob in Rome and then remove Globex",
    "Do not add customer Bob in Rome",
    "Add supplier Bob in Rome",
    "Add customer Bed in Breakfast in Rome",
  ])("%s", async (goal) => {
    const s = await taught();
    expect(await s.agentWith().run(goal, { start })).toMatchObject(failed("no_skill"));
    expect(s.app.actions).toEqual([]);
  });

  test("a known phrasing binds, and recall acts on nothing", async () => {
    const s = await taught();
    const { params } = await s.agent.recall("please add customer Bob Ray in Rome.", { start });
    expect([params, s.app.actions]).toEqual([{ name: "Bob Ray", city: "Rome" }, []]);
  });
});

describe("judgement is not frozen", () => {
  test("a choice that the goal does not name stays a question to the doer", async () => {
    const s = shop({ scripts: [remove("Globex"), remove("Acme Labs")] });
    const run = (agent, left) =>
      agent.run("Remove the newest customer", { start, verify: () => s.app.state.rows.length === left });
    await run(s.agent, 2);
    expect(await run(s.agentWith(), 1)).toMatchObject(failed("needs_doer"));
    expect(await run(s.agent, 1)).toMatchObject({ status: "succeeded", modelCalls: 1 });
    expect(s.app.state.rows).toEqual([["Acme Labs Europe", "Paris"]]);
  });

  test("a read gives today's value", async () => {
    const s = shop({ scripts: [(hands) => hands.read({ column: "Town", in: "Globex" }, "town")] });
    const verify = ({ outputs }) => outputs.town === s.app.state.rows[2][1];
    await s.agent.run("Find the town of Globex", { start, verify, reset: s.app.reset });
    s.app.state.rows[2][1] = "Lima";
    const result = await s.agent.run("Find the town of Globex", { start });
    expect(result).toMatchObject({ ...replayed, outputs: { town: "Lima" } });
  });
});

describe("secrets stay secret", () => {
  function door(typed = "{pw}") {
    const app = fakeExecutor({
      state: { got: "" },
      screen: (state, ui) => [
        ui.password("Password"),
        ui.button("Enter", (form) => Object.assign(state, { got: form.Password })),
        state.got && ui.status(`Welcome ${state.got} ${encodeURIComponent(state.got)} ${btoa(state.got)}`),
      ],
    });
    const doer = scriptedDoer(async (hands, session) => {
      await hands.fill("Password", typed);
      await hands.click("Enter");
      heard.push(await session.observe());
    });
    const [store, heard] = [memoryStore(), []];
    const agent = createAgent({ executor: app, doer, store, timeouts: { verifyMs: 0 } });
    for (const name of ["start", "step", "commit", "drift", "skill", "end"]) agent.on(name, (e) => heard.push(e));
    const run = (goal, more) => agent.run(goal, { start, verify: () => app.state.got !== "", ...more });
    return { app, run, traces: async () => JSON.stringify([heard, doer.calls, await store.list("default")]) };
  }

  test("a secret is typed, and reaches no doer, skill, event or error", async () => {
    const { app, run, traces } = door();
    await run("Enter with {pw}", { params: { pw: secret("tulip&7731") }, reset: app.reset });
    await app.reset();
    const verify = () => Promise.reject(new Error(`bad ${app.state.got}`));
    const result = await run("Enter with {pw}", { params: { pw: secret(async () => "daisy&9") }, verify });
    expect([app.state.got, result.error.message]).toEqual(["daisy&9", expect.stringContaining("bad {pw}")]);
    expect(await traces()).not.toMatch(/tulip|daisy|7731|dHVsaXA/);
  });

  test("whatever is typed into a password field becomes a required secret", async () => {
    const { app, run, traces } = door("tulip&7731");
    await run("Enter", { reset: app.reset });
    expect(await run("Enter")).toMatchObject(failed("missing_param"));
    expect(await traces()).not.toMatch(/tulip/);
  });

  test.each([
    [secret("tulip", { origins: ["https://bank.test"] }), "secret_blocked"],
    [secret(() => undefined), "hook_failed"],
  ])("nothing is typed for a secret of another origin, or with no value (%#)", async (pw, code) => {
    const { app, run } = door();
    expect(await run("Enter with {pw}", { params: { pw } })).toMatchObject(failed(code));
    expect(app.actions.map(({ type }) => type)).toEqual(["open"]);
  });

  test("an unset variable is no secret", () => expect(() => secret(undefined)).toThrow(/environment variable/));
});

describe("screens and skills are data", () => {
  test.each(["{city}", "$& \\1 .*", "<b>'; DROP--"])("the value %s stays text", async (name) => {
    const s = await taught();
    expect(await s.add(name)).toMatchObject({ ...replayed, verified: true });
  });

  test.each([
    ["https://other.test/", [], 1],
    ["javascript:void 0", [], 1],
    ["https://other.test/", ["https://other.test"], 2],
  ])("opening %s, with %j allowed", async (target, allow, opened) => {
    const s = shop({ scripts: [(_, session) => session.act({ type: "open", target })] });
    const { error } = await s.agent.run("Leave", { start, allow });
    expect([error?.code, s.app.actions.length]).toEqual([opened === 1 ? "origin_blocked" : undefined, opened]);
  });
});
