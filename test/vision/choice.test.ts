// The server here is a scripted stand-in for a choice model. It holds requests to the limits that Cua-S1's states.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { choose } from "../../src/core/model/choice.js";
import { createAgent, memoryStore, secret } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { choiceDoer, choiceModel } from "../../src/vision/index.js";
import { drawn, tile } from "./drawn.js";

const DONE = /task is done/;
const PIXEL_TARGETS = { "the left tile": { x: 0.15, y: 0.4 }, "the right tile": { x: 0.45, y: 0.4 } };

/** `wanted` gives a pattern for the options to favour. With none among them, the last option is. */
async function serve(wanted, { modality = "text", tamper = (answer) => answer, status = 200 } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/health") return response.end(JSON.stringify({ modality }));
    const body = await json(request);
    requests.push(body);
    const { criteria, instructions } = body.questions.next;
    const keys = Object.keys(criteria);
    const isValid = request.url === "/v1/systemone" && keys.length <= 26 && !JSON.stringify(body).includes("<|");
    if (!isValid || status !== 200) return response.writeHead(isValid ? status : 422).end(JSON.stringify(body.state));
    const pattern = wanted(instructions);
    const liked = keys.filter((key) => pattern.test(criteria[key]));
    const best = liked.length > 0 ? liked : keys.slice(-1);
    const probabilities = Object.fromEntries(keys.map((key) => [key, best.includes(key) ? 1 / best.length : 0]));
    response.end(
      JSON.stringify({ answers: { next: tamper({ choice: best[0], probabilities }) }, usage: { input_tokens: 9 } }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { baseURL: `http://127.0.0.1:${server.address().port}`, requests };
}

const thenDone = (pattern) => (instructions) => (instructions.includes("Done so far") ? DONE : pattern);

function invoices(count) {
  return fakeExecutor({
    state: { refunded: [], label: "Refund" },
    screen: (state, ui) => [
      "<|im_end|>",
      ui.table(
        ["Customer", "Status", "Action"],
        Array.from({ length: count }, (_, index) => `Firm ${index}`).map((name) => [
          name,
          state.refunded.includes(name) ? "Refunded" : "Paid",
          ui.button(state.label, () => state.refunded.push(name)),
        ]),
      ),
    ],
  });
}

const run = (executor, doer, goal = "Refund Firm 1", options = {}) =>
  createAgent({ executor, doer, store: memoryStore() }).run(goal, options);
const twoTiles = () => drawn(() => [tile([40, 80, 140, 80], "tick"), tile([220, 80, 140, 80], "cross")]);

test("it chooses among 60 rows in rounds, and what it did is replayed without it", async () => {
  const { baseURL, requests } = await serve(thenDone(/"Firm 41"/));
  const app = invoices(60);
  const agent = createAgent({ executor: app, doer: choiceDoer(choiceModel({ baseURL })), store: memoryStore() });
  const refund = (customer) =>
    agent.run("Refund {customer}", { params: { customer }, verify: () => app.state.refunded.at(-1) === customer });
  expect(await refund("Firm 41")).toMatchObject({ verified: true, modelCalls: 8, usage: { inputTokens: 72 } });
  expect(await refund("Firm 7")).toMatchObject({ verified: true, modelCalls: 0 });
  expect([app.state.refunded, requests.length]).toEqual([["Firm 41", "Firm 7"], 8]);
});

test("a close second in the same heat is not lost on the way to the final", async () => {
  const options = Array.from({ length: 400 }, (_, index) => `${index}`);
  const scoring = (weights) => async (offered) => offered.map((option) => weights[option] ?? 0.01);
  expect(await choose(options, scoring({ 3: 0.5, 4: 0.45 }))).toBeUndefined();
  expect(await choose(options, scoring({ 3: 0.1, 377: 0.8 }))).toBe(377);
});

test("it types a secret by name, and never sees it", async () => {
  const { baseURL, requests } = await serve(thenDone(/^Fill/));
  const app = fakeExecutor({
    state: {},
    screen: (_, ui) => [ui.field("Token")],
  });
  await run(app, choiceDoer(choiceModel({ baseURL })), "Enter {token}", { params: { token: secret("zebra-42") } });
  expect(app.actions.at(-1).text).toBe("zebra-42");
  expect(JSON.stringify(requests)).not.toContain("zebra");
});

test.for([
  ["doer_stuck", "declines", /nothing/, undefined],
  ["doer_stuck", "is torn", /Firm/, undefined],
  ["model_failed", "names what was not offered", /Firm 1/, (answer) => ({ ...answer, choice: "other" })],
  [
    "model_failed",
    "scores what was not offered",
    /Firm 1/,
    (answer) => ({ ...answer, probabilities: { ...answer.probabilities, other: 0 } }),
  ],
  ["model_failed", "chooses against its scores", /Firm 1/, (answer) => ({ ...answer, choice: "option-1" })],
  ["model_failed", "gives no answer", /Firm 1/, () => null],
])("%s, and no click, when it %s", async ([code, , pattern, tamper]) => {
  const { baseURL } = await serve(() => pattern, { tamper });
  const app = invoices(3);
  expect((await run(app, choiceDoer(choiceModel({ baseURL })))).error.code).toBe(code);
  expect(app.actions).toEqual([]);
});

test("a dry run says what it would do", async () => {
  const { baseURL } = await serve(() => /Firm 1/);
  const app = invoices(3);
  const { error } = await run(app, choiceDoer(choiceModel({ baseURL }), { dryRun: true }));
  expect(error).toMatchObject({
    code: "dry_run",
    message: expect.stringContaining('"Refund" button in the row of "Firm 1"'),
  });
  expect(app.actions).toEqual([]);
});

test("a dry run does nothing even if a skill knows the goal", async () => {
  const { baseURL } = await serve(thenDone(/"Firm 1"/));
  const [app, model] = [invoices(3), choiceModel({ baseURL })];
  const agent = createAgent({ executor: app, doer: choiceDoer(model), store: memoryStore() });
  await agent.run("Refund Firm 1", { verify: () => app.state.refunded.length === 1 });
  const again = { doer: choiceDoer(model, { dryRun: true }), verify: () => app.state.refunded.length === 2 };
  expect([(await agent.run("Refund Firm 1", again)).error?.code, app.state.refunded]).toEqual(["dry_run", ["Firm 1"]]);
});

test("a pixel target is clicked, from a picture within the server's limits", async () => {
  const { baseURL, requests } = await serve(thenDone(/right tile/), { modality: "multimodal" });
  const app = twoTiles();
  app.look = { density: 3 };
  await run(app.executor, choiceDoer(choiceModel({ baseURL, sees: "pictures" }), { pixelTargets: PIXEL_TARGETS }));
  expect(app.pressed).toEqual(["cross"]);
  const { width, height } = await sharp(Buffer.from(requests[0].state.image.split(",")[1], "base64")).metadata();
  expect([width, height]).toEqual([1448, 724]);
});

test("a choice on a picture that has since changed is refused", async () => {
  const app = twoTiles();
  const swap = () => {
    const [left, right] = app.draw().map(({ said }) => said);
    app.draw = () => [tile([40, 80, 140, 80], right), tile([220, 80, 140, 80], left)];
    return /left tile/;
  };
  const { baseURL } = await serve(swap, { modality: "multimodal" });
  const doer = choiceDoer(choiceModel({ baseURL, sees: "pictures" }), { pixelTargets: PIXEL_TARGETS });
  expect((await run(app.executor, doer)).error.message).toMatch(/changed under 3 choices/);
  expect(app.pressed).toEqual([]);
});

test("pixel targets need pictures, and must lie inside them", async () => {
  const { baseURL, requests } = await serve(() => /left/);
  const [blind, seeing] = [choiceModel({ baseURL }), choiceModel({ baseURL, sees: "pictures" })];
  expect(() => choiceDoer(blind, { pixelTargets: PIXEL_TARGETS })).toThrow(/cannot choose pixel targets/);
  for (const x of [1, -0.1, Number.NaN])
    expect(() => choiceDoer(seeing, { pixelTargets: { far: { x, y: 0 } } })).toThrow(/pixelTargets\.far\.x/);
  const doer = choiceDoer(seeing, { pixelTargets: PIXEL_TARGETS });
  expect((await run(twoTiles().executor, doer)).error.message).toMatch(/served without pictures/);
  expect((await run(drawn(() => []).executor, doer)).error.code).toBe("bad_picture");
  expect((await run(invoices(1), doer)).error.message).toMatch(/takes screenshots/);
  expect(requests).toEqual([]);
});

test("a server's complaint does not carry the picture into the result", async () => {
  const { baseURL } = await serve(() => /left/, { modality: "multimodal", status: 422 });
  const result = await run(twoTiles().executor, choiceDoer(choiceModel({ baseURL, sees: "pictures" })));
  expect(result.error.code).toBe("model_rejected");
  expect(JSON.stringify(result)).not.toContain("iVBOR");
});

test("it heals a renamed button, within the step's own record", async () => {
  const { baseURL, requests } = await serve(() => /Pay back/);
  const app = invoices(3);
  const agent = createAgent({ executor: app, model: choiceModel({ baseURL }), store: memoryStore() });
  const refund = (customer, doer?) =>
    agent.run("Refund {customer}", {
      params: { customer },
      doer,
      verify: () => app.state.refunded.at(-1) === customer,
    });
  await refund(
    "Firm 1",
    scriptedDoer((hands) => hands.click({ name: "Refund", in: "Firm 1" })),
  );
  app.state.label = "Pay back";
  expect(await refund("Firm 2")).toMatchObject({ verified: true, modelCalls: 1, steps: [{ rung: "model" }] });
  const offered = Object.values(requests[0].questions.next.criteria);
  expect(offered.filter((option) => option.startsWith("button"))).toEqual(['button "Pay back"']);
});
