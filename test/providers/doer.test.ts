// The doer loop, with a fake model on a fake app.
import { createAgent, memoryStore, PreactError, secret } from "preact-sdk";
import { fakeExecutor, fakeModel } from "preact-sdk/testing";
import { expect, test } from "vitest";
import { ADD, failed, replayed, shop, start } from "../core/shop.js";
import { idIn } from "./vendors/listed.js";

const gesture = (...gestures) => ({ calls: [{ gestures }] });
const call = (name, args) => gesture({ type: "function", name, args });
const act = (...steps) => call("act", { steps });
const DONE = { text: "Done." };

/** A model whose turns may be functions of a way to look up IDs in what it has been shown. */
function playing(turns, more = {}) {
  const model = fakeModel({
    ...more,
    replies() {
      const id = (label) => idIn(model.prompts.map(({ text }) => text).join("\n"), label);
      const turn = turns[Math.min(model.prompts.length, turns.length) - 1];
      if (turn instanceof Error) throw turn;
      return typeof turn === "function" ? turn(id) : turn;
    },
  });
  return model;
}

const adding = (name) => (id) =>
  act(
    { do: "fill", id: id("] Name"), text: name },
    { do: "fill", id: id("] City"), text: "Bern" },
    { do: "click", id: id("] Add") },
  );

async function runWith(model, more = {}, agentOptions = {}) {
  const made = shop();
  const agent = made.agentWith({ model: { doer: model }, ...agentOptions });
  return { ...made, agent, result: await made.add("Ada", more, agent) };
}

test("an element-list model does a task in one turn, is shown only what changed, and is not needed again", async () => {
  const model = playing([adding("Ada"), DONE]);
  const { result, add, agent } = await runWith(model);
  expect(result).toMatchObject({ verified: true, usage: { byRole: { doer: { modelCalls: 2, inputTokens: 200 } } } });
  expect(model.prompts[0].text).toContain("Globex");
  expect(model.prompts[1].text).toContain("Added Ada");
  expect(model.prompts[1].text).not.toContain("Globex");
  expect(await add("Bo", {}, agent)).toMatchObject(replayed);
});

test("a failed step is explained, and the rest of its turn is not done", async () => {
  const turn = (id) => ({
    calls: [...act({ do: "click", id: 999 }).calls, ...act({ do: "click", id: id("] Add") }).calls],
  });
  const model = playing([turn, call("teleport", {}), call("act", "{oops"), adding("Ada"), DONE]);
  const { result, presses } = await runWith(model);
  expect([result.verified, presses()]).toEqual([true, 1]);
  expect(model.prompts.slice(1, 4).flatMap(({ outcomes }) => outcomes)).toMatchObject([
    { status: "failed", text: expect.stringContaining("no element 999") },
    { status: "skipped" },
    { status: "failed", text: expect.stringContaining("teleport") },
    { status: "failed", text: expect.stringContaining("arguments of act") },
  ]);
});

test("typing replaces a field that was filled before, and adds to one that is being typed in", async () => {
  const turn = (id) =>
    act(
      { do: "fill", id: id("] Name"), text: "Old" },
      { do: "fill", id: id("] City"), text: "Bern" },
      { do: "click", id: id("] Name") },
      { do: "type", text: "A" },
      { do: "type", text: "da" },
      { do: "click", id: id("] Add") },
    );
  expect((await runWith(playing([turn, DONE]))).result.verified).toBe(true);
});

test.each([
  ["a scroll that moves nothing", act({ do: "scroll", text: "down" }), "doer_stuck", "scroll moved nothing"],
  [
    "an action that changes nothing",
    (id) => act({ do: "hover", id: id("Customers") }),
    "doer_stuck",
    "changed nothing",
  ],
  ["an empty reply", {}, "model_failed", "was empty"],
  ["a reply that is cut short", { text: "I will", flaw: "cut" }, "model_failed", "cut short"],
  ["leaving the app", act({ do: "open", text: "https://elsewhere.test/" }), "doer_stuck", "elsewhere.test"],
])("%s is told to the model, and ends in a clear stop", async (_, turn, code, told) => {
  const model = playing([turn]);
  const { result, app } = await runWith(model);
  expect(result).toMatchObject(failed(code));
  expect(JSON.stringify(model.prompts[1])).toContain(told);
  expect(model.prompts.length).toBeLessThanOrEqual(4);
  expect(app.actions.filter(({ type }) => type === "open")).toEqual([{ type: "open", target: start }]);
});

test("a model may give up or refuse", async () => {
  const { result } = await runWith(playing([call("give_up", { reason: "No such form." })]));
  expect(result).toMatchObject(failed("impossible"));
  expect(result.error.message).toContain("No such form.");
  expect((await runWith(playing([{ flaw: "refused", text: "no" }]))).result).toMatchObject(failed("model_refused"));
});

test("turns grow with the goal, and tokens have a limit", async () => {
  const turnsUsed = async (goal, budget?) => {
    const agent = shop().agentWith({ model: { doer: playing([gesture({ type: "cursor" })]) } });
    const result = await agent.run(goal, { start, budget });
    expect(result).toMatchObject(failed("budget_spent"));
    return result.modelCalls;
  };
  expect(await turnsUsed("Add Ada")).toBe(28);
  expect(await turnsUsed("Add Ada, add Bo and remove Globex")).toBe(44);
  expect(await turnsUsed("Add Ada", { tokens: 300 })).toBe(3);
});

