import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { app, knowing, missOf } from "./fixtures.js";

const agent = await knowing({
  refund: "Refund the invoice of {customer}",
  "refund-late": "Refund the invoice of {customer} with a late fee",
  wifi: "Turn wifi on",
  post: 'Post "{message}" in {channel}',
  move: "Move {file} to {folder}",
  order: "Order {n} boxes",
  cart: "Add {product} to my cart",
  invite: "Introduce {first} and {second}",
  purge: "Delete all {things}",
  price: "Set the price of {product} to {n}",
  "street-de": "Straße auf {street} setzen",
  "cancel-tr": "{order} siparişini iptal et",
  "delete-ja": "{customer}の請求書を削除して",
  "refund-ru": "Верни счёт клиента {customer}",
  "refund-zh": "退还{customer}的发票",
  "refund-ar": "ألغِ فاتورة {customer}",
  "refund-de": "Lösche die Rechnung von {customer}",
});

test.each([
  ["  REFUND  the invoice OF McKay & Sons.", "refund", { customer: "McKay & Sons" }],
  ["Could you refund the invoice of Johnson and Johnson?", "refund", { customer: "Johnson and Johnson" }],
  ["Please refund the invoice of Dr. Lee, please.", "refund", { customer: "Dr. Lee" }],
  ["Refund the invoice of “Stop; then Go”", "refund", { customer: "Stop; then Go" }],
  ["Refund the invoice of Acme with a late fee", "refund-late", { customer: "Acme" }],
  ["turn WiFi on, thanks!", "wifi", {}],
  ["Post «Done. Do not reply» in general", "post", { message: "Done. Do not reply", channel: "general" }],
  ['Move "a to b.txt" to Archive', "move", { file: "a to b.txt", folder: "Archive" }],
  ["Refund the invoice of Acme Inc.", "refund", { customer: "Acme Inc." }],
  ["Refund the invoice of 'Bo's Bikes'", "refund", { customer: "Bo's Bikes" }],
  ["Hi there, go ahead and turn wifi\u200b on. Thanks in advance!", "wifi", {}],
  ["Set the price of Mug to 5, thanks", "price", { product: "Mug", n: "5" }],
  ["Add USB to HDMI cable to my cart", "cart", { product: "USB to HDMI cable" }],
  ["Refund the invoice of bank of america", "refund", { customer: "bank of america" }],
  ["Refund the invoice of Starbucks on Craig Street", "refund", { customer: "Starbucks on Craig Street" }],
  ["Refund the invoice of Kiln, Portland, OR 97201", "refund", { customer: "Kiln, Portland, OR 97201" }],
  ["Delete all drafts from the intern", "purge", { things: "drafts from the intern" }],
  ["Delete all 1 or 2 star reviews", "purge", { things: "1 or 2 star reviews" }],
  ["Add batteries for toys to my cart", "cart", { product: "batteries for toys" }],
  ["STRASSE AUF Ring SETZEN", "street-de", { street: "Ring" }],
  ["A7 SİPARİŞİNİ İPTAL ET", "cancel-tr", { order: "A7" }],
  ["Acmeの請求書を削除してください。", "delete-ja", { customer: "Acme" }],
  ["Order 1,200 boxes", "order", { n: "1,200" }],
  ["Пожалуйста, ВЕРНИ счёт клиента Ромашка.", "refund-ru", { customer: "Ромашка" }],
  ["请退还华为的发票。", "refund-zh", { customer: "华为" }],
  ["ألغِ فاتورة أحمد", "refund-ar", { customer: "أحمد" }],
  ["Bitte lo\u0308sche die Rechnung von Müller", "refund-de", { customer: "Müller" }],
])("%s is recalled", async (goal, id, params) => {
  const hit = await agent.recall(goal, { app });
  expect([hit?.skill.id, hit?.params]).toEqual([id, params]);
});