test("a fallback carries on from what was done", async () => {
  const fallback = playing([DONE]);
  const model = playing([adding("Ada"), new PreactError("model_unavailable", "Out of credit.")], { fallback });
  const { result, presses } = await runWith(model);
  expect([result.verified, presses()]).toEqual([true, 1]);
  expect(fallback.prompts[0].text).toMatch(/Add.*submitted: do not repeat/);
});

test("an answer on the screen becomes a read, and any other is asked for on every run", async () => {
  const { agentWith, app } = shop();
  const verify = () => app.actions.length > 0;
  const ask = (goal, text) =>
    agentWith({ model: { doer: playing([call("give_answer", { text })]) } }).run(goal, {
      start,
      verify: ({ outputs }) => verify() && "answer" in outputs,
    });

  expect((await ask("What is the town of Globex?", "Rome")).outputs).toEqual({ answer: "Rome" });
  app.state.rows[2][1] = "Lima";
  expect(await ask("What is the town of Globex?", "-")).toMatchObject({ ...replayed, outputs: { answer: "Lima" } });

  expect((await ask("How many customers are there?", "3")).outputs).toEqual({ answer: "3" });
  expect((await ask("How many customers are there?", "4")).outputs).toEqual({ answer: "4" });
});

test.each([
  ["the model worked out", "Who is in Italy?", { derived: true }],
  ["comes of a comparison", "Which customer has the shortest name?", {}],
])("an answer that %s is not replayed as a read, though the screen shows it", async (_, goal, more) => {
  const { agentWith } = shop();
  const ask = (text) =>
    agentWith({ model: { doer: playing([call("give_answer", { text, ...more })]) } }).run(goal, {
      start,
      verify: ({ outputs }) => "answer" in outputs,
    });
  await ask("Globex");
  expect((await ask("Acme Labs")).outputs).toEqual({ answer: "Acme Labs" });
});

test.each([
  ["How many customers are there?", "2", "model"],
  ["Wie viele Kunden gibt es?", "2", "model"],
  ["How many orders of Globex are late?", "2", "model"],
  ["How many invoices does Globex have?", "1", "model"],
  ["What is the sum of all balances?", "$1,200", "model"],
  ["Is Acme ahead of Globex?", "Yes", "model"],
  ["How many orders does Globex have?", "2", "cell"],
  ["What does Globex owe?", "$1,200", "cell"],
  ["Is Globex active?", "Yes", "cell"],
])("the answer to %s, which one cell shows as %s, comes next time from the %s", async (goal, text, source) => {
  const rows = [
    ["Acme", "7", "5", "$0", "No"],
    ["Globex", "1", "2", "$1,200", "Yes"],
  ];
  const screen = (_, ui) => [
    ui.heading("Customers"),
    ui.table(["Customer", "Invoice", "Orders", "Balance", "Active"], rows),
  ];
  const model = { doer: playing([call("give_answer", { text })]) };
  const agent = createAgent({ executor: fakeExecutor({ state: {}, screen }), store: memoryStore(), model });
  const ask = () => agent.run(goal, { verify: ({ outputs }) => outputs.answer === text });
  await ask();
  const { verified, modelCalls } = await ask();
  expect([verified, modelCalls > 0 ? "model" : "cell"]).toEqual([true, source]);
});

test("a question does not end without its answer, and a closing remark is not an output", async () => {
  const model = playing([gesture({ type: "finish" }), gesture({ type: "answer", text: "3", ifAsked: true })]);
  const agent = shop().agentWith({ model: { doer: model } });
  expect((await agent.run("How many customers are there?", { start })).outputs).toEqual({ answer: "3" });
  const remark = gesture({ type: "answer", text: "Added Ada", ifAsked: true });
  expect((await runWith(playing([adding("Ada"), remark]))).result.outputs).toEqual({});
});

test("a fallback that fails too names both causes", async () => {
  const fallback = playing([new PreactError("missing_key", "No key.")]);
  const { result } = await runWith(playing([new PreactError("model_unavailable", "Out of credit.")], { fallback }));
  expect(result.error).toMatchObject({ code: "missing_key", message: expect.stringMatching(/No key.*Out of credit/) });
});

test("a row takes one line, and its controls go by their text", async () => {
  const model = playing([
    (id) => act({ do: "click", id: id("Globex"), part: "Delete", text: null }),
    (id) => act({ do: "click", id: id("Acme Labs |"), part: "Remove" }),
    DONE,
  ]);
  const { app } = await runWith(model);
  expect(model.prompts[0].text).toContain("Globex | Rome | [button] Remove\n");
  expect(model.prompts[1].outcomes[0].text).toContain("exact text");
  expect(app.state.rows.map(([name]) => name)).toEqual(["Acme Labs Europe", "Globex"]);
});

test("an answer in plain words is asked for again, and then taken as it is", async () => {
  const model = playing([{ text: "It is Rome." }]);
  const { outputs } = await shop()
    .agentWith({ model: { doer: model } })
    .run("Where is Globex?", { start });
  expect([outputs, model.prompts[1].text]).toEqual([{ answer: "It is Rome." }, expect.stringContaining("give_answer")]);
});

test("a secret is typed by its name and never sent to the model", async () => {
  const model = playing([adding("{name}"), DONE]);
  const { agentWith, count } = shop();
  await agentWith({ model }).run(ADD, { start, params: { name: secret("hunter22"), city: "Bern" } });
  expect(count("hunter22")).toBe(1);
  expect(JSON.stringify(model)).not.toContain("hunter22");
});