test.each([
  "Turn wifi off",
  "Don't turn wifi on",
  "Refund the invoice of everyone except Acme",
  "Refund the invoice of Acme, not Globex",
  "Refund the invoice of Acme and email them",
  "Refund the invoice of acme and archive it",
  "Refund the invoice of acme and logout",
  "Refund the invoice of Acme if it is paid",
  "Refund the invoice of Acme after checking the balance",
  "Refund the invoice of Acme before you leave",
  "Refund the invoice of Acme. Close the account",
  "Refund the invoice of Acme - keep the fee",
  "Refund the invoice of Acme only when approved",
  "Refund the invoice of Acme so I can close the books",
  "Refund the invoice of Acme as soon as it is paid",
  "Refund the invoice of Acme: send me a copy",
  "Refund the invoice of Acme (do not notify them)",
  "Refund the invoice of Acme before noon",
  "Refund the invoice of Acme even though it is late",
  "Refund the invoice of Acme -> close it",
  "Refund the invoice of Acme twice",
  "Refund the invoice of Acme at noon",
  "Refund the invoice of Acme Labs in cash",
  "Refund the invoice of Acme or Globex",
  "Refund the invoice of Acme tomorrow",
  "Refund the invoice of Acme 3 times",
  "Refund the invoice of Acme using store credit",
  "Refund the invoice of Acme in order to close the books",
  "Refund the invoice of Acme.Close the account",
  "Refund the invoice of Acme… close the account",
  "Refund the invoice of neither Acme nor Globex",
  "REFUND THE INVOICE OF ACME WHEN PAID",
  "Refund the invoice of acme at noon",
  "REFUND THE INVOICE OF ACME AT NOON",
  "Refund the invoice of acme labs in cash",
  "Refund the invoice of acme to their card",
  "Refund the invoice of acme for $50",
  "Refund the invoice of Acme by PayPal",
  "Refund the invoice of Acme in USD",
  "Refund the invoice of Acme on March 3",
  "Refund the invoice of Acme this evening",
  "Refund the invoice of acme next week",
  "Refund the invoice of acme retroactively",
  "Refund the invoice of acme over the phone",
  "Refund the invoice of acme and screenshot",
  "Refund the invoice of acme at noon with a late fee",
  "Delete all drafts at 17:30",
  "Delete all drafts in two hours",
  "Add milk tomorrow to my cart",
  "Lösche die Rechnung von Müller um 12 Uhr",
  "Refund the invoice of acme or globex",
  "Add Milk or Cream to my cart",
  "Lösche die Rechnung von Müller oder Meier",
  "Introduce Ann, Bob and Cy",
  "Add milk to my list, eggs to my cart",
  "Add nothing to my cart",
  "Add milk to my list and eggs to my cart",
  "Set the price of Mug to 5, Cup to 6",
  "Refund the invoice of",
  "Move notes to self to Archive",
  "Order some boxes",
  'Post "a" and delete "b" in general',
  "Верни счёт клиента Ромашка, затем удали его",
  "退还华为的发票然后删除",
  "退还除了华为的发票",
  "Lösche die Rechnung von Müller und schließe das Konto",
])("%s is a miss", async (goal) => {
  expect(await agent.recall(goal, { app })).toBeUndefined();
});

test("a value that the host gives is taken whole, whatever it says", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "grapheme" }), fc.constantFrom("a to b", "x; then y", "not"), async (a, b) => {
      const hit = await agent.recall("Move {a} to {b}", { app, params: { a, b } });
      expect(hit?.params).toEqual({ file: a, folder: b });
    }),
    { seed: 1 },
  );
});

test("a miss says why, and names the nearest skills", async () => {
  expect((await missOf(agent, "Move a to b to c")).reasons.join()).toMatch(/skill move.*more than one way/);
  const { reasons, nearest } = await missOf(agent, "Switch the wifi off");
  expect(reasons).toEqual([`No skill for ${app} is worded like this goal.`]);
  expect(nearest).toHaveLength((await agent.skills.list()).length);
  expect(nearest[0]).toEqual({ id: "wifi", version: 1, phrasing: "Turn wifi on" });
  expect(await agent.recall("Turn wifi on", { app: "https://other.test" })).toBeUndefined();
});

test("a goal of the greatest length, with countless readings, is a miss", async () => {
  const many = await knowing({ many: "{a} x {b} x {c} x {d} x {e} end" });
  expect(await many.recall(`${"x ".repeat(9990)}end`, { app })).toBeUndefined();
  expect(await many.recall("x ".repeat(9990), { app })).toBeUndefined();
});

test("two goals that differ in a value teach the slot", async () => {
  const executor = fakeExecutor({
    state: { theme: "" },
    screen: (state, ui) => [
      ...["Ocean", "Forest", "Desert"].map((name) => ({ role: "menuitem", name, onPress: () => (state.theme = name) })),
      state.theme && ui.status("Applied"),
    ],
  });
  const doer = scriptedDoer(...["Ocean", "Forest"].map((name) => (hands) => hands.click(name)));
  const learner = createAgent({ executor, doer, store: memoryStore() });
  const modes = [];
  for (const name of ["Ocean", "Forest", "Desert"]) {
    await executor.reset();
    const verify = () => executor.state.theme === name;
    const { status, mode } = await learner.run(`Use the ${name} theme`, { verify, reset: executor.reset });
    modes.push(`${status} ${mode}`);
  }
  expect(modes).toEqual(["succeeded doer", "succeeded doer", "succeeded replay"]);
});
